package tape

import (
	"math"

	"bugmap/model/tensor"
)

// block is some rows and columns of a row-major matrix on the host.
type block struct {
	values            []float32
	stride            int
	rows              tensor.Range
	firstCol, breadth int
}

func (k block) row(i int) []float32 {
	return k.values[(k.rows.Start+i)*k.stride+k.firstCol:][:k.breadth]
}

func (k block) of(values []float32) block {
	k.values = values
	return k
}

func (k block) add(values []float32) {
	for i := range k.rows.Len() {
		addTo(k.row(i), values[i*k.breadth:])
	}
}

// uploadBlock lays the block's values out in the given shape, padded with zeros.
func (b *backward) uploadBlock(k block, rows, cols int) tensor.Tensor {
	values := b.floats.take(rows * cols)
	for i := range k.rows.Len() {
		copy(values[i*k.breadth:], k.row(i))
	}
	return b.upload(values, cols)
}

func (b *backward) attention(op tensor.Attention, dOut []float32) {
	b.temporaries.used = 0
	again := op
	again.Out = b.temporary(op.Out.Rows(), op.Out.Cols())
	again.Probabilities = b.temporary(op.Q.Rows()*op.Heads, probabilityCols(op))
	b.run(again)
	probabilities := b.values(again.Probabilities)
	stride := again.Probabilities.Cols()
	q := b.values(op.Q)
	k := b.values(op.K)
	v := b.values(op.V)
	dQ := b.gradientOf(op.Q)
	dK := b.gradientOf(op.K)
	dV := b.gradientOf(op.V)

	// The heads that share keys are one matrix, with a row for each query and head.
	width := op.HeadWidth()
	group := op.Heads / op.KVHeads
	scale := float32(1 / math.Sqrt(float64(width)))
	for _, sequence := range op.Sequences {
		for head := range op.KVHeads {
			b.temporaries.used = 0
			mark := b.floats
			queries := block{q, op.Q.Cols(), sequence.Queries, head * group * width, group * width}
			keys := block{k, op.K.Cols(), sequence.Keys[0], head * width, width}
			// Keys are padded to a few sizes, for the sake of the pool.
			rows, padded := sequence.Queries.Len()*group, (keys.rows.Len()+31)/32*32
			weights := b.floats.take(rows * padded)
			for row := range rows {
				copy(
					weights[row*padded:][:padded],
					probabilities[((sequence.Queries.Start+row/group)*op.Heads+head*group+row%group)*stride:],
				)
			}

			dMixed := b.uploadBlock(queries.of(dOut), rows, width)
			keys.of(dV).
				add(b.multiply(padded, width, tensor.MatMul{A: b.upload(weights, padded), TransposeA: true, B: dMixed}))
			dScores := b.multiply(
				rows,
				padded,
				tensor.MatMul{A: dMixed, B: b.uploadBlock(keys.of(v), padded, width), TransposeB: true},
			)
			for row := range rows {
				softmaxBack(dScores[row*padded:][:padded], weights[row*padded:])
			}
			onDevice := b.upload(dScores, padded)
			queries.of(dQ).
				add(b.multiply(rows, width, tensor.MatMul{A: onDevice, B: b.uploadBlock(keys, padded, width), Scale: scale}))
			queryBlock := b.uploadBlock(queries, rows, width)
			product := tensor.MatMul{A: onDevice, TransposeA: true, B: queryBlock, Scale: scale}
			keys.of(dK).add(b.multiply(padded, width, product))
			b.floats.rewind(mark)
		}
	}
}

// softmaxBack turns the gradient of weights into that of their scores.
func softmaxBack(gradient, weights []float32) {
	var mean float32
	for i, d := range gradient {
		mean += d * weights[i]
	}
	for i, d := range gradient {
		gradient[i] = weights[i] * (d - mean)
	}
}
