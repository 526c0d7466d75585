package tuned

import (
	"math"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// floatHead is the keys and values of one head of one sequence, as panels for ProductFloat.
type floatHead struct {
	keyHead
	keys   []float32 // [panel of keys][head width][PanelCols], divided by sqrt(head width)
	values []float32 // [panel of the head's width][key][PanelCols]
}

// layOutFloatHeads gives every key head its share of d.panels.
func (d *Device) layOutFloatHeads(keyHeads []keyHead, width int) []floatHead {
	cols := d.kernels.PanelCols
	sizes := func(h keyHead) (keys, values int) {
		return kernel.RoundUp(h.count, cols) * width, h.count * kernel.RoundUp(width, cols)
	}
	total := 0
	for _, h := range keyHeads {
		keys, values := sizes(h)
		total += keys + values
	}
	d.panels = memory.Grow(d.panels, total)
	free := d.panels
	heads := make([]floatHead, len(keyHeads))
	for i, h := range keyHeads {
		keys, values := sizes(h)
		heads[i] = floatHead{keyHead: h, keys: take(&free, keys), values: take(&free, values)}
	}
	return heads
}

func (d *Device) packFloatHead(op *tensor.Attention, h *floatHead) {
	width, cols := op.HeadWidth(), d.kernels.PanelCols
	scale := float32(1 / math.Sqrt(float64(width)))
	keys := headColumns(op.K, h.head, width)
	values := headColumns(op.V, h.head, width)
	// Padding is computed and thrown away, but stale denormal numbers in it would be slow.
	clear(h.keys[len(h.keys)-width*cols:])
	for index := range h.count {
		row := h.row(index)
		column := h.keys[index/cols*width*cols+index%cols:]
		for i, value := range keys.at(row) {
			column[i*cols] = value * scale
		}
		for col := 0; col < width; col += cols {
			panelRow := h.values[col*h.count+index*cols:][:cols]
			copied := copy(panelRow, values.at(row)[col:])
			clear(panelRow[copied:])
		}
	}
}

// attendInFloats computes one head for a tile of queries, counted from the start of their sequence.
func (d *Device) attendInFloats(w *workspace, op *tensor.Attention, h *floatHead, head, first int) {
	width, cols, queries := op.HeadWidth(), d.kernels.PanelCols, h.sequence.Queries
	rows, firstRow := min(kernel.TileRows, queries.Len()-first), queries.Start+first
	most := h.visible(op, first+rows-1)
	stride := scoreStride(most, cols)

	w.row = memory.Grow(w.row, kernel.TileRows*width)
	w.scores = memory.Grow(w.scores, kernel.TileRows*stride)
	clear(w.row[rows*width:])
	inputs := headColumns(op.Q, head, width)
	for i := range rows {
		copy(w.row[i*width:], inputs.at(firstRow+i))
	}
	for key := 0; key < most; key += cols {
		d.kernels.ProductFloat(w.scores[key:], stride, w.row, width, h.keys[key*width:], width)
	}

	var shares [kernel.TileRows]float32
	for i := range rows {
		scores := w.scores[i*stride:][:stride]
		visible := h.visible(op, first+i)
		shares[i] = 1 / d.softmaxNumerators(scores, visible)
		clear(scores[visible:most])
		if !op.Probabilities.IsZero() {
			out := memory.Row(op.Probabilities, (firstRow+i)*op.Heads+head)
			clear(out)
			d.kernels.AddScaled(out[:most], out, scores, shares[i])
		}
	}

	w.tile = memory.Grow(w.tile, kernel.TileRows*cols)
	outputs := headColumns(op.Out, head, width)
	for col := 0; col < width; col += cols {
		d.kernels.ProductFloat(w.tile, cols, w.scores, stride, h.values[col*h.count:], most)
		for i := range rows {
			out := outputs.at(firstRow + i)[col:min(col+cols, width)]
			clear(out)
			d.kernels.AddScaled(out, out, w.tile[i*cols:], shares[i])
		}
	}
}
