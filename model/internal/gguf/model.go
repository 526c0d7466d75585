package gguf

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bugmap/model/internal/tokenizer"
	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

// ropeFactors holds Llama 3's rope scaling.
const ropeFactors = "rope_freqs.weight"

// ownNames turns Hugging Face's names of tensors into GGUF's.
var ownNames = strings.NewReplacer(
	"model.embed_tokens",
	"token_embd",
	"model.norm",
	"output_norm",
	"lm_head",
	"output",
	"model.layers",
	"blk",
	"input_layernorm",
	"attn_norm",
	"post_attention_layernorm",
	"ffn_norm",
	"self_attn.q_proj",
	"attn_q",
	"self_attn.k_proj",
	"attn_k",
	"self_attn.v_proj",
	"attn_v",
	"self_attn.o_proj",
	"attn_output",
	"self_attn.q_norm",
	"attn_q_norm",
	"self_attn.k_norm",
	"attn_k_norm",
	"mlp.gate_proj",
	"ffn_gate",
	"mlp.up_proj",
	"ffn_up",
	"mlp.down_proj",
	"ffn_down",
)

func (f *File) architecture() string { return f.text("general.architecture") }

func (f *File) has(name string) bool { return f.matrices[name].Data != nil }

func (f *File) checkKind() error {
	if f.whole("split.count") > 1 {
		return errors.New("it is one part of a split file: join them with llama-gguf-split --merge")
	}
	if f.whole(f.architecture()+".expert_count") > 0 {
		return fmt.Errorf("it is %q with a mixture of experts, which is not supported", f.architecture())
	}
	return transformer.CheckArchitecture(f.architecture())
}

// Config gives the model's shape, once it has found every tensor to fit that, and none left over.
func (f *File) Config() (transformer.Config, error) {
	own := f.architecture() + "."
	c := transformer.Config{
		Vocabulary: f.matrices["token_embd.weight"].Rows,
		Width:      f.whole(own + "embedding_length"),
		Inner:      f.whole(own + "feed_forward_length"),
		Layers:     f.whole(own + "block_count"),
		Heads:      f.whole(own + "attention.head_count"),
		KVHeads:    f.whole(own + "attention.head_count_kv"),
		HeadWidth:  f.whole(own + "attention.key_length"),
		Context:    f.whole(own + "context_length"),
		Epsilon:    float32(f.number(own + "attention.layer_norm_rms_epsilon")),
		RopeBase:   cmp.Or(f.number(own+"rope.freq_base"), 10000),
		Tied:       !f.has("output.weight"),
		BeginToken: int32(f.whole("tokenizer.ggml.bos_token_id")),
		InputBias:  f.has("blk.0.attn_q.bias"),
		OutputBias: f.has("blk.0.attn_output.bias"),
		HeadNorm:   f.has("blk.0.attn_q_norm.weight"),
	}
	for _, key := range []string{"tokenizer.ggml.eos_token_id", "tokenizer.ggml.eot_token_id"} {
		if len(f.numbers(key)) > 0 {
			c.EndTokens = append(c.EndTokens, int32(f.whole(key)))
		}
	}
	if scaling := cmp.Or(f.text(own+"rope.scaling.type"), "none"); scaling != "none" {
		return c, fmt.Errorf("the rope scaling %q is not supported", scaling)
	}
	if err := c.Complete(); err != nil {
		return c, err
	}
	if turned := f.whole(own + "rope.dimension_count"); turned != 0 && turned != c.HeadWidth {
		return c, fmt.Errorf("its rope turns %d values of a head of %d, which is not supported", turned, c.HeadWidth)
	}
	wanted := c.Matrices()
	if f.has(ropeFactors) {
		wanted = append(wanted, transformer.Matrix{Name: ropeFactors, Rows: 1, Cols: c.HeadWidth / 2})
	}
	if err := f.checkMatrices(wanted); err != nil || !f.has(ropeFactors) {
		return c, err
	}
	c.RopeDivisors = make([]float32, c.HeadWidth/2)
	f.matrices[ropeFactors].DecodeRow(c.RopeDivisors, 0)
	return c, c.Complete()
}

