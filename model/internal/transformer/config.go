// Package transformer is the forward pass of Llama, Qwen2 and Qwen3, written once against the tensor ops.
// It imports tensor.
package transformer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Config is the shape of a model, under the names of config.json.
type Config struct {
	Vocabulary int     `json:"vocab_size"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	KVHeads    int     `json:"num_key_value_heads"`
	HeadWidth  int     `json:"head_dim"`
	Context    int     `json:"max_position_embeddings"`
	Epsilon    float32 `json:"rms_norm_eps"`
	RopeBase   float64 `json:"rope_theta"`
	// RopeDivisors, if there are any, slow each frequency of the rope.
	RopeDivisors []float32 `json:"-"`
	// Tied means that the embedding table also makes the logits.
	Tied bool `json:"tie_word_embeddings"`
	// InputBias is on queries, keys and values, and OutputBias on attention's output.
	InputBias, OutputBias bool `json:"-"`
	// HeadNorm normalises each head of queries and keys.
	HeadNorm bool `json:"-"`
	// BeginToken is the id that the model expects first, and EndTokens are those that it ends a text with.
	BeginToken int32     `json:"bos_token_id"`
	EndTokens  tokenList `json:"eos_token_id"`
}

// CheckArchitecture refuses a kind of model that the forward pass is not.
func CheckArchitecture(name string) error {
	if known := []string{"llama", "qwen2", "qwen3"}; !slices.Contains(known, name) {
		return fmt.Errorf("the architecture %.40q is not supported, only %s", name, strings.Join(known, ", "))
	}
	return nil
}

// Complete fills in the sizes that follow from others. It caps each well above any model that fits a workstation,
// before anything is allocated.
func (c *Config) Complete() error {
	c.KVHeads = cmp.Or(c.KVHeads, c.Heads)
	c.HeadWidth = cmp.Or(c.HeadWidth, c.Width/max(c.Heads, 1))
	for _, size := range []struct {
		name               string
		value, least, most int
	}{
		{"vocab_size", c.Vocabulary, 1, 1 << 20},
		{"hidden_size", c.Width, 1, 1 << 15},
		{"intermediate_size", c.Inner, 1, 1 << 17},
		{"num_hidden_layers", c.Layers, 1, 512},
		{"num_attention_heads", c.Heads, 1, 512},
		{"num_key_value_heads", c.KVHeads, 1, c.Heads},
		{"head_dim", c.HeadWidth, 2, 256},
		{"max_position_embeddings", c.Context, 64, 1 << 24},
		{"bos_token_id", int(c.BeginToken), 0, c.Vocabulary - 1},
	} {
		if size.value < size.least || size.value > size.most {
			return fmt.Errorf("%s is %d, and must be from %d to %d", size.name, size.value, size.least, size.most)
		}
	}
	if c.Heads%c.KVHeads != 0 || c.HeadWidth%2 != 0 {
		return errors.New("heads must be of even width, and share key heads equally")
	}
	if !(c.Epsilon > 0 && c.RopeBase > 0) ||
		slices.ContainsFunc(c.RopeDivisors, func(divisor float32) bool { return !(divisor > 0) }) {
		return errors.New("rms_norm_eps, rope_theta and the rope's scaling must be positive")
	}
	return nil
}

// frequencies are in radians per position, for each pair of values in a head.
func (c Config) frequencies() []float32 {
	frequencies := make([]float32, c.HeadWidth/2)
	for i := range frequencies {
		frequencies[i] = float32(math.Pow(c.RopeBase, -2*float64(i)/float64(c.HeadWidth)))
	}
	for i, divisor := range c.RopeDivisors {
		frequencies[i] /= divisor
	}
	return frequencies
}

// LayerWeights is how many weights a token is multiplied by in all the layers together.
func (c Config) LayerWeights() int {
	return c.Layers * c.Width * (2*(c.Heads+c.KVHeads)*c.HeadWidth + 3*c.Inner)
}
