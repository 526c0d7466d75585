package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The routines here are those of the kernel package's grouped.go, which explains them and has the same constants.
const groupSteps, weightOffset = 8, 127

// productGrouped keeps its 32-bit sums on the stack, as the 16-bit ones take the registers.
func (s isa) productGrouped() {
	s.beginProduct("Grouped", int8Signature)
	s.prefetchOutput()
	totals := build.GP64()
	build.LEAQ(build.AllocLocal((tileRows*s.panelVectors+1)*s.vectorBytes()).Offset(s.vectorBytes()), totals)
	build.ANDQ(operand.I8(-s.vectorBytes()), totals)
	total := func(accumulator reg.Register) operand.Mem {
		return operand.Mem{Base: totals, Disp: int(number(accumulator)) * s.vectorBytes()}
	}
	s.zero(0)
	s.eachAccumulator(func(_, _ int, accumulator reg.Register) { build.VMOVUPS(s.vec(0), total(accumulator)) })

	header, weights, a := argument("panel"), build.GP64(), rowsOf("a", "aStride")
	build.LEAQ(operand.Mem{Base: header, Disp: 2 * s.panelRow()}, weights)
	steps, hop, back := argument("steps"), argument("steps"), build.GP64()
	build.SHRQ(operand.U8(1), hop)
	build.IMUL3Q(operand.U8(groupSteps), hop, back)
	build.SUBQ(operand.U8(4), back)

	prefetch := s.nextPanel()
	build.Label("group")
	s.prefetchForRow(weights, groupSteps*s.panelRow())
	prefetch(groupSteps)
	for step := range groupSteps {
		s.groupStep(a, operand.Mem{Base: weights, Disp: step * s.panelRow()}, step == 0)
		build.ADDQ(hop, a.first)
		build.ADDQ(hop, a.fourth)
	}
	// The last hop has reached this group's corrections.
	ones := s.panelRegister(0)
	build.VMOVUPS(wordOnes(), ones)
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		if vector == 0 {
			build.VBROADCASTSS(a.at(row, 0), s.spare(0))
		}
		build.VPSUBW(s.spare(0), accumulator, accumulator)
		build.VPMADDWD(ones, accumulator, accumulator)
		build.VPADDD(total(accumulator), accumulator, accumulator)
		build.VMOVUPS(accumulator, total(accumulator))
	})
	build.SUBQ(back, a.first)
	build.SUBQ(back, a.fourth)
	build.ADDQ(operand.U32(groupSteps*s.panelRow()), weights)
	build.SUBQ(operand.U8(groupSteps), steps)
	build.JNZ(operand.LabelRef("group"))
	s.scaleAndStore(header)
}

func (s isa) groupStep(a rows, weights operand.Mem, first bool) {
	for vector := range s.panelVectors {
		build.VMOVUPS(weights.Offset(vector*s.vectorBytes()), s.panelRegister(vector))
	}
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		if vector == 0 {
			build.VBROADCASTSS(a.at(row, 0), s.spare(0))
		}
		if first {
			build.VPMADDUBSW(s.spare(0), s.panelRegister(vector), accumulator)
			return
		}
		build.VPMADDUBSW(s.spare(0), s.panelRegister(vector), s.spare(1))
		build.VPADDW(s.spare(1), accumulator, accumulator)
	})
}

func (s isa) groupBounds() {
	s.begin("groupBounds", "(x *float32, n int, factor float32) (pair, squares float32)")
	x, hop, factor := argument("x"), argument("n"), s.broadcastArgument("factor", 0)
	highestPair, highestSquares, value, swapped := s.zero(1), s.zero(2), s.vec(4), s.vec(5)
	eachStep(s.lanes, func(index reg.Register) {
		at, squares := build.GP64(), s.zero(3)
		build.LEAQ(floatAt(x, index), at)
		for range groupSteps {
			build.VMULPS(operand.Mem{Base: at}, factor, value)
			build.VFMADD231PS(value, value, squares)
			build.VPERMILPS(swapNeighbours, value, swapped)
			build.VADDPS(swapped, value, value)
			build.VANDPS(splatBits(1<<31-1), value, value)
			build.VMAXPS(value, highestPair, highestPair)
			build.LEAQ(floatAt(at, hop), at)
		}
		build.VPERMILPS(swapNeighbours, squares, swapped)
		build.VADDPS(swapped, squares, squares)
		build.VMAXPS(squares, highestSquares, highestSquares)
	})
	s.reduce(1, build.VMAXPS, 0)
	s.reduce(2, build.VMAXPS, 1)
	end()
}

func (s isa) groupCorrections() {
	s.begin("groupCorrections", "(row *byte, n int)")
	row, hop, offsets, sums, pairs := argument("row"), argument("n"), xmm(0), xmm(1), xmm(2)
	build.VMOVUPS(splatBits(weightOffset*0x01010101), offsets)
	eachStep(8, func(index reg.Register) {
		at := build.GP64()
		build.LEAQ(operand.Mem{Base: row, Index: index, Scale: 1}, at)
		build.VPXOR(sums, sums, sums)
		for range groupSteps {
			build.VMOVQ(operand.Mem{Base: at}, pairs)
			build.VPMADDUBSW(pairs, offsets, pairs)
			build.VPADDW(pairs, sums, sums)
			build.ADDQ(hop, at)
		}
		build.VMOVQ(sums, operand.Mem{Base: at})
	})
	end()
}
