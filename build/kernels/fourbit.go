package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The routines here are those of the kernel package's fourbit.go, which has the layouts and the same constants.
const groupValues, activationGroupBytes = 32, 40

// dotProduct adds the products of unsigned and signed bytes to the 32-bit sums in accumulator.
type dotProduct func(unsigned, signed, accumulator reg.Register)

// productFourBit, with no dot product, adds up a group in 16 bits, which its 16 products of at most 15*127 fit.
func (s isa) productFourBit(variant string, dot dotProduct) {
	s.suffix += variant
	s.beginProduct(
		"FourBit",
		"(out *float32, outStride int, a *byte, aStride int, panel *byte, groups int, units *byte)",
	)
	out, a := rowsOf("out", "outStride"), rowsOf("a", "aStride")
	panel, groups, units := argument("panel"), argument("groups"), argument("units")
	valuesAt := s.panelRow() / 2
	groupBytes := valuesAt + 4*s.panelRow()
	build.Label("group")
	s.prefetchForRow(panel, groupBytes)
	for step := range groupValues / 4 {
		s.loadFourBits(operand.Mem{Base: panel, Disp: valuesAt + step/2*s.panelRow()}, step%2 == 1)
		s.fourBitStep(a, step, dot)
	}
	if dot == nil {
		build.VMOVUPS(wordOnes(), s.spare(0))
		s.eachAccumulator(func(_, _ int, accumulator reg.Register) {
			build.VPMADDWD(s.spare(0), accumulator, accumulator)
		})
	}
	s.addGroup(out, a, panel, units)
	build.ADDQ(operand.U8(activationGroupBytes), a.first)
	build.ADDQ(operand.U8(activationGroupBytes), a.fourth)
	build.ADDQ(operand.U32(groupBytes), panel)
	build.DECQ(groups)
	build.JNZ(operand.LabelRef("group"))
	end()
}

// loadFourBits fills the panel's registers with the low or the high halves of a row's bytes.
func (s isa) loadFourBits(row operand.Mem, high bool) {
	for vector := range s.panelVectors {
		weights := s.panelRegister(vector)
		build.VMOVUPS(row.Offset(vector*s.vectorBytes()), weights)
		if high {
			build.VPSRLW(operand.U8(4), weights, weights)
		}
		build.VANDPS(splatBits(0x0f0f0f0f), weights, weights)
	}
}

func (s isa) fourBitStep(a rows, step int, dot dotProduct) {
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		weights, activations := s.panelRegister(vector), s.spare(0)
		if vector == 0 {
			build.VBROADCASTSS(a.at(row, 4*step), activations)
		}
		switch {
		case dot != nil:
			if step == 0 {
				build.VXORPS(accumulator, accumulator, accumulator)
			}
			dot(weights, activations, accumulator)
		case step == 0:
			build.VPMADDUBSW(activations, weights, accumulator)
		default:
			build.VPMADDUBSW(activations, weights, s.spare(1))
			build.VPADDW(s.spare(1), accumulator, accumulator)
		}
	})
}

// addGroup adds to out a group's sums times both scales, and its offsets times the sums of its activations.
func (s isa) addGroup(out, a rows, panel, units reg.Register) {
	ifSymmetric(units, "scales",
		func() { s.loadHalves(operand.Mem{Base: panel}) },
		func() { s.loadSteps(operand.Mem{Base: panel}, operand.Mem{Base: units}) })
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		if vector == 0 {
			build.VBROADCASTSS(a.at(row, groupValues), s.spare(0))
		}
		build.VCVTDQ2PS(accumulator, accumulator)
		build.VMULPS(s.spare(0), accumulator, accumulator)
		build.VFMADD213PS(out.at(row, vector*s.vectorBytes()), s.panelRegister(vector), accumulator)
	})
	ifSymmetric(units, "offsets",
		func() {
			for vector := range s.panelVectors {
				build.VMULPS(splat(-8), s.panelRegister(vector), s.panelRegister(vector))
			}
		},
		func() {
			s.loadSteps(
				operand.Mem{Base: panel, Disp: s.panelRow() / 4},
				operand.Mem{Base: units, Disp: s.panelRow() / 2},
			)
		})
	s.eachAccumulator(func(row, vector int, accumulator reg.Register) {
		if vector == 0 {
			build.VBROADCASTSS(a.at(row, groupValues+4), s.spare(0))
		}
		build.VFMADD231PS(s.spare(0), s.panelRegister(vector), accumulator)
		build.VMOVUPS(accumulator, out.at(row, vector*s.vectorBytes()))
	})
}

// loadHalves fills the panel's registers with a float16 for each column. Every processor with AVX2 has F16C.
func (s isa) loadHalves(from operand.Mem) {
	for vector := range s.panelVectors {
		build.VCVTPH2PS(from.Offset(vector*s.vectorBytes()/2), s.panelRegister(vector))
	}
}

// loadSteps fills the panel's registers with a byte times a float16 for each column.
func (s isa) loadSteps(steps, units operand.Mem) {
	s.loadHalves(units)
	for vector := range s.panelVectors {
		build.VPMOVZXBD(steps.Offset(vector*s.lanes), s.spare(0))
		build.VCVTDQ2PS(s.spare(0), s.spare(0))
		build.VMULPS(s.spare(0), s.panelRegister(vector), s.panelRegister(vector))
	}
}

// ifSymmetric emits two branches, of which the first runs if there are no units.
func ifSymmetric(units reg.Register, label string, symmetric, stepped func()) {
	build.TESTQ(units, units)
	build.JNZ(operand.LabelRef(label + "InSteps"))
	symmetric()
	build.JMP(operand.LabelRef(label + "Loaded"))
	build.Label(label + "InSteps")
	stepped()
	build.Label(label + "Loaded")
}
