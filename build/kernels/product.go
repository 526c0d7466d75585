package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileRows times panelVectors accumulators, one panel row and two spares just fill AVX2's registers.
const tileRows = 6

func (s isa) accumulator(row, vector int) reg.Register { return s.vec(row*s.panelVectors + vector) }

func (s isa) panelRegister(vector int) reg.Register { return s.vec(tileRows*s.panelVectors + vector) }

func (s isa) spare(index int) reg.Register { return s.vec((tileRows+1)*s.panelVectors + index) }

func (s isa) eachAccumulator(body func(row, vector int, accumulator reg.Register)) {
	for row := range s.rows {
		for vector := range s.panelVectors {
			body(row, vector, s.accumulator(row, vector))
		}
	}
}

// beginProduct names the routine for a tile productKIND, and that for one row rowKIND.
func (s isa) beginProduct(kind, signature string) {
	if s.rows == 1 {
		s.begin("row"+kind, signature)
	} else {
		s.begin("product"+kind, signature)
	}
}

const cacheLine = 64

// prefetchForRow asks early for so many bytes of weights, as a single row waits on memory and nothing else.
func (s isa) prefetchForRow(weights reg.Register, bytes int) {
	if s.rows == 1 {
		prefetchAhead(operand.Mem{Base: weights}, bytes)
	}
}

// prefetchAhead asks for so many bytes that a loop which is now at an address will soon reach.
func prefetchAhead(at operand.Mem, bytes int) {
	const ahead = 4096
	for offset := 0; offset < bytes; offset += cacheLine {
		build.PREFETCHT0(at.Offset(ahead + offset))
	}
}

// prefetchTiles is the kernel package's.
const prefetchTiles = 8

// nextPanel returns a function to call once in a loop of so many steps. Over the loop, it prefetches this tile's part of
// the next panel, whose own first tile would otherwise wait on memory.
func (s isa) nextPanel() (prefetch func(steps int)) {
	if s.rows == 1 {
		return func(int) {}
	}
	next := argument("panel")
	build.ADDQ(argument("ahead"), next)
	return func(steps int) {
		build.PREFETCHT1(operand.Mem{Base: next})
		build.ADDQ(operand.U8(steps*s.panelRow()/prefetchTiles), next)
	}
}

// prefetchOutput asks for the tile's output at the start, so that it has come by the time of the stores.
func (s isa) prefetchOutput() {
	out := rowsOf("out", "outStride")
	for row := range s.rows {
		for offset := 0; offset < s.panelRow(); offset += cacheLine {
			build.PREFETCHT0(out.at(row, offset))
		}
	}
}

// rows addresses six strided rows from two pointers, as x86 scales an index by 1 and 2 but not by 3 or 5.
type rows struct{ first, fourth, stride reg.Register }

func rowsOf(pointer, strideBytes string) rows {
	r := rows{first: argument(pointer), fourth: build.GP64(), stride: argument(strideBytes)}
	build.LEAQ(operand.Mem{Base: r.stride, Index: r.stride, Scale: 2}, r.fourth)
	build.ADDQ(r.first, r.fourth)
	return r
}

func (r rows) at(row, offset int) operand.Mem {
	address := operand.Mem{Base: r.first, Disp: offset}
	if row >= 3 {
		address.Base = r.fourth
	}
	if row%3 > 0 {
		address.Index, address.Scale = r.stride, uint8(row%3)
	}
	return address
}

// sweep is the inner loop of a product. One step takes four bytes of each row of a, and one row
// of the panel; the argument steps must be positive.
func (s isa) sweep(panel reg.Register, panelStride operand.Op, multiplyAdd func(a, b, accumulator reg.Register)) {
	a, steps := rowsOf("a", "aStride"), argument("steps")
	build.Label("sweep")
	s.prefetchForRow(panel, s.panelRow())
	for vector := range s.panelVectors {
		build.VMOVUPS(operand.Mem{Base: panel, Disp: vector * s.vectorBytes()}, s.panelRegister(vector))
	}
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		if vector == 0 {
			build.VBROADCASTSS(a.at(row, 0), s.spare(0))
		}
		multiplyAdd(s.spare(0), s.panelRegister(vector), accumulator)
	})
	build.ADDQ(operand.U8(4), a.first)
	build.ADDQ(operand.U8(4), a.fourth)
	build.ADDQ(panelStride, panel)
	build.DECQ(steps)
	build.JNZ(operand.LabelRef("sweep"))
}

