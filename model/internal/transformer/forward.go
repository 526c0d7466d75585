package transformer

import (
	"context"
	"slices"

	"bugmap/model/tensor"
)

// Batch is sequences packed one after another, with no padding. Each sees only itself.
type Batch struct {
	Tokens    []int32
	Sequences []tensor.Range
	// The state at row PredictAt[i] is asked about the token Targets[i].
	PredictAt, Targets []int32
	// StatesAfter lists the depths to return states at: 0 is the embedding, Layers the last layer.
	StatesAfter []int
}

// Output is on the device, and valid until the next pass.
type Output struct {
	Predictions tensor.Tensor   // [len(Targets), LogProbsWidth]
	States      []tensor.Tensor // [len(Tokens), Width] for each of StatesAfter
}

// Forward runs a batch that is not empty, as far as the last layer that it needs.
func (t *Transformer) Forward(ctx context.Context, batch Batch) (Output, error) {
	a, err := t.scratch.reserve(t.config, len(batch.Tokens), len(batch.StatesAfter))
	if err != nil {
		return Output{}, err
	}
	positions, sequences := layOut(batch.Sequences)
	depth := t.config.Layers
	if len(batch.Targets) == 0 {
		depth = slices.Max(append([]int{0}, batch.StatesAfter...))
	}

	ops := []tensor.Op{tensor.Gather{Out: a.state, Table: t.embedding, Rows: batch.Tokens}}
	for done := 0; ; done++ {
		for i, after := range batch.StatesAfter {
			if after == done {
				ops = append(ops, tensor.CopyRows{Out: a.keptStates[i], In: a.state})
			}
		}
		if done == depth {
			break
		}
		ops = append(ops, t.attention(t.layers[done], a, positions, sequences)...)
		ops = append(ops, t.feedForward(t.layers[done], a)...)
	}
	output := Output{Predictions: a.predictions.Slice(0, len(batch.Targets)), States: a.keptStates}
	asked := a.normed.Slice(0, len(batch.Targets))
	ops = append(ops,
		tensor.Gather{Out: asked, Table: a.state, Rows: batch.PredictAt},
		tensor.RMSNorm{Out: asked, In: asked, Gain: t.finalGain, Epsilon: t.config.Epsilon},
		tensor.LogProbs{Out: output.Predictions, Hidden: asked, Vocabulary: t.vocabulary, Targets: batch.Targets},
	)
	return output, t.weights.device.Run(ctx, ops)
}

// Layers lists the ops of some layers, on activations that have a shape and no memory.
func (t *Transformer) Layers(first, count int, rows []tensor.Range) (state tensor.Tensor, ops []tensor.Op) {
	positions, sequences := layOut(rows)
	a := newActivations(t.config, func(cols int) tensor.Tensor { return tensor.New(new(byte), len(positions), cols) })
	for _, l := range t.layers[first:][:count] {
		ops = slices.Concat(ops, t.attention(l, a, positions, sequences), t.feedForward(l, a))
	}
	return a.state, ops
}

func layOut(packed []tensor.Range) (positions []int32, sequences []tensor.Sequence) {
	for _, rows := range packed {
		sequences = append(sequences, tensor.Sequence{Queries: rows, Keys: []tensor.Range{rows}})
		for position := range int32(rows.Len()) {
			positions = append(positions, position)
		}
	}
	return positions, sequences
}

func (t *Transformer) attention(l layer, a activations, positions []int32, sequences []tensor.Sequence) []tensor.Op {
	return []tensor.Op{
		tensor.RMSNorm{Out: a.normed, In: a.state, Gain: l.attentionGain, Epsilon: t.config.Epsilon},
		project(a.query, a.normed, l.query),
		project(a.key, a.normed, l.key),
		project(a.value, a.normed, l.value),
		tensor.Discard{X: a.normed},
		tensor.RoPE{X: a.query, Positions: positions, Frequencies: t.frequencies},
		tensor.RoPE{X: a.key, Positions: positions, Frequencies: t.frequencies},
		tensor.Attention{
			Out: a.mixed, Q: a.query, K: a.key, V: a.value,
			Heads: t.config.Heads, KVHeads: t.config.KVHeads, Sequences: sequences, Causal: true,
		},
		addProjection(a.state, a.mixed, l.output),
		tensor.Discard{X: a.mixed},
	}
}

func (t *Transformer) feedForward(l layer, a activations) []tensor.Op {
	return []tensor.Op{
		tensor.RMSNorm{Out: a.normed, In: a.state, Gain: l.feedForwardGain, Epsilon: t.config.Epsilon},
		project(a.gate, a.normed, l.gate),
		project(a.up, a.normed, l.up),
		tensor.SwiGLU{Out: a.gate, Gate: a.gate, Up: a.up},
		tensor.Discard{X: a.normed},
		tensor.Discard{X: a.up},
		addProjection(a.state, a.gate, l.down),
		tensor.Discard{X: a.gate},
	}
}

func project(out, in, weights tensor.Tensor) tensor.Op {
	return tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true}
}

func addProjection(out, in, weights tensor.Tensor) tensor.Op {
	return tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true, Accumulate: true}
}
