package source

import (
	"iter"
	"path"
	"regexp"
	"strings"
	"unicode"
)

// Identifier matches a name or a number, in any language.
var Identifier = regexp.MustCompile(`[\pL\pN_]+`)

// StringLiteral matches a string in any quotes that ends on its own line.
var StringLiteral = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`\n]*`")

// EachWord gives what Identifier matches, many times as fast, with the offset of each one's end.
func EachWord(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		start := -1
		for i, r := range text {
			if IsInName(r) {
				if start < 0 {
					start = i
				}
				continue
			}
			if start >= 0 && !yield(text[start:i], i) {
				return
			}
			start = -1
		}
		if start >= 0 {
			yield(text[start:], len(text))
		}
	}
}

// IsInName reports whether a character can be part of a name or a number.
func IsInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// word is a part of a name, in any of the usual cases.
var word = regexp.MustCompile(`\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}`)

// Words is a set of the parts of names, in lower case.
type Words map[string]bool

// WordsOf finds the words of a text.
func WordsOf(text string) Words {
	words := Words{}
	words.Add(text)
	return words
}

// Add takes in the words of some texts.
func (w Words) Add(texts ...string) {
	for _, text := range texts {
		for _, found := range word.FindAllString(text, -1) {
			w[strings.ToLower(found)] = true
		}
	}
}

// wordEndings are taken off, so that "parses", "parsed" and "parser" are one term.
var wordEndings = []string{"ing", "ed", "es", "er", "s", "e"}

// TermsOf counts the words of a text, without their endings.
func TermsOf(text string) map[string]int {
	const shortestStem = 3
	terms := map[string]int{}
	for _, found := range word.FindAllString(text, -1) {
		term := strings.ToLower(found)
		for _, ending := range wordEndings {
			if stem, hasEnding := strings.CutSuffix(term, ending); hasEnding && len(stem) >= shortestStem {
				term = stem
				break
			}
		}
		terms[term]++
	}
	return terms
}

// ShareIn gives the share of the words that are in another set too.
func (w Words) ShareIn(other Words) float64 {
	shared := 0.0
	for found := range w {
		if other[found] {
			shared++
		}
	}
	return shared / float64(max(len(w), 1))
}

// Stem is a file's name in lower case, without its folders, its extension and any underscores around it.
func Stem(name string) string {
	return strings.ToLower(strings.Trim(strings.TrimSuffix(path.Base(name), path.Ext(name)), "_"))
}
