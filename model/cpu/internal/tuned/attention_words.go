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
	// shortestLength keeps the factor of a vector of zeros finite.
	shortestLength = 1e-12
)

// wordHead is the keys and values of one head of one sequence, as panels for ProductWords.
type wordHead struct {
	keyHead
	keys   []int32 // [panel of keys][half the head's width][PanelCols]; a pair is from the two halves
	values []int32 // [panel of the head's width][pair of keys][PanelCols]
	// By key: the scales that undo the rounding, and the largest scale of a value so far.
	keyScales, valueScales, largestScales []float32
}

// attendsInWords holds for the attention of language models, which is nearly all of the work.
func (d *Device) attendsInWords(op *tensor.Attention) bool {
	return d.kernels.HasWords() && op.Causal && op.Probabilities.IsZero() && op.HeadWidth()%kernel.RowStep == 0
}

// layOutWordHeads gives every key head its share of d.pairs and d.panels.
func (d *Device) layOutWordHeads(keyHeads []keyHead, width int) []wordHead {
	padded := func(h keyHead) int { return kernel.RoundUp(h.count, d.kernels.PanelCols) }
	total := 0
	for _, h := range keyHeads {
		total += padded(h)
	}
	d.pairs = memory.Grow(d.pairs, total*width)
	d.panels = memory.Grow(d.panels, 3*total)
	pairs, scales := d.pairs, d.panels
	heads := make([]wordHead, len(keyHeads))
	for i, h := range keyHeads {
		heads[i] = wordHead{
			keyHead:       h,
			keys:          take(&pairs, padded(h)*width/2),
			values:        take(&pairs, padded(h)*width/2),
			keyScales:     take(&scales, padded(h)),
			valueScales:   take(&scales, padded(h)),
			largestScales: take(&scales, padded(h)),
		}
	}
	return heads
}

// scaleFor gives what a vector must be divided by, to have a length.
func (d *Device) scaleFor(x []float32, length float32) float32 {
	return max(float32(math.Sqrt(float64(d.kernels.SumSquares(x)))), shortestLength) / length
}

// roundKey writes a key or a query as half as many pairs, and returns its scale.
func (d *Device) roundKey(out []int32, x []float32) float32 {
	scale := d.scaleFor(x, keyLength)
	half := len(x) / 2
	d.kernels.PairUp(out[:half], x, x[half:], 1/scale, 1/scale)
	return scale
}

func (d *Device) packWordHead(w *workspace, op *tensor.Attention, h *wordHead) {
	width, cols := op.HeadWidth(), d.kernels.PanelCols
	half := width / 2
	keys := headColumns(op.K, h.head, width)
	values := headColumns(op.V, h.head, width)
	w.pairs = memory.Grow(w.pairs, half)
	clear(h.keyScales[h.count:])
	clear(h.valueScales[h.count:])
	var largest float32
	var earlier []float32
	for index, row := range h.rows() {
		h.keyScales[index] = d.roundKey(w.pairs, keys.at(row))
		column := h.keys[index/cols*half*cols+index%cols:]
		for i, pair := range w.pairs {
			column[i*cols] = pair
		}

		value := values.at(row)
		h.valueScales[index] = d.scaleFor(value, valueLength)
		largest = max(largest, h.valueScales[index])
		h.largestScales[index] = largest
		if index%2 == 1 {
			d.packValues(h, index-1, earlier, value, 1/h.valueScales[index])
		} else if index == h.count-1 {
			d.packValues(h, index, value, value, 0)
		}
		earlier = value
	}
}

// packValues pairs the value of a key whose index is even with the next one.
func (d *Device) packValues(h *wordHead, index int, value, next []float32, nextFactor float32) {
	cols := d.kernels.PanelCols
	for col := 0; col < len(value); col += cols {
		panelRow := h.valuePanel(col)[index/2*cols:][:cols]
		d.kernels.PairUp(panelRow, value[col:], next[col:], 1/h.valueScales[index], nextFactor)
	}
}

// valuePanel gives the panel that starts at a column of the head.
func (h *wordHead) valuePanel(col int) []int32 { return h.values[col*len(h.valueScales)/2:] }

// unscaled has a scale of 1 for each column of the widest panel.
var unscaled = slices.Repeat([]float32{1}, kernel.RowStep)

// attendInWords computes one head for a tile of queries, counted from the start of their sequence.
func (d *Device) attendInWords(w *workspace, op *tensor.Attention, h *wordHead, head, first int) {
	width, cols, queries := op.HeadWidth(), d.kernels.PanelCols, h.sequence.Queries
	half := width / 2
	rows, firstRow := min(kernel.TileRows, queries.Len()-first), queries.Start+first
	most := h.visible(op, first+rows-1)
	stride := scoreStride(most, cols)
	w.scores = memory.Grow(w.scores, kernel.TileRows*stride)
	w.pairs = memory.Grow(w.pairs, kernel.TileRows*max(half, stride))

	var scales [kernel.TileRows]float32
	inputs := headColumns(op.Q, head, width)
	for i := range rows {
		scales[i] = d.roundKey(w.pairs[i*half:], inputs.at(firstRow+i)) / float32(math.Sqrt(float64(width)))
	}
	for key := 0; key < most; key += cols {
		d.kernels.ProductWords(
			w.scores[key:],
			stride,
			w.pairs,
			half,
			&scales,
			h.keys[key*half:],
			h.keyScales[key:],
			half,
		)
	}

	steps := blocks(most, 2)
	for i := range rows {
		weights := w.pairs[i*stride:]
		visible := h.visible(op, first+i)
		clear(weights[visible/2 : steps])
		scales[i] = d.roundWeights(weights, w.scores[i*stride:], h, visible)
	}

	// A tile that has too few rows would overwrite those of another sequence.
	outputs := headColumns(op.Out, head, width)
	out, outStride := outputs.from(firstRow), outputs.stride
	if rows < kernel.TileRows {
		w.tile = memory.Grow(w.tile, kernel.TileRows*width)
		out, outStride = w.tile, width
	}
	for col := 0; col < width; col += cols {
		d.kernels.ProductWords(out[col:], outStride, w.pairs, stride, &scales, h.valuePanel(col), unscaled, steps)
	}
	if rows < kernel.TileRows {
		for i := range rows {
			copy(outputs.at(firstRow+i), w.tile[i*width:])
		}
	}
}

// roundWeights turns a query's scores into words that weigh the rounded values, and returns the scale of that sum.
func (d *Device) roundWeights(out []int32, scores []float32, h *wordHead, visible int) float32 {
	sum := d.softmaxNumerators(scores, visible)
	// Each weight may be rounded up by a half.
	mostTotal := float32(math.MaxInt32/(valueLength+1) - visible)
	factor := min(math.MaxInt16, mostTotal/sum) / h.largestScales[visible-1]
	d.kernels.Narrow(out, scores[:kernel.RoundUp(visible, kernel.WordStep)], h.valueScales, factor)
	return 1 / (factor * sum)
}
