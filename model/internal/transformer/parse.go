package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// tokenList is written as one id, or as a list.
type tokenList []int32

func (l *tokenList) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && data[0] != 'n' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]int32)(l))
}

type ropeOptions struct {
	Type    string  `json:"rope_type"`
	OldType string  `json:"type"`
	Base    float64 `json:"rope_theta"`
	// Llama 3 divides by Factor the frequencies that turn fewer than LowTurns times in its first context, and leaves
	// alone those that turn over HighTurns times.
	Factor       float64 `json:"factor"`
	LowTurns     float64 `json:"low_freq_factor"`
	HighTurns    float64 `json:"high_freq_factor"`
	FirstContext float64 `json:"original_max_position_embeddings"`
}

// ParseConfig reads a config.json. It refuses any option that the forward pass would ignore.
func ParseConfig(data []byte) (Config, error) {
	file := struct {
		Config
		Architecture  string      `json:"model_type"`
		Activation    string      `json:"hidden_act"`
		AttentionBias bool        `json:"attention_bias"`
		MLPBias       bool        `json:"mlp_bias"`
		Slides        bool        `json:"use_sliding_window"`
		RopeScaling   ropeOptions `json:"rope_scaling"`
		Rope          ropeOptions `json:"rope_parameters"`
		Quantization  *struct {
			Method string `json:"quant_method"`
		} `json:"quantization_config"`
	}{Config: Config{Context: 2048, Epsilon: 1e-6, RopeBase: 10000, BeginToken: 1}, Activation: "silu"}
	if err := json.Unmarshal(data, &file); err != nil {
		return Config{}, err
	}
	rope := cmp.Or(file.RopeScaling, file.Rope)
	scaling := cmp.Or(rope.Type, rope.OldType, "default")
	switch err := CheckArchitecture(file.Architecture); {
	case err != nil:
		return Config{}, err
	case file.Activation != "silu":
		return Config{}, fmt.Errorf("the activation %q is not supported", file.Activation)
	case file.MLPBias || file.Slides:
		return Config{}, errors.New("mlp_bias and use_sliding_window are not supported")
	case file.Quantization != nil:
		return Config{}, fmt.Errorf(
			"weights quantised by %q are not supported: a GGUF file is",
			file.Quantization.Method,
		)
	case scaling != "default" && scaling != "llama3":
		return Config{}, fmt.Errorf("the rope scaling %q is not supported", scaling)
	}
	c := file.Config
	c.RopeBase = cmp.Or(file.Rope.Base, c.RopeBase)
	c.InputBias = file.AttentionBias ||
		file.Architecture == "qwen2"
	c.OutputBias = file.AttentionBias &&
		file.Architecture != "qwen2"
	c.HeadNorm = file.Architecture == "qwen3"
	if err := c.Complete(); err != nil || scaling == "default" {
		return c, err
	}
	for _, frequency := range c.frequencies() {
		turns := rope.FirstContext * float64(frequency) / (2 * math.Pi)
		kept := min(max((turns-rope.LowTurns)/(rope.HighTurns-rope.LowTurns), 0), 1)
		c.RopeDivisors = append(c.RopeDivisors, float32(1/(kept+(1-kept)/rope.Factor)))
	}
	return c, c.Complete()
}
