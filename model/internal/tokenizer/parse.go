package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// description is the part of tokenizer.json that matters.
type description struct {
	AddedTokens []struct {
		ID      int32
		Content string
	} `json:"added_tokens"`
	Normalizer   *step
	PreTokenizer *step `json:"pre_tokenizer"`
	Model        struct {
		Type         string
		IgnoreMerges bool `json:"ignore_merges"`
		Vocab        map[string]int32
		Merges       []mergePair
	}
}

type step struct {
	Type             string
	Pretokenizers    []step
	Pattern          struct{ Regex string }
	Behavior         string
	Invert           bool
	IndividualDigits bool  `json:"individual_digits"`
	AddPrefixSpace   bool  `json:"add_prefix_space"`
	UseRegex         *bool `json:"use_regex"`
}

// mergePair is written as "a b" in older files and as ["a", "b"] in newer ones.
type mergePair [2]string

func (p *mergePair) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[2]string)(p))
	}
	var joined string
	err := json.Unmarshal(data, &joined)
	p[0], p[1], _ = strings.Cut(joined, " ")
	return err
}

// Parse reads a tokenizer.json. It refuses any rule that it would not follow exactly.
func Parse(data []byte) (*Tokenizer, error) {
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	switch {
	case d.Model.Type != "BPE" || d.PreTokenizer == nil:
		return nil, fmt.Errorf("it is of type %q, and only byte-level BPE is supported", d.Model.Type)
	case d.Normalizer != nil && d.Normalizer.Type != "NFC":
		return nil, fmt.Errorf("its normalizer %q is not supported", d.Normalizer.Type)
	}
	splitters, err := splittersOf(*d.PreTokenizer)
	if err != nil {
		return nil, err
	}
	controls := map[string]int32{}
	for _, added := range d.AddedTokens {
		controls[added.Content] = added.ID
	}
	return build(rules{d.Normalizer != nil, splitters, d.Model.IgnoreMerges}, d.Model.Vocab, controls, d.Model.Merges)
}

func build(r rules, vocabulary, controls map[string]int32, merges []mergePair) (*Tokenizer, error) {
	t := &Tokenizer{rules: r, controls: controls}
	if err := t.readVocabulary(vocabulary, merges); err != nil {
		return nil, err
	}
	if r.wholeWords {
		t.words = make(map[string]int32, len(t.texts))
		for id, text := range t.texts {
			t.words[text] = id
		}
	}
	for spelling, id := range controls {
		if id < 0 {
			return nil, fmt.Errorf("token %q has a negative id", spelling)
		}
		t.texts[id] = spelling
		if t.words[spelling] == id {
			delete(t.words, spelling)
		}
	}
	return t, nil
}

func splittersOf(root step) ([]splitter, error) {
	steps := root.Pretokenizers
	if root.Type != "Sequence" {
		steps = []step{root}
	}
	var splitters []splitter
	for i, s := range steps {
		switch {
		case s.Type == "Digits" && s.IndividualDigits:
			splitters = append(splitters, splitDigits)
		case s.Type == "Split" && s.Behavior == "Isolated" && !s.Invert && (s.Pattern.Regex == llama3Words ||
			s.Pattern.Regex == qwen2Words):
			splitters = append(splitters, splitAt(s.Pattern.Regex))
		case s.Type == "ByteLevel" && !s.AddPrefixSpace && i == len(steps)-1:
			if s.UseRegex == nil || *s.UseRegex {
				splitters = append(splitters, splitAt(gpt2Words))
			}
			return splitters, nil
		default:
			return nil, fmt.Errorf("its pre-tokenizer step %q is not supported", s.Type)
		}
	}
	return nil, errors.New("it has no ByteLevel step")
}

func (t *Tokenizer) readVocabulary(vocabulary map[string]int32, merges []mergePair) error {
	byteOf := map[rune]byte{}
	for b, letter := range byteAlphabet() {
		byteOf[letter], t.byteIDs[b] = byte(b), noToken
		if id, found := vocabulary[string(letter)]; found {
			t.byteIDs[b] = id
		}
	}
	t.texts = make(map[int32]string, len(vocabulary))
	for spelling, id := range vocabulary {
		if id < 0 {
			return fmt.Errorf("token %q has a negative id", spelling)
		}
		text := make([]byte, 0, len(spelling))
		for _, letter := range spelling {
			text = append(text, byteOf[letter])
		}
		t.texts[id] = string(text)
	}
	t.merges = make(map[[2]int32]merge, len(merges))
	for rank, pair := range merges {
		left, hasLeft := vocabulary[pair[0]]
		right, hasRight := vocabulary[pair[1]]
		merged, hasMerged := vocabulary[pair[0]+pair[1]]
		if !hasLeft || !hasRight || !hasMerged {
			return fmt.Errorf("its merge of %q and %q uses a token that it lacks", pair[0], pair[1])
		}
		t.merges[[2]int32{left, right}] = merge{int32(rank), merged}
	}
	return nil
}

// byteAlphabet is how vocabularies spell bytes: a visible Latin-1 character stands for itself, and
// the other bytes take the characters from U+0100 on.
func byteAlphabet() (letters [256]rune) {
	next := rune(256)
	for b := range rune(256) {
		if b > ' ' && b <= '~' || b > 0xA0 && b != 0xAD {
			letters[b] = b
		} else {
			letters[b] = next
			next++
		}
	}
	return letters
}
