package transformer

import (
	"context"
	"fmt"

	"bugmap/model/tensor"
)

// Matrix is one tensor of a model, under its Hugging Face name. A gain or a bias is a single row.
type Matrix struct {
	Name       string
	Rows, Cols int
	Use        tensor.Use
	// home is where it goes once it is loaded.
	home     *tensor.Tensor
	isVector bool
}

// Source gives a matrix, and fails unless it has the right shape. Loading is done with one matrix before it asks for
// the next, unless that one is for Lookup.
type Source func(Matrix) (tensor.Weights, error)

// Transformer is a model on a device.
type Transformer struct {
	config      Config
	weights     arena
	frequencies []float32

	embedding, vocabulary tensor.Tensor // [Vocabulary, Width]
	layers                []layer
	finalGain             tensor.Tensor // [1, Width]

	scratch scratch
}

type layer struct {
	attentionGain, feedForwardGain tensor.Tensor // [1, Width]
	queryGain, keyGain             tensor.Tensor // [1, HeadWidth], with HeadNorm
	query, key, value, output      linear
	gate, up, down                 linear
}

// linear has a row of weights for each of its outputs, and perhaps a bias.
type linear struct{ weights, bias tensor.Tensor }

// Matrices lists all that a model of this shape is made of.
func (c Config) Matrices() []Matrix { return newTransformer(c).matrices() }

func newTransformer(c Config) *Transformer {
	return &Transformer{config: c, frequencies: c.frequencies(), layers: make([]layer, c.Layers)}
}

func (t *Transformer) matrices() (all []Matrix) {
	c := t.config
	vector := func(home *tensor.Tensor, name string, cols int) {
		all = append(all, Matrix{name, 1, cols, tensor.Product, home, true})
	}
	product := func(l *linear, name string, outputs, inputs int, biased bool) {
		all = append(all, Matrix{name + ".weight", outputs, inputs, tensor.Product, &l.weights, false})
		if biased {
			vector(&l.bias, name+".bias", outputs)
		}
	}
	all = []Matrix{{"model.embed_tokens.weight", c.Vocabulary, c.Width, tensor.Lookup, &t.embedding, false}}
	if c.Tied {
		all[0].Use |= tensor.Product
	} else {
		all = append(all, Matrix{"lm_head.weight", c.Vocabulary, c.Width, tensor.Product, &t.vocabulary, false})
	}
	queryWidth, keyWidth := c.Heads*c.HeadWidth, c.KVHeads*c.HeadWidth
	for i := range t.layers {
		l, prefix := &t.layers[i], fmt.Sprintf("model.layers.%d.", i)
		vector(&l.attentionGain, prefix+"input_layernorm.weight", c.Width)
		product(&l.query, prefix+"self_attn.q_proj", queryWidth, c.Width, c.InputBias)
		product(&l.key, prefix+"self_attn.k_proj", keyWidth, c.Width, c.InputBias)
		product(&l.value, prefix+"self_attn.v_proj", keyWidth, c.Width, c.InputBias)
		product(&l.output, prefix+"self_attn.o_proj", c.Width, queryWidth, c.OutputBias)
		if c.HeadNorm {
			vector(&l.queryGain, prefix+"self_attn.q_norm.weight", c.HeadWidth)
			vector(&l.keyGain, prefix+"self_attn.k_norm.weight", c.HeadWidth)
		}
		vector(&l.feedForwardGain, prefix+"post_attention_layernorm.weight", c.Width)
		product(&l.gate, prefix+"mlp.gate_proj", c.Inner, c.Width, false)
		product(&l.up, prefix+"mlp.up_proj", c.Inner, c.Width, false)
		product(&l.down, prefix+"mlp.down_proj", c.Width, c.Inner, false)
	}
	vector(&t.finalGain, "model.norm.weight", c.Width)
	return all
}

// Load puts a model's weights on a device.
func Load(ctx context.Context, c Config, source Source, device tensor.Device) (*Transformer, error) {
	t := newTransformer(c)
	t.weights.device, t.scratch.device = device, device
	for _, matrix := range t.matrices() {
		var weights tensor.Weights
		t.weights.try(ctx.Err)
		t.weights.try(func() (err error) {
			weights, err = source(matrix)
			return err
		})
		if !matrix.isVector {
			*matrix.home = t.weights.make(func() (tensor.Tensor, error) { return device.Load(weights) })
			continue
		}
		*matrix.home = t.weights.alloc(1, matrix.Cols)
		t.weights.try(func() error {
			values := make([]float32, matrix.Cols)
			weights.DecodeRow(values, 0)
			return device.Write(*matrix.home, values)
		})
	}
	if err := t.weights.err; err != nil {
		t.Free()
		return nil, err
	}
	if c.Tied {
		t.vocabulary = t.embedding
	}
	return t, nil
}

// Free releases all that the model holds on its device.
func (t *Transformer) Free() {
	t.weights.free()
	t.scratch.free()
}