func (f *File) checkMatrices(wanted []transformer.Matrix) error {
	unused := maps.Clone(f.matrices)
	for _, want := range wanted {
		name := ownNames.Replace(want.Name)
		got, found := unused[name]
		delete(unused, name)
		switch {
		case !found:
			return fmt.Errorf("tensor %q is missing", name)
		case got.Rows != want.Rows || got.Cols != want.Cols:
			return fmt.Errorf(
				"tensor %q is %dx%d, but the metadata makes it %dx%d",
				name,
				got.Rows,
				got.Cols,
				want.Rows,
				want.Cols,
			)
		case got.Rows == 1 && got.Encoding > tensor.BF16:
			return fmt.Errorf("tensor %q is a vector of type %v, where files have plain numbers", name, got.Encoding)
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf(
			"tensor %q has no place in the model that the metadata describes",
			slices.Min(slices.Collect(maps.Keys(unused))),
		)
	}
	return nil
}

// CountWeights counts the weights of products, by how the file stores them.
func (f *File) CountWeights(c transformer.Config) map[tensor.Encoding]int {
	counts := map[tensor.Encoding]int{}
	for _, matrix := range c.Matrices() {
		if matrix.Use&tensor.Product != 0 {
			counts[f.matrices[ownNames.Replace(matrix.Name)].Encoding] += matrix.Rows * matrix.Cols
		}
	}
	return counts
}

// Source gives the weights of the model that Config described.
func (f *File) Source(c transformer.Config) transformer.Source {
	return func(matrix transformer.Matrix) (tensor.Weights, error) {
		f.Evict()
		name := ownNames.Replace(matrix.Name)
		weights := f.matrices[name]
		weights.Use = matrix.Use
		if f.architecture() == "llama" && (strings.Contains(name, ".attn_q.") || strings.Contains(name, ".attn_k.")) {
			outputs := weights.Rows
			if strings.HasSuffix(name, ".bias") {
				outputs = weights.Cols
			}
			weights.Data = deinterleaveHeads(weights.Data, outputs, c.HeadWidth)
		}
		return weights, nil
	}
}

// deinterleaveHeads puts the even outputs of each head before the odd ones. Llama's files have the values that rope
// turns together side by side, where the op has them half a head apart.
func deinterleaveHeads(data []byte, outputs, headWidth int) []byte {
	size, parted := len(data)/outputs, make([]byte, 0, len(data))
	for head := range slices.Chunk(data, headWidth*size) {
		for i := range headWidth {
			parted = append(parted, head[(2*i%headWidth+2*i/headWidth)*size:][:size]...)
		}
	}
	return parted
}

// Tokenizer builds the file's tokenizer.
func (f *File) Tokenizer() (*tokenizer.Tokenizer, error) {
	const ordinary, unused = 1, 5 // types of token
	if kind := f.text("tokenizer.ggml.model"); kind != "gpt2" {
		return nil, fmt.Errorf("its tokenizer is of type %q, and only byte-level BPE is supported", kind)
	}
	spellings, types := f.texts("tokenizer.ggml.tokens"), f.numbers("tokenizer.ggml.token_type")
	if len(spellings) == 0 || len(types) != len(spellings) {
		return nil, fmt.Errorf("its tokenizer has %d tokens, and types for %d", len(spellings), len(types))
	}
	vocabulary, controls := make(map[string]int32, len(spellings)), map[string]int32{}
	for id, spelling := range spellings {
		if types[id] == ordinary {
			vocabulary[spelling] = int32(id)
		} else if types[id] != unused {
			controls[spelling] = int32(id)
		}
	}
	family := f.text("tokenizer.ggml.pre")
	if family == "" || family == "default" { // what a converter leaves when it does not know the tokenizer
		return nil, errors.New("it does not say how its tokenizer splits text: use the folder or the " +
			"hub name that it was converted from")
	}
	return tokenizer.OfFamily(family, vocabulary, controls, f.texts("tokenizer.ggml.merges"))
}

// ChatTemplate gives the file's chat template, or "".
func (f *File) ChatTemplate() string { return f.text("tokenizer.chat_template") }
