package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"bugmap/app/internal/source"
)

// word is the number of a name or of a word of prose, exactly as it is spelt.
type word int32

// term is the number of what is searched for: the stem of a part of a word, or a whole name of several parts.
type term int32

// vocabulary numbers words and terms as they come.
type vocabulary struct {
	words     map[string]word
	spellings []string
	// termsOf is by word.
	termsOf [][]term
	terms   map[string]term
	stems   []string
	// ofPart saves stemming a part again.
	ofPart map[string]term
}

func newVocabulary() *vocabulary {
	return &vocabulary{words: map[string]word{}, terms: map[string]term{}, ofPart: map[string]term{}}
}

func (v *vocabulary) wordsOf(text string) (words []word) {
	for spelling := range source.EachWord(text) {
		words = append(words, v.word(spelling))
	}
	return words
}

func (v *vocabulary) distinctTerms(words []word) (terms []term) {
	for _, w := range words {
		terms = append(terms, v.termsOf[w]...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (v *vocabulary) word(spelling string) word {
	if known, isKnown := v.words[spelling]; isKnown {
		return known
	}
	spelling = strings.Clone(spelling) // or it would keep its whole file in memory
	added := word(len(v.spellings))
	v.words[spelling] = added
	v.spellings = append(v.spellings, spelling)
	v.termsOf = append(v.termsOf, v.split(spelling))
	return added
}

var (
	// capitalsBeforeWord is the place to split HTTPServer.
	capitalsBeforeWord = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	namePart           = regexp.MustCompile(`\p{Lu}+\p{Ll}*|[\p{Ll}\p{Lo}]+`)
)

func partsOf(name string) []string {
	return namePart.FindAllString(capitalsBeforeWord.ReplaceAllString(name, "${1}_$2"), -1)
}

// spellingOf gives the part of a word that one of its terms stands for, which may be all of it.
func (v *vocabulary) spellingOf(w word, t term) string {
	if unspacedScript.MatchString(v.stems[t]) {
		return v.stems[t]
	}
	for _, part := range partsOf(v.spellings[w]) {
		if known, isKnown := v.ofPart[strings.ToLower(part)]; isKnown && known == t {
			return part
		}
	}
	return v.spellings[w]
}

// split gives the terms of a word. Numbers, single letters and words such as "the" have none.
func (v *vocabulary) split(spelling string) (terms []term) {
	const longestName = 80
	if unspacedScript.MatchString(spelling) {
		return v.splitUnspaced(spelling)
	}
	if spelling == "" || len(spelling) > longestName || unicode.IsDigit(rune(spelling[0])) {
		return nil
	}
	parts := partsOf(spelling)
	for _, part := range parts {
		part = strings.ToLower(part)
		if len(part) > 1 && !english.IsStopWord(part) {
			terms = append(terms, v.stemOf(part))
		}
	}
	// The whole name is written as one part would be, so that max_size, maxSize and maxsize have a term in common.
	whole := strings.ToLower(strings.ReplaceAll(spelling, "_", ""))
	if len(parts) > 0 && len(whole) > len(parts[0]) {
		terms = append(terms, v.stemOf(whole))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// splitUnspaced takes each two characters in a row for a term, as nothing shows where the words of such a script end.
func (v *vocabulary) splitUnspaced(spelling string) (terms []term) {
	for _, run := range unspacedScript.FindAllString(spelling, -1) {
		characters := []rune(run)
		for start := range max(len(characters)-1, 1) {
			terms = append(terms, v.stemOf(string(characters[start:min(start+2, len(characters))])))
		}
	}
	for _, other := range unspacedScript.Split(spelling, -1) {
		terms = append(terms, v.split(other)...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (v *vocabulary) stemOf(part string) term {
	if known, isKnown := v.ofPart[part]; isKnown {
		return known
	}
	stem := english.Stem(part, true)
	if _, isKnown := v.terms[stem]; !isKnown {
		v.terms[stem] = term(len(v.stems))
		v.stems = append(v.stems, stem)
	}
	v.ofPart[part] = v.terms[stem]
	return v.terms[stem]
}
