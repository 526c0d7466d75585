package tokenizer

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// rules are how text is prepared for merging.
type rules struct {
	// composes means that text is first put in Unicode's form NFC.
	composes  bool
	splitters []splitter
	// wholeWords means that a piece in the vocabulary is one token, whether or not merges lead to it.
	wholeWords bool
}

// families are under the names that GGUF files give them.
var families = map[string]rules{
	"gpt-2":     {splitters: []splitter{splitAt(gpt2Words)}},
	"smollm":    {splitters: []splitter{splitDigits, splitAt(gpt2Words)}},
	"llama-bpe": {splitters: []splitter{splitAt(llama3Words)}, wholeWords: true},
	"qwen2":     {splitters: []splitter{splitAt(qwen2Words)}, composes: true},
}

// OfFamily builds a tokenizer whose rules are known by name. A merge is two spellings with a space between them.
func OfFamily(family string, vocabulary, controls map[string]int32, merges []string) (*Tokenizer, error) {
	r, known := families[family]
	if !known {
		return nil, fmt.Errorf(
			"its tokenizer has the rules %q, and only %s are supported",
			family,
			strings.Join(slices.Sorted(maps.Keys(families)), ", "),
		)
	}
	pairs := make([]mergePair, len(merges))
	for i, joined := range merges {
		pairs[i][0], pairs[i][1], _ = strings.Cut(joined, " ")
	}
	return build(r, vocabulary, controls, pairs)
}
