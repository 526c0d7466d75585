package main

import "slices"

const hadamardBlock = 64

// signsTable makes the second of two lanes their difference, when they are one apart and when they are two.
func signsTable() string {
	return table("signs", [lanes]float64{1, -1, 1, -1}, [lanes]float64{1, 1, -1, -1})
}

// hadamard transforms each block of 64 values, and returns the largest magnitude that it wrote.
func hadamard() *routine {
	r := begin("hadamardNEON", "(out, x *float32, n int) float32")
	out, x, signs := r.argument("out"), r.argument("x"), r.constants("signs", 2)
	block, spare, largest := r.vectors(hadamardBlock/lanes), r.vectors(stepVectors), r.zeros(stepVectors)
	r.eachStep(hadamardBlock, []general{out, x}, func() {
		r.load(block, x, 0)
		for part := range slices.Chunk(block, stepVectors) {
			r.do(rev64, spare, part)
			r.do(fmla, spare, part, signs.at(0))
			r.do(ext8, part, spare, spare)
			r.do(fmla, part, spare, signs.at(1))
		}
		for gap := 1; gap < len(block); gap *= 2 {
			for i := range block {
				if i&gap == 0 {
					r.do(fsub, spare.at(0), block.at(i), block.at(i+gap))
					r.do(fadd, block.at(i), block.at(i), block.at(i+gap))
					block[i+gap], spare[0] = spare[0], block[i+gap] // renaming saves a move
				}
			}
		}
		r.store(block, out)
		r.do(fabs, block, block)
		// Compared as integers, a NaN is the largest magnitude, and so is not lost.
		r.do(umax, largest, largest, block)
	})
	r.do(umaxv, largest.at(0), r.fold(umax, largest))
	r.result(0, largest)
	return r
}

// quantize writes the low byte of round(x*factor) + offset, and returns the sum of the rounded values.
func quantize() *routine {
	r := begin("quantizeNEON", "(out *byte, x *float32, n int, factor float32, offset int32) float32")
	out, x := r.argument("out"), r.argument("x")
	factor, offset, sums := r.broadcastArgument("factor"), r.broadcastArgument("offset"), r.zeros(stepVectors)
	r.eachStep(stepValues, []general{x}, func() {
		v := r.loaded(x)
		r.do(fmul, v, v, factor)
		r.do(fcvtns, v, v)
		r.do(add, sums, sums, v)
		r.do(add, v, v, offset)
		r.do(evenHalves, v.at(0), v.at(0), v.at(1))
		r.do(evenHalves, v.at(2), v.at(2), v.at(3))
		r.do(evenBytes, v.at(0), v.at(0), v.at(2))
		r.line("FMOVQ.P F%d, %d(%s)", v[0], stepValues, out)
	})
	sum := r.fold(add, sums)
	r.do(addv, sum, sum)
	r.do(scvtf, sum, sum)
	r.result(0, sum)
	return r
}

// widen decodes bfloat16.
func widen() *routine {
	r := begin("widenNEON", "(out *float32, x *byte, n int)")
	out, x, narrow, wide := r.argument("out"), r.argument("x"), r.vectors(stepVectors/2), r.vectors(stepVectors)
	r.eachStep(stepValues, []general{out}, func() {
		r.load(narrow, x, 0)
		r.advance(2*stepValues, x)
		for i := range narrow {
			r.do(shll, wide.at(2*i), narrow.at(i))
			r.do(shll2, wide.at(2*i+1), narrow.at(i))
		}
		r.store(wide, out)
	})
	return r
}
