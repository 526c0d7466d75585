package tuned

import (
	"math"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

const (
	// decodingQueries is the most queries for which packing a sequence's keys costs more than it saves.
	decodingQueries = 16
	// keyRun is how many keys every query reads before any moves on, so that shared keys leave memory once.
	keyRun = 32
)

// splitByDecoding separates the sequences that add a few tokens to those before them from the rest.
func splitByDecoding(op *tensor.Attention) (decoding, rest []tensor.Sequence) {
	for _, s := range op.Sequences {
		if op.Causal && op.Probabilities.IsZero() && s.Queries.Len() <= decodingQueries &&
			s.KeyCount() > s.Queries.Len() {
			decoding = append(decoding, s)
		} else {
			rest = append(rest, s)
		}
	}
	return decoding, rest
}

// decodingQuery is a query of a sequence that is decoding.
type decodingQuery struct {
	row     int
	keys    []tensor.Range
	visible int
	// scoresAt is where its scores start, among those of one head.
	scoresAt int
}

// attendInPlace reads keys and values where they lie. Each thread takes neighbouring heads, and so reads long runs.
func (d *Device) attendInPlace(op *tensor.Attention, sequences []tensor.Sequence) {
	var queries []decodingQuery
	stride := 0
	for _, s := range sequences {
		for row := s.Queries.Start; row < s.Queries.End; row++ {
			q := decodingQuery{
				row:      row,
				keys:     s.Keys,
				visible:  s.KeyCount() - (s.Queries.End - 1 - row),
				scoresAt: stride,
			}
			queries, stride = append(queries, q), stride+kernel.RoundUp(q.visible, 16)
		}
	}
	parts := min(d.team.size(), op.Heads)
	d.team.each(parts, func(w *workspace, part int) {
		d.attendHeads(
			w,
			op,
			queries,
			stride,
			tensor.Range{Start: part * op.Heads / parts, End: (part + 1) * op.Heads / parts},
		)
	})
}

func (d *Device) attendHeads(
	w *workspace,
	op *tensor.Attention,
	queries []decodingQuery,
	stride int,
	heads tensor.Range,
) {
	width, group, rowStride := op.HeadWidth(), op.Heads/op.KVHeads, op.K.Cols()
	w.scores = memory.Grow(w.scores, heads.Len()*stride)
	scoresOf := func(q *decodingQuery, head int) []float32 { return w.scores[(head-heads.Start)*stride+q.scoresAt:] }
	inputs := memory.Values(op.Q)
	keys := memory.Values(op.K)
	values := memory.Values(op.V)
	outputs := memory.Values(op.Out)
	headOf := func(rows []float32, q *decodingQuery, head int) []float32 {
		return rows[(q.row*op.Heads+head)*width:][:width]
	}

	scale := float32(1 / math.Sqrt(float64(width)))
	eachKeyRun(queries, func(q *decodingQuery, index, row, count int) {
		for head := heads.Start; head < heads.End; head++ {
			d.kernels.Dots(
				scoresOf(q, head)[index:][:count],
				headOf(inputs, q, head),
				keys[row*rowStride+head/group*width:],
				rowStride,
				scale,
			)
		}
	})
	shares := make([]float32, 0, len(queries)*heads.Len())
	for i := range queries {
		for q, head := &queries[i], heads.Start; head < heads.End; head++ {
			shares = append(shares, 1/d.softmaxNumerators(scoresOf(q, head), q.visible))
			clear(headOf(outputs, q, head))
		}
	}
	eachKeyRun(queries, func(q *decodingQuery, index, row, count int) {
		for head := heads.Start; head < heads.End; head++ {
			d.kernels.AddRows(
				headOf(outputs, q, head),
				scoresOf(q, head)[index:][:count],
				values[row*rowStride+head/group*width:],
				rowStride,
			)
		}
	})
	for i, share := range shares {
		mixed := headOf(outputs, &queries[i/heads.Len()], heads.Start+i%heads.Len())
		for j := range mixed {
			mixed[j] *= share
		}
	}
}

// eachKeyRun visits every query's visible keys in order, as runs of count rows. Index counts the keys before a run.
func eachKeyRun(queries []decodingQuery, visit func(q *decodingQuery, index, row, count int)) {
	type progress struct{ keys, offset, index int }
	reached := make([]progress, len(queries))
	for more := true; more; {
		more = false
		for i := range queries {
			q, at := &queries[i], &reached[i]
			if at.index == q.visible {
				continue
			}
			for at.offset == q.keys[at.keys].Len() {
				at.keys, at.offset = at.keys+1, 0
			}
			count := min(keyRun, q.keys[at.keys].Len()-at.offset, q.visible-at.index)
			visit(q, at.index, q.keys[at.keys].Start+at.offset, count)
			at.offset, at.index, more = at.offset+count, at.index+count, true
		}
	}
}
