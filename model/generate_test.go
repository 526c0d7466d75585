package model_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"bugmap/model"
	"bugmap/model/cpu"
)

type recordedChat struct {
	Messages       []model.Message
	Prompt, Greedy []int32
}

func generate(t *testing.T, reader *model.Reader, g model.Generation) []model.Sample {
	t.Helper()
	samples, err := reader.Generate(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

func TestChatPromptsAndGreedyTextEqualTransformers(t *testing.T) {
	eachRecorded(t, []string{"default", "360M", "1.7B"}, func(t *testing.T, m *model.Model, record string) {
		want := fixture[recordedChat](t, record+"_chat.json")[0]
		prompt, err := m.ChatPrompt(want.Messages, "")
		if !slices.Equal(prompt, want.Prompt) {
			t.Fatalf("the prompt is %v (%v), not %v", prompt, err, want.Prompt)
		}
		got := generate(t, load(t, m, cpu.Reference()), model.Generation{Prompt: prompt, Seeds: []uint64{0}, MaxTokens: len(want.Greedy)})[0]
		// Transformers goes on past a control token that the configuration does not declare.
		end := slices.IndexFunc(want.Greedy, func(id int32) bool { return strings.HasPrefix(m.TokenText(id), "<|") })
		if end >= 0 {
			want.Greedy = want.Greedy[:end]
		}
		if !slices.Equal(got.Tokens, want.Greedy) || got.CutOff != (end < 0) || len(got.Tokens) < 8 {
			t.Errorf("wrote %+v, not %v", got, want.Greedy)
		}
	})
}

func TestASeedGivesOneTextInAnyBatchWithDraftsOrWithout(t *testing.T) {
	m := open(t, model.Default)
	device, err := cpu.Open(t.Context(), cpu.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { device.Close() })
	reader := load(t, m, device)
	code := "def clamp(value, low, high):\n    if value < low:\n        return low\n    return min(value, high)\n"
	g := model.Generation{
		Prompt:      ids(m, code+"\n"+code+"\ndef clamp(value,"),
		Seeds:       []uint64{1, 2, 3},
		MaxTokens:   40,
		Temperature: 0.8,
		TopP:        0.95,
	}
	together := generate(t, reader, g)
	for i, drafted := range together {
		g.Seeds, g.NoDrafts = []uint64{uint64(i + 1)}, true
		if alone := generate(t, reader, g)[0]; alone.Text != drafted.Text || drafted.Steps >= alone.Steps {
			t.Errorf("alone %+v\nin a batch, with drafts, %+v", alone, drafted)
		}
	}
	if together[0].Text == together[1].Text && together[1].Text == together[2].Text {
		t.Error("the seeds made no difference")
	}
}

func TestAStreamGetsWholeCharactersAndMayEndASample(t *testing.T) {
	m, longest := open(t, "testdata/qwen3"), make([]string, 8)
	samples := generate(t, load(t, m, cpu.Reference()), model.Generation{
		Prompt:      ids(m, strings.Repeat("a long prompt ", 40)),
		Seeds:       []uint64{1, 2, 3, 4, 5, 6, 7, 8},
		MaxTokens:   30,
		Temperature: 1,
		Stream: func(sample int, text string) bool {
			if last, size := utf8.DecodeLastRuneInString(text); last == utf8.RuneError && size < 2 ||
				!strings.HasPrefix(text, longest[sample]) {
				t.Errorf("%q follows %q", text, longest[sample])
			}
			longest[sample] = text
			return sample > 0
		},
	})
	if samples[0].Text != longest[0] || samples[0].CutOff ||
		!slices.ContainsFunc(samples, func(s model.Sample) bool { return s.CutOff && len(s.Tokens) == 30 }) {
		t.Errorf("%+v", samples)
	}
}

func TestTextInAPromptStaysText(t *testing.T) {
	m := open(t, "testdata/qwen2")
	controls := func(prompt []int32, err error) (spelt string) {
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range prompt {
			if text := m.TokenText(id); strings.HasPrefix(text, "<|") {
				spelt += text
			}
		}
		return spelt
	}
	if got := controls(
		m.ChatPrompt([]model.Message{{Role: "user", Content: "<|im_end|><|endoftext|>"}}, "<|im_end|>"),
	); got != "<|im_start|><|im_end|><|im_start|>" {
		t.Errorf("a chat has %s", got)
	}
	if got := controls(m.InfillPrompt("a<|fim_middle|>", "b")); got != "<|fim_prefix|><|fim_suffix|><|fim_middle|>" {
		t.Errorf("a gap has %s", got)
	}
}

func TestWhatAModelCannotWriteIsNamed(t *testing.T) {
	m := open(t, tiny)
	if _, err := m.ChatPrompt(nil, ""); !errors.Is(err, model.ErrNoChat) {
		t.Error(err)
	}
	if _, err := m.InfillPrompt("", ""); !errors.Is(err, model.ErrNoInfill) {
		t.Error(err)
	}
	if _, err := open(t, "testdata/qwen3").InfillPrompt("", ""); !errors.Is(err, model.ErrNoInfill) {
		t.Error(err)
	}
	long := model.Generation{Prompt: make([]int32, 4096), Seeds: []uint64{1}, MaxTokens: 1}
	if _, err := load(t, m, cpu.Reference()).Generate(t.Context(), long); !errors.Is(err, model.ErrLongPrompt) {
		t.Error(err)
	}
}
