package tensor

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
)

func TestBlocksDecodeToTheValuesOfLlamaCpp(t *testing.T) {
	var records []struct {
		Type         string
		Rows, Cols   int
		Data, Values []byte
	}
	data, err := os.ReadFile("testdata/blocks.json")
	if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if err != nil || len(records) != len(blockFormats[Q80:]) {
		t.Fatalf("%d records: %v", len(records), err)
	}
	for _, r := range records {
		encoding := Encoding(slices.IndexFunc(blockFormats[:], func(f blockFormat) bool { return f.name == r.Type }))
		blocks := Weights{
			r.Rows,
			r.Cols,
			encoding,
			r.Data,
			Product,
		}
		plain := Weights{
			r.Rows,
			r.Cols,
			F32,
			r.Values,
			Product,
		}
		if err := blocks.Check(); err != nil {
			t.Fatalf("%s: %v", r.Type, err)
		}
		got, want := make([]float32, r.Cols), make([]float32, r.Cols)
		for row := range r.Rows {
			blocks.DecodeRow(got, row)
			if plain.DecodeRow(want, row); !slices.Equal(got, want) {
				t.Errorf("%s, row %d:\n got %v\nwant %v", r.Type, row, got, want)
			}
		}
	}
}

func TestRowsMustBeWholeBlocks(t *testing.T) {
	if (Weights{Rows: 1, Cols: 48, Encoding: Q80, Data: make([]byte, 34), Use: Product}).Check() == nil {
		t.Error("a block and a half was accepted")
	}
}
