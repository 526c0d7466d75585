package kernel

// Attention multiplies signed 16-bit integers, or words, where one instruction takes twice as many of them as of floats.
// An int32 holds a pair of words, which is one step of a product.

type wordRoutines struct {
	product func(out *float32, outStride int, a *int32, aStride int, rowScales *float32,
		panel *int32, colScales *float32, steps int)
	roundingRoutines
}

// roundingRoutines take many rows in a call where they can. The processor then works on the next row while it waits for
// the sums of the last.
type roundingRoutines struct {
	pairUp                 func(out *int32, low, high *float32, n int, lowFactor, highFactor float32)
	rowSquares, rowHighest func(out, x *float32, stride, count, n int)
	weigh                  func(totals, x *float32, stride, count, n int, shifts, gain *float32)
	narrow                 func(out *int32, outStride int, x *float32, stride, count, n int, factors *float32)
}

// Rows is Count rows of Width values, which start Stride values apart.
type Rows struct {
	Values               []float32
	Stride, Count, Width int
}

// first is the address of the first value. It panics if there are too few.
func (r Rows) first() *float32 { return &r.Values[:(r.Count-1)*r.Stride+r.Width][0] }

// WordStep is the multiple of values that PairUp, Weigh and Narrow take.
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

// RowSquares sets out to the sum of squares of each row. Their width is a multiple of RowStep.
func (s *Set) RowSquares(out []float32, x Rows) {
	s.words.rowSquares(&out[:x.Count][0], x.first(), 4*x.Stride, x.Count, x.Width)
}

// WeightTotals sums up a row from Weigh.
type WeightTotals struct {
	// Powers is the sum before the gains.
	Powers       float32
	Sum, Largest float32
}

// Weigh replaces each value x[i] of each row with 2^(x[i] - the row's highest) * gain[i]. Spare is scratch, a value for each row.
func (s *Set) Weigh(totals []WeightTotals, x Rows, gain, spare []float32) {
	totals, gain, highest := totals[:x.Count], gain[:x.Width], spare[:x.Count]
	s.words.rowHighest(&highest[0], x.first(), 4*x.Stride, x.Count, x.Width)
	s.words.weigh(&totals[0].Powers, x.first(), 4*x.Stride, x.Count, x.Width, &highest[0], &gain[0])
}

// Narrow multiplies each row by its factor and rounds it to words. It writes neighbours as one pair.
func (s *Set) Narrow(out []int32, outStride int, x Rows, factors []float32) {
	out, factors = out[:(x.Count-1)*outStride+x.Width/2], factors[:x.Count]
	s.words.narrow(&out[0], 4*outStride, x.first(), 4*x.Stride, x.Count, x.Width, &factors[0])
}
