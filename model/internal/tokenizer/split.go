package tokenizer

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// piece is the bytes [start, end) of a text. No token crosses the edge of a piece.
type piece struct{ start, end int }

// splitter appends the pieces that p falls into.
type splitter func(pieces []piece, text string, p piece) []piece

// The patterns that cut text into words. Go's own regexp has no lookahead. A file may only name one of these, as a
// pattern of its own could backtrack for ever.
const (
	// gpt2Words is built into the ByteLevel step.
	gpt2Words   = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`
	llama3Words = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ` +
		`?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
	qwen2Words = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ` +
		`?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
)

func appendPiece(pieces []piece, start, end int) []piece {
	if start == end {
		return pieces
	}
	return append(pieces, piece{start, end})
}

// splitDigits makes each digit a piece.
func splitDigits(pieces []piece, text string, p piece) []piece {
	start := p.start
	for i, r := range text[p.start:p.end] {
		if at := p.start + i; unicode.IsNumber(r) {
			pieces = appendPiece(pieces, start, at)
			start = at + utf8.RuneLen(r)
			pieces = appendPiece(pieces, at, start)
		}
	}
	return appendPiece(pieces, start, p.end)
}

// splitAt cuts at a pattern whose matches leave no gaps. A stray byte counts as one symbol.
func splitAt(pattern string) splitter {
	words := sync.OnceValue(func() *regexp2.Regexp { return regexp2.MustCompile(pattern) })
	return func(pieces []piece, text string, p piece) []piece { return appendMatches(words(), pieces, text, p) }
}

func appendMatches(words *regexp2.Regexp, pieces []piece, text string, p piece) []piece {
	runes := make([]rune, 0, p.end-p.start)
	offsets := make([]int, 0, p.end-p.start+1)
	for i, r := range text[p.start:p.end] {
		runes, offsets = append(runes, r), append(offsets, p.start+i)
	}
	offsets = append(offsets, p.end)

	// Matching fails only on a timeout, and none is set.
	match, _ := words.FindRunesMatch(runes)
	for ; match != nil; match, _ = words.FindNextMatch(match) {
		pieces = appendPiece(pieces, offsets[match.RuneIndex], offsets[match.RuneIndex+match.RuneLength])
	}
	return pieces
}
