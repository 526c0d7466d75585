package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The routines here do what the kernel.Set methods of the same names describe.

func (s isa) productWords(variant string, multiplyAdd func(a, b, accumulator reg.Register)) {
	s.suffix += variant
	s.begin("productWords", "(out *float32, outStride int, a *int32, aStride int, rowScales *float32, panel *int32, "+
		"colScales *float32, steps int)")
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

func (s isa) narrow() {
	s.begin("narrow", "(out *int32, x, gain *float32, n int, factor float32)")
	out, x, gain, factor := argument("out"), argument("x"), argument("gain"), s.broadcastArgument("factor", 1)
	eachStep(s.lanes, func(index reg.Register) {
		value, target := s.vec(0), operand.Mem{Base: out, Index: index, Scale: 2}
		build.VMULPS(floatAt(gain, index), factor, value)
		build.VMULPS(floatAt(x, index), value, value)
		build.VCVTPS2DQ(value, value)
		if s.wide() {
			build.VPMOVSDW(value, target)
			return
		}
		build.VEXTRACTI128(operand.U8(1), value, xmm(2))
		build.VPACKSSDW(xmm(2), xmm(0), xmm(0))
		build.VMOVUPS(xmm(0), target)
	})
	end()
}
