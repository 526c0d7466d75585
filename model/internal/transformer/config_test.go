package transformer

import (
	"os"
	"testing"
)

func FuzzParseConfig(f *testing.F) {
	data, err := os.ReadFile("../../testdata/tiny/config.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Add([]byte(`{"model_type":"llama","num_attention_heads":0}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := ParseConfig(data)
		if err == nil && (c.LayerWeights() <= 0 || 2*len(c.frequencies()) != c.HeadWidth) {
			t.Fatalf("accepted %+v", c)
		}
	})
}
