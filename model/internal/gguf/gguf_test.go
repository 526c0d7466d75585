package gguf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	data, err := os.ReadFile("../../testdata/llama3.gguf")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse(data)
		if err != nil {
			return
		}
		_, _ = file.Tokenizer()
		c, err := file.Config()
		for i := 0; err == nil && i < len(c.Matrices()); i++ {
			if weights, _ := file.Source(c)(c.Matrices()[i]); weights.Check() != nil {
				t.Fatal(weights.Check())
			}
		}
	})
}

// The files hold whole vocabularies and no weights. Their expected ids come from Hugging Face's tokenizers.
func TestRealVocabulariesGiveTheExpectedIDs(t *testing.T) {
	folder := os.Getenv("BUGMAP_TEST_VOCABULARIES")
	if folder == "" {
		t.Skip("set BUGMAP_TEST_VOCABULARIES to the models folder of llama.cpp's source")
	}
	for _, name := range []string{"qwen2", "llama-bpe"} {
		path := filepath.Join(folder, "ggml-vocab-"+name+".gguf")
		file, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		tokenizer, err := file.Tokenizer()
		inputs, _ := os.ReadFile(path + ".inp")
		outputs, _ := os.ReadFile(path + ".out")
		texts, wanted := strings.Split(string(inputs), "\n__ggml_vocab_test__\n"), strings.Split(string(outputs), "\n")
		if err != nil || len(texts) < 40 || len(texts) != len(wanted) {
			t.Fatalf("%d texts and %d results: %v", len(texts), len(wanted), err)
		}
		for i, text := range texts {
			got := ""
			for _, token := range tokenizer.Encode(text) {
				got += fmt.Sprint(" ", token.ID)
			}
			if got != wanted[i] {
				t.Errorf("%s, %q:\n got%s\nwant%s", name, text, got, wanted[i])
			}
		}
	}
}
