package kernel

// Attention multiplies signed 16-bit integers, or words, where one instruction takes twice as many of them as of floats.
// An int32 holds a pair of words, which is one step of a product.

type wordRoutines struct {
	product func(out *float32, outStride int, a *int32, aStride int, rowScales *float32,
		panel *int32, colScales *float32, steps int)
	pairUp func(out *int32, low, high *float32, n int, lowFactor, highFactor float32)
	narrow func(out *int32, x, gain *float32, n int, factor float32)
}

// WordStep is the multiple of values that PairUp and Narrow take.
const WordStep = 16

// HasWords reports whether the set has the methods of this file, which have no portable form.
func (s *Set) HasWords() bool { return s.words.product != nil }

// ProductWords computes a tile of TileRows by PanelCols values, from strided rows of pairs and a row-major panel of steps
// by PanelCols pairs. Each sum must fit an int32, and is multiplied by the scales of its row and its column.
func (s *Set) ProductWords(
	out []float32,
	outStride int,
	rows []int32,
	rowStride int,
	rowScales *[TileRows]float32,
	panel []int32,
	colScales []float32,
	steps int,
) {
	out = out[:(TileRows-1)*outStride+s.PanelCols]
	rows = rows[:(TileRows-1)*rowStride+steps]
	panel = panel[:steps*s.PanelCols]
	colScales = colScales[:s.PanelCols]
	s.words.product(&out[0], 4*outStride, &rows[0], 4*rowStride, &rowScales[0], &panel[0], &colScales[0], steps)
}

// PairUp sets out[i] to the pair of low[i] and high[i], each times its factor and rounded. Those must fit a word.
func (s *Set) PairUp(out []int32, low, high []float32, lowFactor, highFactor float32) {
	low = low[:len(out)]
	high = high[:len(out)]
	s.words.pairUp(&out[0], &low[0], &high[0], len(out), lowFactor, highFactor)
}

// Narrow rounds each x[i] * gain[i] * factor to a word, and writes neighbours as one pair.
func (s *Set) Narrow(out []int32, x, gain []float32, factor float32) {
	out = out[:len(x)/2]
	gain = gain[:len(x)]
	s.words.narrow(&out[0], &x[0], &gain[0], len(x), factor)
}
