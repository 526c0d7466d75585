package tuned

import (
	"math"
	"slices"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// Each query, key and value is scaled to a fixed length, and rounded to 16-bit words. A length bounds both a single word
// and a dot product, and leaves more bits to a vector in which a few numbers are large. No scale depends on a later key.
const (
	keyLength = 32000 // of a query too
	// valueLength leaves the other 19 bits of an int32 to the sum of a query's weights.
	valueLength = 4095
	// mostWeight bounds that sum. It leaves room for each of 262,144 weights to be rounded up by a half.
	mostWeight = 3 << 17
	// shortestLength keeps the factor of a vector of zeros finite.
	shortestLength = 1e-12
)

// wordHead is the keys and values of one head of one sequence, as panels for ProductWords.
type wordHead struct {
	keyHead
	keys   []int32 // [panel of keys][half the head's width][PanelCols]
	values []int32 // [panel of the head's width][pair of keys][PanelCols]
	// By key: the scales that undo the rounding.
	keyScales, valueScales []float32
}

// packedKeys is how many keys a thread packs at once. It is a multiple of every panel's width.
const packedKeys = 64

// wordScratch is one thread's numbers for each row of a tile, or of a run of keys.
type wordScratch struct {
	factors [packedKeys]float32
	scales  [kernel.TileRows]float32
	totals  [kernel.TileRows]kernel.WeightTotals
}

// attendsInWords holds for the attention of language models, which is nearly all of the work.
func (d *Device) attendsInWords(op *tensor.Attention) bool {
	return d.kernels.HasWords() && op.Causal && op.Probabilities.IsZero() && op.HeadWidth()%kernel.RowStep == 0
}

// layOutWordHeads gives every key head its share of d.pairs and d.panels.
func (d *Device) layOutWordHeads(keyHeads []keyHead, width int) []wordHead {
	padded := func(h keyHead) int { return kernel.RoundUp(h.count, packedKeys) }
	total := 0
	for _, h := range keyHeads {
		total += padded(h)
	}
	d.pairs = memory.Grow(d.pairs, total*width)
	d.panels = memory.Grow(d.panels, 2*total)
	pairs, scales := d.pairs, d.panels
	heads := make([]wordHead, len(keyHeads))
	for i, h := range keyHeads {
		heads[i] = wordHead{
			keyHead:     h,
			keys:        take(&pairs, padded(h)*width/2),
			values:      take(&pairs, padded(h)*width/2),
			keyScales:   take(&scales, padded(h)),
			valueScales: take(&scales, padded(h)),
		}
	}
	return heads
}

// scaleTo sets scales to what each row must be divided by to have a length, and factors to their inverses.
func (d *Device) scaleTo(length float32, x kernel.Rows, scales, factors []float32) {
	d.kernels.RowSquares(scales, x)
	for i, squares := range scales[:x.Count] {
		own := max(float32(math.Sqrt(float64(squares))), shortestLength)
		scales[i] = own / length
		factors[i] = length / own
	}
}

// roundKeys writes keys or queries one after another as pairs, and their scales.
func (d *Device) roundKeys(w *workspace, x kernel.Rows, scales []float32) []int32 {
	w.pairs = memory.Grow(w.pairs, kernel.RoundUp(x.Count, kernel.TileRows)*x.Width/2)
	d.scaleTo(keyLength, x, scales, w.factors[:])
	d.kernels.Narrow(w.pairs, x.Width/2, x, w.factors[:])
	return w.pairs
}

// packWordHeads packs every key and value, in runs.
func (d *Device) packWordHeads(op *tensor.Attention, heads []wordHead) {
	type run struct {
		head  *wordHead
		first int
	}
	var runs []run
	for i := range heads {
		for first := 0; first < heads[i].count; first += packedKeys {
			runs = append(runs, run{&heads[i], first})
		}
	}
	d.team.each(len(runs), func(w *workspace, item int) {
		h, first := runs[item].head, runs[item].first
		d.packKeys(w, h, first, h.copyRun(w, headColumns(op.K, h.head, op.HeadWidth()), first))
		d.packValues(w, h, first, h.copyRun(w, headColumns(op.V, h.head, op.HeadWidth()), first))
	})
}

// copyRun brings together the run of keys or values that starts at an index, with zeros after the last.
func (h *wordHead) copyRun(w *workspace, from columns, first int) kernel.Rows {
	w.row = memory.Grow(w.row, packedKeys*from.width)
	count := min(packedKeys, h.count-first)
	for i := range count {
		copy(w.row[i*from.width:], from.at(h.row(first+i)))
	}
	clear(w.row[count*from.width:])
	padded := kernel.RoundUp(count, kernel.WordStep)
	return kernel.Rows{Values: w.row, Stride: from.width, Count: padded, Width: from.width}
}

func (d *Device) packKeys(w *workspace, h *wordHead, first int, keys kernel.Rows) {
	half, cols := keys.Width/2, d.kernels.PanelCols
	clear(h.keyScales[first:][:packedKeys])
	pairs := d.roundKeys(w, keys, h.keyScales[first:])
	for i := range keys.Count {
		column := h.keys[(first+i-i%cols)*half+i%cols:]
		for step, pair := range pairs[i*half:][:half] {
			column[step*cols] = pair
		}
	}
}

func (d *Device) packValues(w *workspace, h *wordHead, first int, values kernel.Rows) {
	cols := d.kernels.PanelCols
	d.scaleTo(valueLength, values, h.valueScales[first:], w.factors[:])
	for col := 0; col < values.Width; col += cols {
		panel := h.valuePanel(col)[first/2*cols:]
		for i := 0; i < values.Count; i += 2 {
			even := values.Values[i*values.Stride+col:]
			d.kernels.PairUp(panel[i/2*cols:][:cols], even, even[values.Stride:], w.factors[i], w.factors[i+1])
		}
	}
}

// valuePanel gives the panel that starts at a column of the head.
func (h *wordHead) valuePanel(col int) []int32 { return h.values[col*len(h.valueScales)/2:] }

// unscaled has a scale of 1 for each column of the widest panel.
var unscaled = slices.Repeat([]float32{1}, kernel.RowStep)

// hiddenScores stand for the keys that a query does not see, of those that its tile does, and for the padding.
var hiddenScores = slices.Repeat([]float32{-math.MaxFloat32}, kernel.TileRows+kernel.WordStep)

// attendInWords computes one head for a tile of queries, counted from the start of their sequence.
func (d *Device) attendInWords(w *workspace, op *tensor.Attention, h *wordHead, head, first int) {
	width, cols, queries := op.HeadWidth(), d.kernels.PanelCols, h.sequence.Queries
	half := width / 2
	rows, firstRow := min(kernel.TileRows, queries.Len()-first), queries.Start+first
	most := h.visible(op, first+rows-1)
	stride := scoreStride(most, cols)
	w.scores = memory.Grow(w.scores, kernel.TileRows*stride)

	inputs := headColumns(op.Q, head, width)
	tile := kernel.Rows{Values: inputs.from(firstRow), Stride: inputs.stride, Count: rows, Width: width}
	pairs := d.roundKeys(w, tile, w.scales[:])
	toBits := float32(math.Log2E / math.Sqrt(float64(width))) // Weigh takes powers of two
	for i := range rows {
		w.scales[i] *= toBits
	}
	for key := 0; key < most; key += cols {
		d.kernels.ProductWords(
			w.scores[key:],
			stride,
			pairs,
			half,
			&w.scales,
			h.keys[key*half:],
			h.keyScales[key:],
			half,
		)
	}

	scores := kernel.Rows{Values: w.scores, Stride: stride, Count: rows, Width: kernel.RoundUp(most, kernel.WordStep)}
	for i := range rows {
		visible := most - (rows - 1 - i)
		copy(w.scores[i*stride:][visible:scores.Width], hiddenScores)
	}
	d.roundWeights(w, scores, h.valueScales)

	// A tile that has too few rows would overwrite those of another sequence.
	outputs := headColumns(op.Out, head, width)
	out, outStride := outputs.from(firstRow), outputs.stride
	if rows < kernel.TileRows {
		w.tile = memory.Grow(w.tile, kernel.TileRows*width)
		out, outStride = w.tile, width
	}
	for col := 0; col < width; col += cols {
		d.kernels.ProductWords(
			out[col:],
			outStride,
			w.pairs,
			stride/2,
			&w.scales,
			h.valuePanel(col),
			unscaled,
			blocks(most, 2),
		)
	}
	if rows < kernel.TileRows {
		for i := range rows {
			copy(outputs.at(firstRow+i), w.tile[i*width:])
		}
	}
}

// roundWeights turns each query's scores into words that weigh the rounded values. It leaves those in w.pairs, and the
// scale of each weighted sum in w.scales.
func (d *Device) roundWeights(w *workspace, scores kernel.Rows, valueScales []float32) {
	d.kernels.Weigh(w.totals[:], scores, valueScales, w.factors[:])
	for i, totals := range w.totals[:scores.Count] {
		scale := max(totals.Largest*(1.0/math.MaxInt16), totals.Sum*(1.0/mostWeight))
		w.factors[i] = 1 / scale
		w.scales[i] = scale / totals.Powers
	}
	w.pairs = memory.Grow(w.pairs, kernel.TileRows*scores.Stride/2)
	d.kernels.Narrow(w.pairs, scores.Stride/2, scores, w.factors[:])
}
