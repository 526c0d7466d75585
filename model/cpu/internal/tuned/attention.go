package tuned

import (
	"math"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// queryRun is how many queries a thread claims at once.
const queryRun = 4 * kernel.TileRows

// keyHead is one head of the keys and values of one sequence, which has count keys.
type keyHead struct {
	sequence    tensor.Sequence
	head, count int
}

// row gives the row of the key with an index.
func (h *keyHead) row(index int) int {
	ranges := h.sequence.Keys
	for index >= ranges[0].Len() {
		index -= ranges[0].Len()
		ranges = ranges[1:]
	}
	return ranges[0].Start + index
}

// visible is how many keys a query sees. Queries are counted from the start of their sequence.
func (h *keyHead) visible(op *tensor.Attention, query int) int {
	if op.Causal {
		return h.count - h.sequence.Queries.Len() + query + 1
	}
	return h.count
}

func (d *Device) attention(op tensor.Attention) {
	decoding, rest := splitByDecoding(&op)
	if len(decoding) > 0 {
		d.attendInPlace(&op, decoding)
	}
	var keyHeads []keyHead
	for _, sequence := range rest {
		for head := range op.KVHeads {
			keyHeads = append(keyHeads, keyHead{sequence, head, sequence.KeyCount()})
		}
	}
	if d.attendsInWords(&op) {
		heads := d.layOutWordHeads(keyHeads, op.HeadWidth())
		d.packWordHeads(&op, heads)
		d.eachTile(
			&op,
			keyHeads,
			func(w *workspace, i, head, first int) { d.attendInWords(w, &op, &heads[i], head, first) },
		)
		return
	}
	heads := d.layOutFloatHeads(keyHeads, op.HeadWidth())
	d.team.each(len(heads), func(_ *workspace, i int) { d.packFloatHead(&op, &heads[i]) })
	d.eachTile(
		&op,
		keyHeads,
		func(w *workspace, i, head, first int) { d.attendInFloats(w, &op, &heads[i], head, first) },
	)
}

// eachTile runs attend for every tile of queries, and every head of those. It passes the index of their key head.
func (d *Device) eachTile(op *tensor.Attention, keyHeads []keyHead, attend func(w *workspace, index, head, first int)) {
	type run struct{ index, first int }
	var runs []run
	// Runs are in the order of their rows, as the items of other steps are.
	for start := 0; start < len(keyHeads); start += op.KVHeads {
		for first := 0; first < keyHeads[start].sequence.Queries.Len(); first += queryRun {
			for head := range op.KVHeads {
				runs = append(runs, run{start + head, first})
			}
		}
	}
	group := op.Heads / op.KVHeads
	d.team.each(len(runs), func(w *workspace, item int) {
		r := runs[item]
		h := &keyHeads[r.index]
		for first := r.first; first < min(r.first+queryRun, h.sequence.Queries.Len()); first += kernel.TileRows {
			for head := h.head * group; head < (h.head+1)*group; head++ {
				attend(w, r.index, head, first)
			}
		}
	})
}

// columns is one head's part of each row of a tensor.
type columns struct {
	values        []float32
	stride, width int
}

func headColumns(t tensor.Tensor, head, width int) columns {
	return columns{memory.Values(t)[head*width:], t.Cols(), width}
}

func (c columns) from(row int) []float32 { return c.values[row*c.stride:] }

func (c columns) at(row int) []float32 { return c.from(row)[:c.width] }

// take removes so many values from the start of a buffer, and returns them.
func take[T any](free *[]T, length int) []T {
	taken := (*free)[:length]
	*free = (*free)[length:]
	return taken
}

// scoreStride has room for whole panels of keys. The odd cache line keeps rows out of each other's sets.
func scoreStride(keys, cols int) int { return kernel.RoundUp(keys, cols) + 16 }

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
