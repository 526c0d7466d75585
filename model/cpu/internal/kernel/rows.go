package kernel

// RowStep is the multiple of values that the routines on strided rows take. Heads of other widths run in plain Go.
const RowStep = 64

// Dots sets each value of out to factor times the dot product of x with one of the strided rows.
func (s *Set) Dots(out, x, rows []float32, stride int, factor float32) {
	rows = rows[:(len(out)-1)*stride+len(x)]
	if s.lanes > 0 && len(x)%RowStep == 0 {
		s.dots(&out[0], &x[0], &rows[0], 4*stride, len(out), len(x), factor)
		return
	}
	for i := range out {
		var sum float32
		for j, value := range rows[i*stride:][:len(x)] {
			sum += x[j] * value
		}
		out[i] = factor * sum
	}
}

// AddRows adds strided rows to out, each times its weight, in order.
func (s *Set) AddRows(out, weights, rows []float32, stride int) {
	rows = rows[:(len(weights)-1)*stride+len(out)]
	if s.lanes > 0 && len(out)%RowStep == 0 {
		s.addRows(&out[0], &weights[0], &rows[0], 4*stride, len(weights), len(out))
		return
	}
	for i, weight := range weights {
		for j, value := range rows[i*stride:][:len(out)] {
			out[j] += weight * value
		}
	}
}
