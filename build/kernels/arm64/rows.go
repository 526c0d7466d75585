package main

// rowStep is kernel.RowStep.
const rowStep = 64

func dots() *routine {
	r := begin("dotsNEON", "(out, x, rows *float32, stride, count, n int, factor float32)")
	out := r.argument("out")
	next := r.argument("rows")
	stride := r.argument("stride")
	factor := r.broadcastArgument("factor")
	r.repeat("row", r.argument("count"), 1, func() {
		x, row, sums := r.argument("x"), r.general(), r.zeros(stepVectors)
		left, right := r.vectors(stepVectors), r.vectors(stepVectors)
		r.line("MOVD %s, %s", next, row)
		r.line("ADD %s, %s", stride, next)
		r.eachStep(rowStep, []general{x, row}, func() {
			for value := 0; value < rowStep; value += stepValues {
				r.load(left, x, 4*value)
				r.load(right, row, 4*value)
				r.do(fmla, sums, left, right)
			}
		})
		sum := r.total(sums)
		r.do(fmul, sum, sum, factor)
		r.line("FMOVS.P F%d, 4(%s)", sum[0], out)
	})
	return r
}

func addRows() *routine {
	r := begin("addRowsNEON", "(out, weights, rows *float32, stride, count, n int)")
	out, first, stride := r.argument("out"), r.argument("rows"), r.argument("stride")
	sums, values, weight := r.vectors(rowStep/lanes), r.vectors(stepVectors), r.vectors(1)
	r.eachStep(rowStep, []general{out, first}, func() {
		weights, row := r.argument("weights"), r.general()
		r.line("MOVD %s, %s", first, row)
		r.load(sums, out, 0)
		r.repeat("row", r.argument("count"), 1, func() {
			r.line("FMOVS.P 4(%s), F%d", weights, weight[0])
			for i := 0; i < len(sums); i += stepVectors {
				r.load(values, row, i*vectorBytes)
				r.do(fmlaBy.lane(0), sums[i:][:stepVectors], values, weight)
			}
			r.line("ADD %s, %s", stride, row)
		})
		r.store(sums, out)
	})
	return r
}
