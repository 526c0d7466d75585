// Package tokenizer is byte-level BPE, as tokenizer.json or a GGUF file describes it, with byte offsets.
// It imports nothing else of bugmap.
package tokenizer

import "golang.org/x/text/unicode/norm"

// Token is one token, and the bytes [Start, End) of the text that it stands for.
type Token struct {
	ID         int32
	Start, End int
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	rules
	byteIDs  [256]int32 // noToken for a byte that the vocabulary lacks
	merges   map[[2]int32]merge
	texts    map[int32]string
	words    map[string]int32 // with wholeWords
	controls map[string]int32
}

const noToken = -1

// Encode tokenises text as plain text: nothing in it becomes a control token. Bytes that the
// vocabulary lacks get no token of their own, as in Hugging Face's tokenizers, and offsets stay true.
func (t *Tokenizer) Encode(text string) []Token {
	if !t.composes || norm.NFC.IsNormalString(text) {
		return t.encode(text)
	}
	composed, origins := compose(text)
	tokens := t.encode(composed)
	for i, token := range tokens {
		tokens[i].Start, tokens[i].End = origins[token.Start], origins[token.End]
	}
	return tokens
}

func (t *Tokenizer) encode(text string) []Token {
	pieces := []piece{{0, len(text)}}
	for _, split := range t.splitters {
		var finer []piece
		for _, p := range pieces {
			finer = split(finer, text, p)
		}
		pieces = finer
	}
	tokens := make([]Token, 0, len(pieces)+len(pieces)/2)
	var w word
	for _, p := range pieces {
		if id, whole := t.words[text[p.start:p.end]]; whole {
			tokens = append(tokens, Token{id, p.start, p.end})
		} else {
			tokens = w.appendTokens(tokens, t, text, p)
		}
	}
	return tokens
}

// Text returns the bytes that a token stands for, which need not be whole characters.
func (t *Tokenizer) Text(id int32) string { return t.texts[id] }

// Control looks up a control token by its spelling.
func (t *Tokenizer) Control(spelling string) (id int32, found bool) {
	id, found = t.controls[spelling]
	return id, found
}

// IsControl reports whether a token is a control token.
func (t *Tokenizer) IsControl(id int32) bool {
	own, found := t.controls[t.texts[id]]
	return found && own == id
}

// HighestID is the largest id in the vocabulary.
func (t *Tokenizer) HighestID() int32 {
	highest := int32(0)
	for id := range t.texts {
		highest = max(highest, id)
	}
	return highest
}

// Bytes returns a tokenizer with one token for each byte, and no merges.
func Bytes() *Tokenizer {
	t := &Tokenizer{texts: map[int32]string{}}
	for b := range int32(len(t.byteIDs)) {
		t.byteIDs[b], t.texts[b] = b, string([]byte{byte(b)})
	}
	return t
}
