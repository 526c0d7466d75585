package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The routines here do what the kernel.Set methods of the same names describe.

func (s isa) sumSquares() {
	s.begin("sumSquares", "(x *float32, n int) float32")
	x, sum := argument("x"), s.zero(0)
	eachStep(s.lanes, func(index reg.Register) {
		build.VMOVUPS(floatAt(x, index), s.vec(1))
		build.VFMADD231PS(s.vec(1), s.vec(1), sum)
	})
	s.reduce(0, build.VADDPS, 0)
	end()
}

func (s isa) highest() {
	s.begin("highest", "(x *float32, n int) float32")
	x := argument("x")
	build.VMOVUPS(operand.Mem{Base: x}, s.vec(0))
	eachStep(s.lanes, func(index reg.Register) { build.VMAXPS(floatAt(x, index), s.vec(0), s.vec(0)) })
	s.reduce(0, build.VMAXPS, 0)
	end()
}

func (s isa) scale() {
	s.begin("scale", "(out, x, gain *float32, n int, factor float32)")
	out, x, gain, factor := argument("out"), argument("x"), argument("gain"), s.broadcastArgument("factor", 1)
	eachStep(s.lanes, func(index reg.Register) {
		build.VMULPS(floatAt(x, index), factor, s.vec(0))
		build.VMULPS(floatAt(gain, index), s.vec(0), s.vec(0))
		build.VMOVUPS(s.vec(0), floatAt(out, index))
	})
	end()
}

func (s isa) addScaled() {
	s.begin("addScaled", "(out, a, b *float32, n int, factor float32)")
	out, a, b, factor := argument("out"), argument("a"), argument("b"), s.broadcastArgument("factor", 1)
	eachStep(s.lanes, func(index reg.Register) {
		build.VMOVUPS(floatAt(a, index), s.vec(0))
		build.VFMADD231PS(floatAt(b, index), factor, s.vec(0))
		build.VMOVUPS(s.vec(0), floatAt(out, index))
	})
	end()
}

func (s isa) turn() {
	s.begin("turn", "(x, y, cos, sin *float32, n int)")
	xs, ys, cos, sin := argument("x"), argument("y"), argument("cos"), argument("sin")
	eachStep(s.lanes, func(index reg.Register) {
		x, y, newX, newY := s.vec(0), s.vec(1), s.vec(2), s.vec(3)
		build.VMOVUPS(floatAt(xs, index), x)
		build.VMOVUPS(floatAt(ys, index), y)
		build.VMULPS(floatAt(cos, index), x, newX)
		build.VMULPS(floatAt(cos, index), y, newY)
		build.VFNMADD231PS(floatAt(sin, index), y, newX)
		build.VFMADD231PS(floatAt(sin, index), x, newY)
		build.VMOVUPS(newX, floatAt(xs, index))
		build.VMOVUPS(newY, floatAt(ys, index))
	})
	end()
}

func (s isa) exponentiate() {
	s.begin("exponentiate", "(x *float32, n int, shift float32) (sum, weighted float32)")
	x, shift := argument("x"), s.broadcastArgument("shift", 4)
	sum, weighted := s.zero(5), s.zero(6)
	eachStep(s.lanes, func(index reg.Register) {
		exponent := s.vec(0)
		build.VMOVUPS(floatAt(x, index), exponent)
		build.VSUBPS(shift, exponent, exponent)
		power := s.exp(exponent)
		build.VMOVUPS(power, floatAt(x, index))
		build.VADDPS(power, sum, sum)
		build.VFMADD231PS(power, exponent, weighted)
	})
	s.reduce(5, build.VADDPS, 0)
	s.reduce(6, build.VADDPS, 1)
	end()
}

func (s isa) swiGLU() {
	s.begin("swiGLU", "(out, gate, up *float32, n int)")
	out, gates, ups := argument("out"), argument("gate"), argument("up")
	eachStep(s.lanes, func(index reg.Register) {
		negated, gate := s.vec(0), s.vec(4)
		build.VMOVUPS(floatAt(gates, index), gate)
		build.VXORPS(splatBits(1<<31), gate, negated)
		build.VMINPS(splat(exponentLimit), negated, negated)
		divisor := s.exp(negated)
		build.VADDPS(splat(1), divisor, divisor)
		build.VMULPS(floatAt(ups, index), gate, gate)
		build.VDIVPS(divisor, gate, gate)
		build.VMOVUPS(gate, floatAt(out, index))
	})
	end()
}

// exponentLimit keeps powers, and their products with activations, clear of slow denormal numbers.
const exponentLimit = 50

// raiseTo sets x to at least floor. A NaN survives. It uses register 3.
func (s isa) raiseTo(floor float64, x reg.Register) {
	build.VMOVUPS(splat(floor), s.vec(3))
	build.VMAXPS(x, s.vec(3), x)
}

// exp raises x to at least -exponentLimit in place, and returns a register with e^x, good to 1e-5. It uses registers 1 to 3.
func (s isa) exp(x reg.Register) reg.Register {
	taylor := make([]float64, 6)
	for k := range taylor {
		taylor[k] = math.Pow(math.Ln2, float64(k)) / math.Gamma(float64(k+1))
	}
	s.raiseTo(-exponentLimit, x)
	build.VMULPS(splat(math.Log2E), x, s.vec(1))
	return s.powerOfTwo(taylor)
}

// powerOfTwo returns a register with 2 to the power of register 1, and uses registers 1 to 3. It splits that into a
// whole part, which is added to the float's exponent, and a fraction for the polynomial with the given coefficients.
func (s isa) powerOfTwo(coefficients []float64) reg.Register {
	fraction, whole, power := s.vec(1), s.vec(2), s.vec(3)
	build.VCVTPS2DQ(fraction, whole)
	build.VCVTDQ2PS(whole, power)
	build.VSUBPS(power, fraction, fraction)
	degree := len(coefficients) - 1
	build.VMOVUPS(splat(coefficients[degree]), power)
	for k := degree - 1; k >= 0; k-- {
		build.VFMADD213PS(splat(coefficients[k]), fraction, power)
	}
	build.VPSLLD(operand.U8(23), whole, whole)
	build.VPADDD(whole, power, power)
	return power
}
