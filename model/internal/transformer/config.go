// Package transformer is the Llama forward pass, written once against the tensor ops.
// It imports tensor.
package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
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
	// Tied means that the embedding table also makes the logits.
	Tied bool `json:"tie_word_embeddings"`
	// BeginToken is the id that the model expects first.
	BeginToken int32 `json:"bos_token_id"`
}

type ropeOptions struct {
	Type    string  `json:"rope_type"`
	OldType string  `json:"type"`
	Base    float64 `json:"rope_theta"`
}

// ParseConfig reads a config.json. It refuses any option that the forward pass would ignore.
func ParseConfig(data []byte) (Config, error) {
	file := struct {
		Config
		Architecture  string      `json:"model_type"`
		Activation    string      `json:"hidden_act"`
		AttentionBias bool        `json:"attention_bias"`
		MLPBias       bool        `json:"mlp_bias"`
		RopeScaling   ropeOptions `json:"rope_scaling"`
		Rope          ropeOptions `json:"rope_parameters"`
	}{Config: Config{Context: 2048, Epsilon: 1e-6, RopeBase: 10000, BeginToken: 1}, Activation: "silu"}
	if err := json.Unmarshal(data, &file); err != nil {
		return Config{}, err
	}
	scaling := cmp.Or(file.RopeScaling.Type, file.RopeScaling.OldType, file.Rope.Type, "default")
	switch {
	case file.Architecture != "llama":
		return Config{}, fmt.Errorf("the architecture %q is not supported, only \"llama\"", file.Architecture)
	case file.Activation != "silu":
		return Config{}, fmt.Errorf("the activation %q is not supported", file.Activation)
	case file.AttentionBias || file.MLPBias:
		return Config{}, errors.New("projections with a bias are not supported")
	case scaling != "default":
		return Config{}, fmt.Errorf("the rope scaling %q is not supported", scaling)
	}
	c := file.Config
	c.RopeBase = cmp.Or(file.Rope.Base, c.RopeBase)
	c.KVHeads = cmp.Or(c.KVHeads, c.Heads)
	c.HeadWidth = cmp.Or(c.HeadWidth, c.Width/max(c.Heads, 1))
	return c, c.check()
}

// check caps every size well above any model that fits a workstation, before anything is allocated.
func (c Config) check() error {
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
	if c.Epsilon <= 0 || c.RopeBase <= 0 {
		return errors.New("rms_norm_eps and rope_theta must be positive")
	}
	return nil
}

// frequencies are in radians per position, for each pair of values in a head.
func (c Config) frequencies() []float32 {
	frequencies := make([]float32, c.HeadWidth/2)
	for i := range frequencies {
		frequencies[i] = float32(math.Pow(c.RopeBase, -2*float64(i)/float64(c.HeadWidth)))
	}
	return frequencies
}

// LayerWeights is how many weights a token is multiplied by in all the layers together.
func (c Config) LayerWeights() int {
	return c.Layers * c.Width * (2*(c.Heads+c.KVHeads)*c.HeadWidth + 3*c.Inner)
}
