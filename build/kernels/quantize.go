package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const hadamardBlock = 64

// hadamard transforms each block of 64 values, and returns the largest magnitude that it wrote.
func (s isa) hadamard() {
	s.begin("hadamard", "(out, x *float32, n int) float32")
	const largest = 8
	out, x, spare := argument("out"), argument("x"), s.vec(9)
	vectors := hadamardBlock / s.lanes
	s.zero(largest)
	eachStep(hadamardBlock, func(index reg.Register) {
		prefetchAhead(floatAt(x, index), 4*hadamardBlock)
		for i := range vectors {
			build.VMOVUPS(floatAt(x, index).Offset(i*s.vectorBytes()), s.vec(i))
			s.butterfliesWithin(s.vec(i), spare)
		}
		for gap := 1; gap < vectors; gap *= 2 {
			for i := range vectors {
				if i&gap == 0 {
					build.VSUBPS(s.vec(i+gap), s.vec(i), spare)
					build.VADDPS(s.vec(i+gap), s.vec(i), s.vec(i))
					build.VMOVAPS(spare, s.vec(i+gap))
				}
			}
		}
		for i := range vectors {
			build.VMOVUPS(s.vec(i), floatAt(out, index).Offset(i*s.vectorBytes()))
			build.VANDPS(splatBits(0x7fffffff), s.vec(i), s.vec(i))
			// Compared as integers, a NaN is the largest magnitude, and so is not lost.
			build.VPMAXUD(s.vec(i), s.vec(largest), s.vec(largest))
		}
	})
	s.reduce(largest, build.VPMAXUD, 0)
	end()
}

// butterfliesWithin turns lanes a gap apart into their sum and difference, for every gap inside a register.
func (s isa) butterfliesWithin(x, partner reg.Register) {
	for gap := 1; gap < s.lanes; gap *= 2 {
		switch {
		case gap == 1:
			build.VPERMILPS(swapNeighbours, x, partner)
		case gap == 2:
			build.VPERMILPS(swapPairs, x, partner)
		case !s.wide():
			build.VPERM2F128(operand.U8(1), x, x, partner)
		case gap == 4:
			build.VSHUFF32X4(swapNeighbours, x, x, partner)
		default:
			build.VSHUFF32X4(swapPairs, x, x, partner)
		}
		signs := constant(fmt.Sprintf("signs%d", gap), func(lane int) uint32 {
			if lane&gap != 0 {
				return math.Float32bits(-1)
			}
			return math.Float32bits(1)
		})
		build.VFMADD132PS(signs, partner, x)
	}
}

// quantize writes the low byte of round(x*factor) + offset, and returns the sum of the rounded values.
func (s isa) quantize() {
	s.begin("quantize", "(out *byte, x *float32, n int, factor float32, offset int32) float32")
	const sum = 3
	out, x := argument("out"), argument("x")
	factor, offset := s.broadcastArgument("factor", 1), s.broadcastArgument("offset", 2)
	s.zero(sum)
	eachStep(s.lanes, func(index reg.Register) {
		value, target := s.vec(0), operand.Mem{Base: out, Index: index, Scale: 1}
		build.VMULPS(floatAt(x, index), factor, value)
		build.VCVTPS2DQ(value, value)
		build.VPADDD(value, s.vec(sum), s.vec(sum))
		build.VPADDD(offset, value, value)
		if s.wide() {
			build.VPMOVDB(value, target)
			return
		}
		build.VPSHUFB(splatBits(0x0c080400), value, value)
		build.VEXTRACTI128(operand.U8(1), value, xmm(4))
		build.VPUNPCKLDQ(xmm(4), xmm(0), xmm(0))
		build.VMOVQ(xmm(0), target)
	})
	build.VCVTDQ2PS(s.vec(sum), s.vec(sum))
	s.reduce(sum, build.VADDPS, 0)
	end()
}

// widen decodes bfloat16.
func (s isa) widen() {
	s.begin("widen", "(out *float32, x *byte, n int)")
	out, x := argument("out"), argument("x")
	eachStep(s.lanes, func(index reg.Register) {
		build.VPMOVZXWD(operand.Mem{Base: x, Index: index, Scale: 2}, s.vec(0))
		build.VPSLLD(operand.U8(16), s.vec(0), s.vec(0))
		build.VMOVUPS(s.vec(0), floatAt(out, index))
	})
	end()
}