const int8Signature = "(out *float32, outStride int, a *byte, aStride int, rowScales *float32, panel *byte, steps, " +
	"accumulate, ahead int)"

func (s isa) panelRow() int { return s.panelVectors * s.vectorBytes() }

// productInt8 multiplies rows of unsigned bytes by one panel, laid out as kernel.PackColumn says.
func (s isa) productInt8(variant string, multiplyAdd func(a, b, accumulator reg.Register)) {
	s.suffix += variant
	s.beginProduct("Int8", int8Signature)
	s.prefetchOutput()
	header, weights := argument("panel"), build.GP64()
	s.eachAccumulator(func(_, vector int, accumulator reg.Register) {
		build.VMOVUPS(operand.Mem{Base: header, Disp: vector * s.vectorBytes()}, accumulator)
	})
	build.LEAQ(operand.Mem{Base: header, Disp: 2 * s.panelRow()}, weights)
	prefetch := s.nextPanel()
	s.sweep(weights, operand.U32(s.panelRow()), func(a, b, accumulator reg.Register) {
		if accumulator == s.accumulator(0, 0) {
			prefetch(1)
		}
		multiplyAdd(a, b, accumulator)
	})
	s.scaleAndStore(header)
}

func number(r reg.Register) byte { return byte(r.(reg.Physical).PhysicalIndex()) }

func dotBytes(a, b, accumulator reg.Register) { build.VPDPBUSD(b, a, accumulator) }

func dotBytesVEX(a, b, accumulator reg.Register) { encodeVEX(0x50, a, b, accumulator) }

// encodeVEX writes a VNNI instruction as processors without AVX-512 know it. Go's assembler has only the EVEX form.
func encodeVEX(opcode byte, a, b, accumulator reg.Register) {
	out, left, right := number(accumulator), number(a), number(b)
	for _, code := range []byte{0xC4, ^out&8<<4 | ^right&8<<2 | 0x42, ^left&15<<3 | 0x05, opcode, 0xC0 | out&7<<3 | right&7} {
		build.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []operand.Op{operand.U8(code)}})
	}
}

func (s isa) dotBytesInWords(a, b, accumulator reg.Register) {
	build.VPMADDUBSW(b, a, s.spare(1))
	build.VPMADDWD(wordOnes(), s.spare(1), s.spare(1))
	build.VPADDD(s.spare(1), accumulator, accumulator)
}

func wordOnes() operand.Mem { return splatBits(0x00010001) }

// scaleSums turns the integers in the accumulators into floats, by the scales of their columns and rows.
func (s isa) scaleSums(colScales operand.Mem) {
	rowScales := argument("rowScales")
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		if vector == 0 {
			build.VBROADCASTSS(operand.Mem{Base: rowScales, Disp: 4 * row}, s.spare(0))
		}
		build.VCVTDQ2PS(accumulator, accumulator)
		build.VMULPS(colScales.Offset(vector*s.vectorBytes()), accumulator, accumulator)
		build.VMULPS(s.spare(0), accumulator, accumulator)
	})
}

// scaleAndStore ends a product of bytes, whose sums are in the accumulators.
func (s isa) scaleAndStore(header reg.Register) {
	s.scaleSums(operand.Mem{Base: header, Disp: s.panelRow()})
	out := rowsOf("out", "outStride")
	build.CMPQ(argument("accumulate"), operand.U8(0))
	build.JE(operand.LabelRef("store"))
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		build.VADDPS(out.at(row, vector*s.vectorBytes()), accumulator, accumulator)
	})
	build.Label("store")
	s.storeTile(out)
	end()
}

// productFloat multiplies six rows of floats by one panel of floats.
func (s isa) productFloat() {
	s.begin("productFloat", "(out *float32, outStride int, a *float32, aStride int, panel *float32, steps int)")
	for i := range tileRows * s.panelVectors {
		s.zero(i)
	}
	s.sweep(argument("panel"), operand.U32(s.panelRow()), func(a, b, accumulator reg.Register) {
		build.VFMADD231PS(b, a, accumulator)
	})
	s.storeTile(rowsOf("out", "outStride"))
	end()
}

func (s isa) storeTile(out rows) {
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		build.VMOVUPS(accumulator, out.at(row, vector*s.vectorBytes()))
	})
}
