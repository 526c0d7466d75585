package model_test

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

func tuned(t *testing.T, threads int) tensor.Device {
	t.Helper()
	device, err := cpu.Open(t.Context(), cpu.Options{Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { device.Close() })
	return device
}

func TestAWindowReadsTheSameInAnyBatchOnAnyThreads(t *testing.T) {
	m := open(t, tiny)
	window := model.Window{Tokens: ids(m, strings.Repeat("total += price * count;\n", 9)), Context: 5}
	long := model.Window{Tokens: ids(m, strings.Repeat("x = 1\n", 200))}

	alone := read(t, load(t, m, tuned(t, 1)), []model.Window{window}, 1)
	packed := read(t, load(t, m, tuned(t, 0)), []model.Window{long, {}, window}, 1)
	if len(alone[0].Predictions) != len(window.Tokens)-5 || !reflect.DeepEqual(alone[0], packed[2]) {
		t.Error("the readings differ")
	}
}

func TestStatesAloneEqualThoseOfAWholePass(t *testing.T) {
	m := open(t, tiny)
	reader, tokens := load(t, m, tuned(t, 0)), ids(m, "return a + b")
	whole := read(t, reader, []model.Window{{Tokens: tokens}}, 1)[0]
	early := read(t, reader, []model.Window{{Tokens: tokens, Context: len(tokens)}}, 1)[0]
	if len(early.Predictions) != 0 || len(early.States[0]) != len(tokens)*m.Shape().Width ||
		!reflect.DeepEqual(whole.States, early.States) {
		t.Error("the states differ")
	}
}

func TestReadRefusesWhatItCannotRead(t *testing.T) {
	m := open(t, tiny)
	reader := load(t, m, tuned(t, 0))
	for name, window := range map[string]model.Window{
		"too long":         {Tokens: make([]int32, m.Shape().WindowTokens+1)},
		"unknown token":    {Tokens: []int32{400}},
		"too much context": {Tokens: []int32{1}, Context: 2},
	} {
		if _, err := reader.Read(t.Context(), []model.Window{window}); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

// changedTiny copies the tiny model, with one file passed through change.
func changedTiny(t *testing.T, pattern string, change func(string) string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(tiny)); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(folder, pattern))
	data, err := os.ReadFile(paths[0])
	if err == nil {
		err = os.WriteFile(paths[0], []byte(change(string(data))), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func replacing(old, with string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, with, 1) }
}

func TestBrokenFoldersNameTheirFault(t *testing.T) {
	for _, c := range []struct {
		fault, file string
		change      func(string) string
	}{
		{`architecture "gpt2"`, "config.json", replacing(`"llama"`, `"gpt2"`)},
		{"hidden_size is 4000000000", "config.json", replacing(`"hidden_size": 40`, `"hidden_size": 4000000000`)},
		{"config.json makes it 400x48", "config.json", replacing(`"hidden_size": 40`, `"hidden_size": 48`)},
		{`layers.2.input_layernorm.weight" is missing`, "config.json", replacing(`"num_hidden_layers": 2`, `"num_hidden_layers": 3`)},
		{"vocabulary only 300", "config.json", replacing(`"vocab_size": 400`, `"vocab_size": 300`)},
		{`scaling "yarn"`, "config.json", replacing(`"default"`, `"yarn"`)},
		{`step "Metaspace"`, "tokenizer.json", replacing(`"ByteLevel"`, `"Metaspace"`)},
		{"tokenizer.json: unexpected end", "tokenizer.json", func(text string) string { return text[:100] }},
		{"not a file beside it", "*.index.json", replacing(`"model-0`, `"../model-0`)},
		{"cut short", "*.safetensors", func(text string) string { return text[:len(text)-9] }},
	} {
		m, err := model.Open(t.Context(), changedTiny(t, c.file, c.change), model.Options{})
		if err == nil {
			_, err = m.Load(t.Context(), cpu.Reference())
			m.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.fault) {
			t.Errorf("want an error with %q, got %v", c.fault, err)
		}
	}
}

func TestAConfigSavedOnWindowsOpens(t *testing.T) {
	folder := changedTiny(
		t,
		"config.json",
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	)
	if got, want := open(t, folder).Shape(), open(t, tiny).Shape(); got != want {
		t.Errorf("shape is %v, not %v", got, want)
	}
}

func TestAVariantReadsAsItsWholeTextWould(t *testing.T) {
	m := open(t, tiny)
	reader := load(t, m, cpu.Reference())
	original := ids(m, "total = price * count + tax;\nreturn total;\n")
	variants := [][]int32{
		ids(m, "total = price / count + tax;\nreturn"),
		ids(m, "sum = price"),
		original[:5],
		append(slices.Clone(original), original[0]),
	}
	other := model.Varied{
		Original: ids(m, "if a < b:\n    return a"),
		Variants: [][]int32{ids(m, "if a < b:\n    return b")},
	}
	got, err := reader.ReadVariants(t.Context(), []model.Varied{{Original: original, Variants: variants}, other})
	variants = append(variants, other.Variants...)
	if err != nil {
		t.Fatal(err)
	}
	if len(got[0]) >= len(variants[0]) || len(got[1]) != len(variants[1]) || len(got[2]) != 0 || len(got[3]) != 1 ||
		len(got[4]) != 1 {
		t.Fatalf("the predictions are not of the tokens that differ: %v", got)
	}
	for i, variant := range variants {
		whole := read(t, reader, []model.Window{{Tokens: variant, Context: len(variant) - len(got[i])}})
		for j, want := range whole[0].Predictions {
			if math.Abs(float64(got[i][j].LogProb-want.LogProb)) > 1e-4 {
				t.Errorf("token %d of variant %d has %v, not %v", j, i, got[i][j].LogProb, want.LogProb)
			}
		}
	}
}
