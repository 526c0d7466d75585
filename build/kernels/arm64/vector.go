package main

// The routines here do what the kernel.Set methods of the same names describe.

func sumSquares() *routine {
	r := begin("sumSquaresNEON", "(x *float32, n int) float32")
	x, sums := r.argument("x"), r.zeros(stepVectors)
	r.eachStep(stepValues, []general{x}, func() {
		v := r.loaded(x)
		r.do(fmla, sums, v, v)
	})
	r.result(0, r.total(sums))
	return r
}

func highest() *routine {
	r := begin("highestNEON", "(x *float32, n int) float32")
	x := r.argument("x")
	best := r.loaded(x)
	r.eachStep(stepValues, []general{x}, func() { r.do(fmax, best, best, r.loaded(x)) })
	r.do(fmaxv, best.at(0), r.fold(fmax, best))
	r.result(0, best)
	return r
}

func scale() *routine {
	r := begin("scaleNEON", "(out, x, gain *float32, n int, factor float32)")
	out, x, gain, factor := r.argument("out"), r.argument("x"), r.argument("gain"), r.broadcastArgument("factor")
	r.eachStep(stepValues, []general{out, x, gain}, func() {
		v := r.loaded(x)
		r.do(fmul, v, v, factor)
		r.do(fmul, v, v, r.loaded(gain))
		r.store(v, out)
	})
	return r
}

func addScaled() *routine {
	r := begin("addScaledNEON", "(out, a, b *float32, n int, factor float32)")
	out, a, b, factor := r.argument("out"), r.argument("a"), r.argument("b"), r.broadcastArgument("factor")
	r.eachStep(stepValues, []general{out, a, b}, func() {
		v := r.loaded(a)
		r.do(fmla, v, r.loaded(b), factor)
		r.store(v, out)
	})
	return r
}

func turn() *routine {
	r := begin("turnNEON", "(x, y, cos, sin *float32, n int)")
	xs, ys, cosines, sines := r.argument("x"), r.argument("y"), r.argument("cos"), r.argument("sin")
	r.eachStep(stepValues, []general{xs, ys, cosines, sines}, func() {
		x, y, cos, sin := r.loaded(xs), r.loaded(ys), r.loaded(cosines), r.loaded(sines)
		newX, newY := r.vectors(stepVectors), r.vectors(stepVectors)
		r.do(fmul, newX, x, cos)
		r.do(fmul, newY, y, cos)
		r.do(fmls, newX, y, sin)
		r.do(fmla, newY, x, sin)
		r.store(newX, xs)
		r.store(newY, ys)
	})
	return r
}

func exponentiate() *routine {
	r := begin("exponentiateNEON", "(x *float32, n int, shift float32) (sum, weighted float32)")
	x, shift, e := r.argument("x"), r.broadcastArgument("shift"), r.exponential()
	sum, weighted := r.zeros(1), r.zeros(1)
	r.eachStep(stepValues, []general{x}, func() {
		exponent := r.loaded(x)
		r.do(fsub, exponent, exponent, shift)
		power := r.exp(e, exponent)
		r.store(power, x)
		r.do(fmla, weighted, power, exponent)
		r.do(fadd, sum, sum, r.fold(fadd, power))
	})
	r.result(0, r.total(sum))
	r.result(1, r.total(weighted))
	return r
}

func swiGLU() *routine {
	r := begin("swiGLUNEON", "(out, gate, up *float32, n int)")
	out, gates, ups, e := r.argument("out"), r.argument("gate"), r.argument("up"), r.exponential()
	r.eachStep(stepValues, []general{out, gates, ups}, func() {
		gate, other := r.loaded(gates), r.vectors(stepVectors)
		r.do(fmax, other, gate, e.floor)
		r.do(fneg, other, other)
		divisor := r.exp(e, other)
		r.do(fadd, divisor, divisor, e.one())
		r.load(other, ups, 0)
		r.do(fmul, gate, gate, other)
		r.do(fdiv, gate, gate, divisor)
		r.store(gate, out)
	})
	return r
}
