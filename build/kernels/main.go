// Command kernels writes the amd64 assembly of the tuned CPU device. Each routine is described once
// and emitted for AVX2 and for AVX-512. It is a module of its own to keep avo out of the product.
package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	narrow := isa{suffix: "AVX2", lanes: 8, panelVectors: 2, rows: tileRows}
	wide := isa{suffix: "AVX512", lanes: 16, panelVectors: 4, rows: tileRows}
	for _, set := range []isa{narrow, wide} {
		set.productFloat()
		set.hadamard()
		set.quantize()
		set.widen()
		set.sumSquares()
		set.highest()
		set.scale()
		set.addScaled()
		set.turn()
		set.exponentiate()
		set.swiGLU()
		set.dots()
		set.addRows()
		set.pairUp()
		set.rowSquares()
		set.rowHighest()
		set.weigh()
		set.narrow()
		set.productWords("", set.dotWordsInTwoSteps)
	}
	wide.productWords("VNNI", dotWords)
	narrow.productWords("VNNI", dotWordsVEX)
	narrow.productWords("EVEX", dotWords)
	narrow.groupBounds()
	narrow.groupCorrections()
	for _, rows := range []int{tileRows, 1} {
		narrow.rows = rows
		wide.rows = rows
		wide.productInt8("VNNI", dotBytes)
		wide.productInt8("BW", wide.dotBytesInWords)
		narrow.productInt8("VNNI", dotBytesVEX)
		narrow.productInt8("EVEX", dotBytes)
		narrow.productGrouped()
		wide.productFourBit("VNNI", dotBytes)
		wide.productFourBit("BW", nil)
		narrow.productFourBit("VNNI", dotBytesVEX)
		narrow.productFourBit("EVEX", dotBytes)
		narrow.productFourBit("", nil)
	}
	build.Generate()
}

// isa is one instruction set.
type isa struct {
	suffix       string
	lanes        int // float32 values in a register
	panelVectors int // registers across one panel of a product
	rows         int // rows of a product: those of a tile, or one
}

func (s isa) wide() bool { return s.lanes == 16 }

func (s isa) vectorBytes() int { return 4 * s.lanes }

// vec names a register by number. avo's allocator might hand AVX2 code a register that only AVX-512 has.
func (s isa) vec(index int) reg.Register {
	if s.wide() {
		return reg.Vector.Lookup(reg.Index(index), reg.S512)
	}
	return ymm(index)
}

func ymm(index int) reg.Register { return reg.Vector.Lookup(reg.Index(index), reg.S256) }

func xmm(index int) reg.Register { return reg.Vector.Lookup(reg.Index(index), reg.S128) }

func (s isa) begin(name, signature string) {
	build.TEXT(name+s.suffix, build.NOSPLIT, "func"+signature)
	build.Pragma("noescape")
}

func end() {
	build.VZEROUPPER()
	build.RET()
}

func argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// broadcastArgument fills register index with a 32-bit argument.
func (s isa) broadcastArgument(name string, index int) reg.Register {
	param, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	build.VBROADCASTSS(param.Addr, s.vec(index))
	return s.vec(index)
}

func (s isa) zero(index int) reg.Register {
	build.VXORPS(s.vec(index), s.vec(index), s.vec(index))
	return s.vec(index)
}

// eachStep repeats body over the argument n, a positive multiple of step. The body gets the index reached.
func eachStep(step int, body func(index reg.Register)) {
	count, index := argument("n"), build.GP64()
	build.XORQ(index, index)
	build.Label("loop")
	body(index)
	build.ADDQ(operand.U32(step), index)
	build.CMPQ(index, count)
	build.JL(operand.LabelRef("loop"))
}

func floatAt(base, index reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 4}
}

// reduce folds a register, and stores it as return value result.
func (s isa) reduce(index int, combine func(...operand.Op), result int) {
	s.fold(index, combine)
	build.Store(xmm(index), build.ReturnIndex(result))
}

// fold combines the lanes of register index into its first. It overwrites register 15.
func (s isa) fold(index int, combine func(...operand.Op)) {
	const spare = 15
	if s.wide() {
		build.VEXTRACTF64X4(operand.U8(1), s.vec(index), ymm(spare))
		combine(ymm(spare), ymm(index), ymm(index))
	}
	build.VEXTRACTF128(operand.U8(1), ymm(index), xmm(spare))
	combine(xmm(spare), xmm(index), xmm(index))
	for _, order := range []operand.U8{swapPairs, swapNeighbours} {
		build.VPERMILPS(order, xmm(index), xmm(spare))
		combine(xmm(spare), xmm(index), xmm(index))
	}
}

// Shuffle orders over four items.
const (
	swapNeighbours operand.U8 = 0xB1
	swapPairs      operand.U8 = 0x4E
)

var constants = map[string]operand.Mem{}

// constant is a 64-byte table in memory, which saves AVX2 a register.
func constant(name string, lane func(i int) uint32) operand.Mem {
	if _, made := constants[name]; !made {
		constants[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i := 0; i < 16; i += 2 {
			build.DATA(4*i, operand.U64(uint64(lane(i+1))<<32|uint64(lane(i))))
		}
	}
	return constants[name]
}

func splatBits(bits uint32) operand.Mem {
	return constant(fmt.Sprintf("splat%08x", bits), func(int) uint32 { return bits })
}

func splat(value float64) operand.Mem { return splatBits(math.Float32bits(float32(value))) }
