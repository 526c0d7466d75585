package model_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

const tiny = "testdata/tiny"

func open(t *testing.T, name string) *model.Model {
	t.Helper()
	if name == model.Default && testing.Short() {
		t.Skip("needs the real model, which -short does not download")
	}
	m, err := model.Open(t.Context(), name, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	return m
}

func load(t *testing.T, m *model.Model, device tensor.Device) *model.Reader {
	t.Helper()
	reader, err := m.Load(t.Context(), device)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(reader.Close)
	return reader
}

func read(t *testing.T, reader *model.Reader, windows []model.Window, statesAfter ...int) []model.Reading {
	t.Helper()
	readings, err := reader.Read(t.Context(), windows, statesAfter...)
	if err != nil {
		t.Fatal(err)
	}
	return readings
}

func fixture[T any](t *testing.T, name string) (records []T) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if err != nil || len(records) == 0 {
		t.Fatalf("%d records in %s: %v", len(records), name, err)
	}
	return records
}

func ids(m *model.Model, text string) (ids []int32) {
	for _, token := range m.Tokenize(text) {
		ids = append(ids, token.ID)
	}
	return ids
}

var families = []string{"llama3", "qwen2", "qwen3"}

// eachRecorded visits the tiny model of each family, as a folder and as GGUF, and other models, by their records' names.
func eachRecorded(t *testing.T, others []string, visit func(t *testing.T, m *model.Model, record string)) {
	for _, record := range append(others, families...) {
		names := []string{"testdata/" + record, "testdata/" + record + ".gguf"}
		switch {
		case record == "tiny":
			names = names[:1]
		case record == "default":
			names = []string{model.Default}
		case !slices.Contains(families, record):
			names = []string{strings.Replace(model.Default, "135M", record, 1)}
		}
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				if name != model.Default && !strings.HasPrefix(name, "testdata") &&
					os.Getenv("BUGMAP_TEST_LARGE") != "1" {
					t.Skip("needs 4 GB of downloads and 8 of memory; set BUGMAP_TEST_LARGE=1 to run it")
				}
				visit(t, open(t, name), record)
			})
		}
	}
}

func TestTokensEqualHuggingFacesAndCoverTheText(t *testing.T) {
	eachRecorded(t, []string{"default"}, func(t *testing.T, m *model.Model, record string) {
		for _, want := range fixture[struct {
			Text string
			IDs  []int32
		}](t, record+"_tokens.json") {
			if got := ids(m, want.Text); !slices.Equal(got, want.IDs) {
				t.Errorf("%q:\n got %v\nwant %v", want.Text, got, want.IDs)
			}
			covered := ""
			for _, token := range m.Tokenize(want.Text) {
				covered += want.Text[token.Start:token.End]
			}
			if record != "default" && covered != want.Text { // the default lacks some bytes
				t.Errorf("the tokens of %q cover %q", want.Text, covered)
			}
		}
	})
}

func TestOffsetsSurviveBytesWithNoToken(t *testing.T) {
	m := open(t, model.Default)
	text := "a\x04 b \xf1\xe9 c"
	tokens := m.Tokenize(text)
	if last := tokens[len(tokens)-1]; text[last.Start:last.End] != " c" || m.TokenText(last.ID) != " c" {
		t.Errorf("tokens are %v", tokens)
	}
}

type recordedReading struct {
	Text      string
	LogProbs  []float32 `json:"log_probs"`
	Entropies []float32
	Best      []int32
	Depths    []int
	Stride    int
	States    [][]float32
}

func TestReferenceMatchesPyTorch(t *testing.T) {
	eachRecorded(t, []string{"tiny", "default", "360M", "1.7B"}, func(t *testing.T, m *model.Model, record string) {
		records := fixture[recordedReading](t, record+"_readings.json")
		var windows []model.Window
		for _, record := range records {
			windows = append(windows, model.Window{Tokens: ids(m, record.Text)})
		}
		worst := 0.0
		compare := func(got, want float32) { worst = max(worst, math.Abs(float64(got-want))) }
		for i, got := range read(t, load(t, m, cpu.Reference()), windows, records[0].Depths...) {
			want := records[i]
			for j, best := range want.Best {
				compare(got.Predictions[j].LogProb, want.LogProbs[j])
				compare(got.Predictions[j].Entropy, want.Entropies[j])
				compare(float32(got.Predictions[j].Best), float32(best))
			}
			for depth, states := range want.States {
				for j, value := range states {
					compare(got.States[depth][j*want.Stride], value)
				}
			}
		}
		t.Logf("largest difference %.2g", worst)
		if !(worst <= 1e-3) {
			t.Fail()
		}
	})
}
