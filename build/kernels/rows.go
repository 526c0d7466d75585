package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowStep is kernel.RowStep.
const rowStep = 64

func (s isa) vectorAt(base, index reg.Register, vector int) operand.Mem {
	return floatAt(base, index).Offset(vector * s.vectorBytes())
}

// prefetchLaterRow asks for one step of the eighth row from here, as the processor foresees strides poorly.
func prefetchLaterRow(row, index, stride reg.Register) {
	later := build.GP64()
	build.LEAQ(operand.Mem{Base: row, Index: stride, Scale: 8}, later)
	for offset := 0; offset < 4*rowStep; offset += cacheLine {
		build.PREFETCHT0(floatAt(later, index).Offset(offset))
	}
}

func (s isa) dots() {
	s.begin("dots", "(out, x, rows *float32, stride, count, n int, factor float32)")
	out, x, row := argument("out"), argument("x"), argument("rows")
	stride, count := argument("stride"), argument("count")
	s.broadcastArgument("factor", 3)
	build.Label("row")
	sums := []reg.Register{s.zero(0), s.zero(1)}
	eachStep(rowStep, func(index reg.Register) {
		prefetchLaterRow(row, index, stride)
		for vector := range rowStep / s.lanes {
			build.VMOVUPS(s.vectorAt(x, index, vector), s.vec(2))
			build.VFMADD231PS(s.vectorAt(row, index, vector), s.vec(2), sums[vector%2])
		}
	})
	build.VADDPS(sums[1], sums[0], sums[0])
	s.fold(0, build.VADDPS)
	build.VMULSS(xmm(3), xmm(0), xmm(0))
	build.VMOVSS(xmm(0), operand.Mem{Base: out})
	build.ADDQ(operand.U8(4), out)
	build.ADDQ(stride, row)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("row"))
	end()
}

func (s isa) addRows() {
	s.begin("addRows", "(out, weights, rows *float32, stride, count, n int)")
	out, stride, vectors := argument("out"), argument("stride"), rowStep/s.lanes
	eachStep(rowStep, func(index reg.Register) {
		weight, row, count := argument("weights"), argument("rows"), argument("count")
		for vector := range vectors {
			build.VMOVUPS(s.vectorAt(out, index, vector), s.vec(vector))
		}
		build.Label("row")
		prefetchLaterRow(row, index, stride)
		build.VBROADCASTSS(operand.Mem{Base: weight}, s.vec(vectors))
		for vector := range vectors {
			build.VFMADD231PS(s.vectorAt(row, index, vector), s.vec(vectors), s.vec(vector))
		}
		build.ADDQ(operand.U8(4), weight)
		build.ADDQ(stride, row)
		build.DECQ(count)
		build.JNZ(operand.LabelRef("row"))
		for vector := range vectors {
			build.VMOVUPS(s.vec(vector), s.vectorAt(out, index, vector))
		}
	})
	end()
}
