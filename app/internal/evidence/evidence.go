// Package evidence is what witnesses say about tokens and lines, as plain data. It imports source.
package evidence

import (
	"math"
	"strings"

	"bugmap/app/internal/source"
)

// Token is one of the reader's tokens, placed in a text.
type Token struct {
	source.Span
	Surprisal float32
}

// Line is a scored line.
type Line struct {
	Line int `json:"line"`
	// Score is from 0 to 1, and compares across files. It is a ranking, not a probability.
	Score    float64   `json:"score"`
	Evidence Witnesses `json:"evidence"`
}

// Witnesses holds each witness's own measure.
type Witnesses struct {
	// Surprisal is how unexpected the code is to the reader, in nats.
	Surprisal float64 `json:"surprisal"`
}

// LineOf gives the line that a token belongs to: that of its first byte that is not whitespace, or
// else of its first byte. Tokenizers fuse newlines with what stands on either side of them.
func LineOf(file *source.File, token source.Span) int {
	code := strings.TrimLeft(file.Slice(token), source.Whitespace)
	if code == "" {
		return file.LineAt(token.Start)
	}
	return file.LineAt(token.End - len(code))
}

// ByLine sums the surprisal of a file's tokens by line. Blank lines, and lines with no token, get no score.
func ByLine(file *source.File, tokens []Token) []Line {
	sums := make([]float64, file.LineCount()+1)
	scored := make([]bool, len(sums))
	for _, token := range tokens {
		line := LineOf(file, token.Span)
		sums[line], scored[line] = sums[line]+float64(token.Surprisal), true
	}
	lines := []Line{}
	for line, sum := range sums {
		if scored[line] && !source.IsBlank(file.Line(line)) {
			lines = append(lines, FromSurprisal(line, sum))
		}
	}
	return lines
}

// FromSurprisal scores a line by its summed surprisal alone.
func FromSurprisal(line int, nats float64) Line {
	const halfway = 100 // the nats that score 0.5; a typical line has 20
	nats = max(nats, 0)
	return Line{Line: line, Score: round(nats/(nats+halfway), 1e6), Evidence: Witnesses{Surprisal: round(nats, 1e4)}}
}

func round(value, steps float64) float64 { return math.Round(value*steps) / steps }
