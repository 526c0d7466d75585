package tuned

import (
	"math"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// queryRun is how many queries a thread claims at once.
const queryRun = 4 * kernel.TileRows

// keyHead is the keys and values of one head of one sequence, as panels for ProductFloat.
type keyHead struct {
	sequence    tensor.Sequence
	head, count int
	keys        []float32 // [panel of keys][head width][PanelCols], divided by sqrt(head width)
	values      []float32 // [panel of the head's width][key][PanelCols]
}

func (d *Device) attention(op tensor.Attention) {
	var decoding []tensor.Sequence
	if decoding, op.Sequences = splitByDecoding(&op); len(decoding) > 0 {
		d.attendInPlace(&op, decoding)
	}
	heads := d.layOutHeads(op)
	d.team.each(len(heads), func(_ *workspace, item int) { d.packHead(&op, &heads[item]) })

	type run struct {
		head  *keyHead
		first int
	}
	var runs []run
	for i := range heads {
		// Late queries see the most keys. Taking them first leaves short items to even out the end.
		for first := (blocks(heads[i].sequence.Queries.Len(), queryRun) - 1) * queryRun; first >= 0; first -= queryRun {
			runs = append(runs, run{&heads[i], first})
		}
	}
	group := op.Heads / op.KVHeads
	d.team.each(len(runs), func(w *workspace, item int) {
		h, first := runs[item].head, runs[item].first
		for ; first < min(runs[item].first+queryRun, h.sequence.Queries.Len()); first += kernel.TileRows {
			for head := h.head * group; head < (h.head+1)*group; head++ {
				d.attend(w, &op, h, head, first)
			}
		}
	})
}

// layOutHeads gives every key head its share of d.panels.
func (d *Device) layOutHeads(op tensor.Attention) []keyHead {
	width, cols := op.HeadWidth(), d.kernels.PanelCols
	sizes := func(count int) (keys, values int) {
		return kernel.RoundUp(count, cols) * width, count * kernel.RoundUp(width, cols)
	}
	total := 0
	for _, sequence := range op.Sequences {
		keys, values := sizes(sequence.KeyCount())
		total += op.KVHeads * (keys + values)
	}
	d.panels = memory.Grow(d.panels, total)

	heads, free := make([]keyHead, 0, len(op.Sequences)*op.KVHeads), d.panels
	for _, sequence := range op.Sequences {
		count := sequence.KeyCount()
		keys, values := sizes(count)
		for head := range op.KVHeads {
			heads = append(heads, keyHead{sequence, head, count, free[:keys], free[keys:][:values]})
			free = free[keys+values:]
		}
	}
	return heads
}

func (d *Device) packHead(op *tensor.Attention, h *keyHead) {
	width, cols := op.HeadWidth(), d.kernels.PanelCols
	scale := float32(1 / math.Sqrt(float64(width)))
	// Padding is computed and thrown away, but stale denormal numbers in it would be slow.
	clear(h.keys[len(h.keys)-width*cols:])
	index := 0
	for _, keys := range h.sequence.Keys {
		for row := keys.Start; row < keys.End; row++ {
			column := h.keys[index/cols*width*cols+index%cols:]
			for i, value := range memory.Row(op.K, row)[h.head*width:][:width] {
				column[i*cols] = value * scale
			}
			value := memory.Row(op.V, row)[h.head*width:][:width]
			for col := 0; col < width; col += cols {
				panelRow := h.values[col*h.count+index*cols:][:cols]
				clear(panelRow[copy(panelRow, value[col:]):])
			}
			index++
		}
	}
}

// attend computes one head for a tile of queries, counted from the start of their sequence.
func (d *Device) attend(w *workspace, op *tensor.Attention, h *keyHead, head, first int) {
	width, cols, queries := op.HeadWidth(), d.kernels.PanelCols, h.sequence.Queries
	rows, firstRow := min(kernel.TileRows, queries.Len()-first), queries.Start+first
	visible := func(i int) int {
		if op.Causal {
			return h.count - queries.Len() + first + i + 1
		}
		return h.count
	}
	most := visible(rows - 1)
	stride := kernel.RoundUp(most, cols) + 16 // the odd cache line keeps rows out of each other's sets

	w.row, w.scores = memory.Grow(w.row, kernel.TileRows*width), memory.Grow(w.scores, kernel.TileRows*stride)
	clear(w.row[rows*width:])
	for i := range rows {
		copy(w.row[i*width:][:width], memory.Row(op.Q, firstRow+i)[head*width:])
	}
	for key := 0; key < most; key += cols {
		d.kernels.ProductFloat(w.scores[key:], stride, w.row, width, h.keys[key*width:], width)
	}

	var shares [kernel.TileRows]float32
	for i := range rows {
		scores := w.scores[i*stride:][:stride]
		shares[i] = 1 / d.softmaxNumerators(scores, visible(i))
		clear(scores[visible(i):most])
		if !op.Probabilities.IsZero() {
			out := memory.Row(op.Probabilities, (firstRow+i)*op.Heads+head)
			clear(out)
			d.kernels.AddScaled(out[:most], out, scores, shares[i])
		}
	}

	w.tile = memory.Grow(w.tile, kernel.TileRows*cols)
	for col := 0; col < width; col += cols {
		d.kernels.ProductFloat(w.tile, cols, w.scores, stride, h.values[col*h.count:], most)
		for i := range rows {
			out := memory.Row(op.Out, firstRow+i)[head*width+col:][:min(cols, width-col)]
			clear(out)
			d.kernels.AddScaled(out, out, w.tile[i*cols:], shares[i])
		}
	}
}

// softmaxNumerators exponentiates scores[:count] and returns their sum. It pads them to whole
// vectors first, as the scalar tail would cost more than all the rest.
func (d *Device) softmaxNumerators(scores []float32, count int) float32 {
	padded := scores[:kernel.RoundUp(count, 16)]
	for i := count; i < len(padded); i++ {
		padded[i] = -math.MaxFloat32
	}
	sum, _ := d.kernels.Exponentiate(padded, d.kernels.Highest(padded))
	return sum
}
