package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The routines here do what the kernel.Set methods of the same names describe.

func (s isa) productWords(variant string, multiplyAdd func(a, b, accumulator reg.Register)) {
	s.suffix += variant
	s.begin("productWords", "(out *float32, outStride int, a *int32, aStride int, rowScales *float32, panel *int32, "+
		"colScales *float32, steps int)")
	s.prefetchOutput()
	for i := range tileRows * s.panelVectors {
		s.zero(i)
	}
	s.sweep(argument("panel"), operand.U32(s.panelRow()), multiplyAdd)
	s.scaleSums(operand.Mem{Base: argument("colScales")})
	s.storeTile(rowsOf("out", "outStride"))
	end()
}

func dotWords(a, b, accumulator reg.Register) { build.VPDPWSSD(b, a, accumulator) }

func dotWordsVEX(a, b, accumulator reg.Register) { encodeVEX(0x52, a, b, accumulator) }

func (s isa) dotWordsInTwoSteps(a, b, accumulator reg.Register) {
	build.VPMADDWD(b, a, s.spare(1))
	build.VPADDD(s.spare(1), accumulator, accumulator)
}

func (s isa) pairUp() {
	s.begin("pairUp", "(out *int32, low, high *float32, n int, lowFactor, highFactor float32)")
	out, lows, highs := argument("out"), argument("low"), argument("high")
	lowFactor, highFactor := s.broadcastArgument("lowFactor", 2), s.broadcastArgument("highFactor", 3)
	eachStep(s.lanes, func(index reg.Register) {
		low, high := s.vec(0), s.vec(1)
		build.VMULPS(floatAt(lows, index), lowFactor, low)
		build.VMULPS(floatAt(highs, index), highFactor, high)
		build.VCVTPS2DQ(low, low)
		build.VCVTPS2DQ(high, high)
		build.VANDPS(splatBits(0xffff), low, low)
		build.VPSLLD(operand.U8(16), high, high)
		build.VORPS(high, low, low)
		build.VMOVUPS(low, floatAt(out, index))
	})
	end()
}

// eachRow repeats body for the argument count of rows, which start at the argument x and lie stride bytes apart.
func eachRow(body func(row reg.Register)) {
	row, stride, count := argument("x"), argument("stride"), argument("count")
	build.Label("row")
	body(row)
	build.ADDQ(stride, row)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("row"))
}

// storeFolded folds a register, writes the result to out, and moves that on.
func (s isa) storeFolded(index int, combine func(...operand.Op), out reg.Register) {
	s.fold(index, combine)
	build.VMOVSS(xmm(index), operand.Mem{Base: out})
	build.ADDQ(operand.U8(4), out)
}

func (s isa) rowSquares() {
	s.begin("rowSquares", "(out, x *float32, stride, count, n int)")
	out, stride := argument("out"), argument("stride")
	eachRow(func(row reg.Register) {
		sum := s.zero(0)
		eachStep(rowStep, func(index reg.Register) {
			prefetchLaterRow(row, index, stride)
			for vector := range rowStep / s.lanes {
				build.VMOVUPS(s.vectorAt(row, index, vector), s.vec(1))
				build.VFMADD231PS(s.vec(1), s.vec(1), sum)
			}
		})
		s.storeFolded(0, build.VADDPS, out)
	})
	end()
}

func (s isa) rowHighest() {
	s.begin("rowHighest", "(out, x *float32, stride, count, n int)")
	out := argument("out")
	eachRow(func(row reg.Register) {
		build.VMOVUPS(operand.Mem{Base: row}, s.vec(0))
		eachStep(s.lanes, func(index reg.Register) { build.VMAXPS(floatAt(row, index), s.vec(0), s.vec(0)) })
		s.storeFolded(0, build.VMAXPS, out)
	})
	end()
}

// roughPowers is the cubic that is nearest to 2^x between -0.5 and 0.5. It is good to 1e-4, about as a word is.
var roughPowers = []float64{0.99992807, 0.69326098, 0.24261112, 0.05517167}

func (s isa) weigh() {
	s.begin("weigh", "(totals, x *float32, stride, count, n int, shifts, gain *float32)")
	totals, shifts, gain := argument("totals"), argument("shifts"), argument("gain")
	eachRow(func(row reg.Register) {
		shift, powers, sum, largest := s.vec(4), s.zero(5), s.zero(6), s.zero(7)
		build.VBROADCASTSS(operand.Mem{Base: shifts}, shift)
		build.ADDQ(operand.U8(4), shifts)
		eachStep(s.lanes, func(index reg.Register) {
			exponent := s.vec(1)
			build.VMOVUPS(floatAt(row, index), exponent)
			build.VSUBPS(shift, exponent, exponent)
			s.raiseTo(-exponentLimit*math.Log2E, exponent)
			weight := s.powerOfTwo(roughPowers)
			build.VADDPS(weight, powers, powers)
			build.VMULPS(floatAt(gain, index), weight, weight)
			build.VMOVUPS(weight, floatAt(row, index))
			build.VADDPS(weight, sum, sum)
			build.VMAXPS(weight, largest, largest)
		})
		s.storeFolded(5, build.VADDPS, totals)
		s.storeFolded(6, build.VADDPS, totals)
		s.storeFolded(7, build.VMAXPS, totals)
	})
	end()
}

func (s isa) narrow() {
	s.begin("narrow", "(out *int32, outStride int, x *float32, stride, count, n int, factors *float32)")
	out, outStride, factors := argument("out"), argument("outStride"), argument("factors")
	eachRow(func(row reg.Register) {
		value, factor := s.vec(0), s.vec(1)
		build.VBROADCASTSS(operand.Mem{Base: factors}, factor)
		eachStep(s.lanes, func(index reg.Register) {
			target := operand.Mem{Base: out, Index: index, Scale: 2}
			build.VMULPS(floatAt(row, index), factor, value)
			build.VCVTPS2DQ(value, value)
			if s.wide() {
				build.VPMOVSDW(value, ymm(0))
				build.VMOVUPS(ymm(0), target)
				return
			}
			build.VEXTRACTI128(operand.U8(1), value, xmm(2))
			build.VPACKSSDW(xmm(2), xmm(0), xmm(0))
			build.VMOVUPS(xmm(0), target)
		})
		build.ADDQ(operand.U8(4), factors)
		build.ADDQ(outStride, out)
	})
	end()
}
