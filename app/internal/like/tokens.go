package like

import (
	"hash/fnv"
	"strings"
	"unicode"
	"unicode/utf8"

	"bugmap/app/internal/source"
)

// token is a name, a number or one mark.
type token struct {
	text string
	// start is its offset in its line.
	line, start int
}

func (t token) isOneOf(marks string) bool { return strings.Contains(marks, t.text) }

func (t token) isName() bool {
	first, _ := utf8.DecodeRuneInString(t.text)
	return source.IsInName(first) && !unicode.IsDigit(first)
}

// appendTokens adds those of a line.
func appendTokens(tokens []token, text string, line int) []token {
	for start := 0; start < len(text); {
		first, size := utf8.DecodeRuneInString(text[start:])
		end := start + size
		for source.IsInName(first) && end < len(text) {
			next, size := utf8.DecodeRuneInString(text[end:])
			if !source.IsInName(next) {
				break
			}
			end += size
		}
		if !unicode.IsSpace(first) {
			tokens = append(tokens, token{text[start:end], line, start})
		}
		start = end
	}
	return tokens
}

// gram is the hash of one, two or three tokens in a row, or of three with any in the middle.
type gram uint64

// eachGram visits the grams of some tokens, with the indexes of each one's first and last token.
func eachGram(tokens []token, visit func(g gram, first, last int)) {
	const prime, anyToken = 1099511628211, 1
	var second, third gram // the tokens that are one and two back
	hash := fnv.New64a()
	for i, t := range tokens {
		hash.Reset()
		_, _ = hash.Write([]byte(t.text)) // a hash takes all
		own := gram(hash.Sum64())
		visit(own, i, i)
		if i >= 1 {
			visit(second*prime+own, i-1, i)
		}
		if i >= 2 {
			visit((third*prime+second)*prime+own, i-2, i)
			visit((third*prime+anyToken)*prime+own, i-2, i)
		}
		third = second
		second = own
	}
}

func sameText(a, b token) bool { return a.text == b.text }
