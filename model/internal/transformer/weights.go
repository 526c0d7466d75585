package transformer

import (
	"context"
	"fmt"

	"bugmap/model/tensor"
)

// Source gives a matrix by its Hugging Face name, and fails unless it has the given shape. Loading
// is done with one matrix before it asks for the next, unless that one is for Lookup.
type Source func(name string, rows, cols int, use tensor.Use) (tensor.Weights, error)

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
	query                          tensor.Tensor // [Heads*HeadWidth, Width]
	key, value                     tensor.Tensor // [KVHeads*HeadWidth, Width]
	output                         tensor.Tensor // [Width, Heads*HeadWidth]
	gate, up                       tensor.Tensor // [Inner, Width]
	down                           tensor.Tensor // [Width, Inner]
}

// Load puts a model's weights on a device.
func Load(ctx context.Context, c Config, source Source, device tensor.Device) (*Transformer, error) {
	t := &Transformer{config: c, weights: arena{device: device}, frequencies: c.frequencies()}
	t.scratch.device = device
	constant := func(name string, rows, cols int, use tensor.Use) tensor.Tensor {
		return t.weights.make(func() (tensor.Tensor, error) {
			weights, err := source(name+".weight", rows, cols, use)
			if err != nil {
				return tensor.Tensor{}, err
			}
			if err := ctx.Err(); err != nil {
				return tensor.Tensor{}, err
			}
			return device.Load(weights)
		})
	}
	gain := func(name string) tensor.Tensor {
		row, values := t.weights.alloc(1, c.Width), make([]float32, c.Width)
		t.weights.try(func() error {
			weights, err := source(name+".weight", 1, c.Width, tensor.Product)
			if err != nil {
				return err
			}
			weights.DecodeRow(values, 0)
			return device.Write(row, values)
		})
		return row
	}

	if c.Tied {
		t.embedding = constant("model.embed_tokens", c.Vocabulary, c.Width, tensor.Lookup|tensor.Product)
		t.vocabulary = t.embedding
	} else {
		t.embedding = constant("model.embed_tokens", c.Vocabulary, c.Width, tensor.Lookup)
		t.vocabulary = constant("lm_head", c.Vocabulary, c.Width, tensor.Product)
	}
	queryWidth, keyWidth := c.Heads*c.HeadWidth, c.KVHeads*c.HeadWidth
	for i := range c.Layers {
		prefix := fmt.Sprintf("model.layers.%d.", i)
		t.layers = append(t.layers, layer{
			attentionGain:   gain(prefix + "input_layernorm"),
			query:           constant(prefix+"self_attn.q_proj", queryWidth, c.Width, tensor.Product),
			key:             constant(prefix+"self_attn.k_proj", keyWidth, c.Width, tensor.Product),
			value:           constant(prefix+"self_attn.v_proj", keyWidth, c.Width, tensor.Product),
			output:          constant(prefix+"self_attn.o_proj", c.Width, queryWidth, tensor.Product),
			feedForwardGain: gain(prefix + "post_attention_layernorm"),
			gate:            constant(prefix+"mlp.gate_proj", c.Inner, c.Width, tensor.Product),
			up:              constant(prefix+"mlp.up_proj", c.Inner, c.Width, tensor.Product),
			down:            constant(prefix+"mlp.down_proj", c.Width, c.Inner, tensor.Product),
		})
	}
	t.finalGain = gain("model.norm")

	if err := t.weights.err; err != nil {
		t.Free()
		return nil, err
	}
	return t, nil
}

// Free releases all that the model holds on its device.
func (t *Transformer) Free() {
	t.weights.free()
	t.scratch.free()
}
