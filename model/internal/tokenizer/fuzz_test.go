package tokenizer

import (
	"os"
	"strings"
	"testing"
)

const small = `{"pre_tokenizer":{"type":"Sequence","pretokenizers":[{"type":"Digits","individual_digits":true},{"type":"ByteLevel"}]},
"model":{"type":"BPE","vocab":{"a":0,"b":1,"ab":2,"Ġ":3,"Ġab":4},"merges":["a b",["Ġ","ab"]]}}`

func FuzzEncodeCoversTheText(f *testing.F) {
	data, err := os.ReadFile("../../testdata/tiny/tokenizer.json")
	if err != nil {
		f.Fatal(err)
	}
	tokenizer, err := Parse(data)
	if err != nil {
		f.Fatal(err)
	}
	tokenizer.splitters = append([]splitter{splitDigits}, tokenizer.splitters...)
	for _, seed := range []string{"", "return x1;\n", "caf\xe9 \xf0\x9f ½\ufffd", "<|endoftext|>", strings.Repeat(" ", 5000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, token := range tokenizer.Encode(text) {
			if token.ID == 0 || token.Start != end || tokenizer.Text(token.ID) != text[token.Start:token.End] {
				t.Fatalf("token %v after offset %d", token, end)
			}
			end = token.End
		}
		if end != len(text) {
			t.Fatalf("tokens end at %d of %d", end, len(text))
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(small))
	f.Add([]byte(`{"model":{"type":"BPE","merges":[null,[],""]},"pre_tokenizer":{"type":"ByteLevel"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		tokenizer, err := Parse(data)
		if err != nil {
			return
		}
		const text = "ab ab12 \xff"
		for _, token := range tokenizer.Encode(text) {
			if token.ID < 0 || token.ID > tokenizer.HighestID() || token.Start >= token.End || token.End > len(text) {
				t.Fatalf("token %v", token)
			}
		}
	})
}
