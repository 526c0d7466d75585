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
	// Prefixes, if set, has for each sequence the rows of an earlier one that it goes on from, and sees too.
	Prefixes []tensor.Range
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
	p := layOut(batch.Sequences, batch.Prefixes)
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
		ops = append(ops, t.attention(done, a, p)...)
		ops = append(ops, t.feedForward(done, a)...)
	}
	output := Output{Predictions: a.predictions.Slice(0, len(batch.Targets)), States: a.keptStates}
	asked, finish := t.finalStates(a, batch.PredictAt)
	ops = append(
		append(ops, finish...),
		tensor.LogProbs{Out: output.Predictions, Hidden: asked, Vocabulary: t.vocabulary, Targets: batch.Targets},
	)
	return output, t.weights.device.Run(ctx, ops)
}

// Layers lists the ops of some layers, on activations that have a shape and no memory.
func (t *Transformer) Layers(first, count int, rows []tensor.Range) (state tensor.Tensor, ops []tensor.Op) {
	p := layOut(rows, nil)
	a := newActivations(t.config, func(cols int) tensor.Tensor { return tensor.New(new(byte), len(p.positions), cols) })
	for i := first; i < first+count; i++ {
		ops = slices.Concat(ops, t.attention(i, a, p), t.feedForward(i, a))
	}
	return a.state, ops
}

// placement says where each token of a batch stands, and what it sees.
type placement struct {
	positions []int32
	sequences []tensor.Sequence
	// cache holds the sequences' keys. Without one, they are the batch's own.
	cache *Cache
}

func (p *placement) add(sequence tensor.Sequence) {
	p.sequences = append(p.sequences, sequence)
	for position, end := sequence.KeyCount()-sequence.Queries.Len(), sequence.KeyCount(); position < end; position++ {
		p.positions = append(p.positions, int32(position))
	}
}

func layOut(packed, prefixes []tensor.Range) (p placement) {
	for i, rows := range packed {
		keys := []tensor.Range{rows}
		if prefixes != nil && prefixes[i].Len() > 0 {
			keys = []tensor.Range{prefixes[i], rows}
		}
		p.add(tensor.Sequence{Queries: rows, Keys: keys})
	}
	return p
}

func (t *Transformer) attention(index int, a activations, p placement) []tensor.Op {
	c, l := t.config, t.layers[index]
	ops := []tensor.Op{
		tensor.RMSNorm{Out: a.normed, In: a.state, Gain: l.attentionGain, Epsilon: c.Epsilon},
		project(a.query, a.normed, l.query),
		project(a.key, a.normed, l.key),
		project(a.value, a.normed, l.value),
		tensor.Discard{X: a.normed},
	}
	if c.HeadNorm {
		ops = append(ops,
			tensor.RMSNorm{Out: a.query, In: a.query, Gain: l.queryGain, Epsilon: c.Epsilon},
			tensor.RMSNorm{Out: a.key, In: a.key, Gain: l.keyGain, Epsilon: c.Epsilon})
	}
	ops = append(ops,
		tensor.RoPE{X: a.query, Positions: p.positions, Frequencies: t.frequencies},
		tensor.RoPE{X: a.key, Positions: p.positions, Frequencies: t.frequencies})
	keys, values := a.key, a.value
	if p.cache != nil {
		ops = append(ops, p.cache.keep(index, a, p.sequences)...)
		keys = p.cache.keys[index]
		values = p.cache.values[index]
	}
	return append(
		ops,
		tensor.Attention{
			Out:       a.mixed,
			Q:         a.query,
			K:         keys,
			V:         values,
			Heads:     c.Heads,
			KVHeads:   c.KVHeads,
			Sequences: p.sequences,
			Causal:    true,
		},
		addProjection(a.state, a.mixed, l.output),
		tensor.Discard{X: a.mixed},
	)
}

func (t *Transformer) feedForward(index int, a activations) []tensor.Op {
	l := t.layers[index]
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

// finalStates lists the ops that make some rows ready for the vocabulary.
func (t *Transformer) finalStates(a activations, rows []int32) (states tensor.Tensor, ops []tensor.Op) {
	states = a.normed.Slice(0, len(rows))
	return states, []tensor.Op{
		tensor.Gather{Out: states, Table: a.state, Rows: rows},
		tensor.RMSNorm{Out: states, In: states, Gain: t.finalGain, Epsilon: t.config.Epsilon},
	}
}

func project(out, in tensor.Tensor, l linear) tensor.Op {
	return tensor.MatMul{Out: out, A: in, B: l.weights, Bias: l.bias, TransposeB: true}
}

func addProjection(out, in tensor.Tensor, l linear) tensor.Op {
	return tensor.MatMul{Out: out, A: in, B: l.weights, Bias: l.bias, TransposeB: true, Accumulate: true}
}
