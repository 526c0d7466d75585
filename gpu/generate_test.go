package gpu

import (
	"slices"
	"testing"

	"bugmap/gpu/internal/lower"
	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

// A device's rounding may change a draw, and all that follows. So each greedy token is judged given those before it.
func TestGeneratedTokensAreThoseThatTheReferenceExpects(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		device := open(t, selector)
		margin := float32(0.05)
		if device.Info().Tier == string(lower.Dot) {
			margin = 0.2 // bytes round more than halves
		}
		for _, family := range []string{"llama3", "qwen2", "qwen3"} {
			m, err := model.Open(t.Context(), "../model/testdata/"+family+".gguf", model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer m.Close()
			load := func(device tensor.Device) *model.Reader {
				reader, err := m.Load(t.Context(), device)
				if err != nil {
					t.Fatal(err)
				}
				return reader
			}
			// Token 0 is the one that a reading starts with.
			prompt, writer := []int32{0, 50, 60, 70, 80, 90, 50, 60, 70}, load(device)
			defer writer.Close()
			samples, err := writer.Generate(
				t.Context(),
				model.Generation{Prompt: prompt, Seeds: []uint64{1, 2}, MaxTokens: 12},
			)
			if err != nil || len(samples[1].Tokens) < 8 {
				t.Fatalf("%s: %v, %v", family, samples, err)
			}
			readings, err := load(
				cpu.Reference(),
			).Read(t.Context(), []model.Window{{Tokens: slices.Concat(prompt[1:], samples[1].Tokens), Context: len(prompt) - 1}})
			if err != nil ||
				slices.ContainsFunc(
					readings[0].Predictions,
					func(p model.Prediction) bool { return p.LogProb < p.BestLogProb-margin },
				) {
				t.Errorf("%s wrote %v, of which the reference makes %v, %v", family, samples, readings, err)
			}
		}
	})
}
