// Package evidence is what witnesses say about tokens and lines, as plain data. It imports source.
package evidence

import (
	"math"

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

// Unit is a scored line, statement, block or function, which starts at its Line.
type Unit struct {
	Line
	EndLine int `json:"end_line"`
	// Function names the function that it is in, if that has a name.
	Function string `json:"function,omitempty"`
}

// signatureWeight cools signatures. The reader meets one cold, so its surprisal mostly says how new the names are.
const signatureWeight = 0.25

// FromSurprisal scores by surprisal alone.
func FromSurprisal(line int, nats float64, isSignature bool) Line {
	const halfway = 100 // the nats that score 0.5; a typical line has 20
	// A plugin's own reduction may return any finite number.
	nats = min(max(nats, 0), math.MaxFloat32)
	heat := nats
	if isSignature {
		heat *= signatureWeight
	}
	return Line{Line: line, Score: round(heat/(heat+halfway), 1e6), Evidence: Witnesses{Surprisal: round(nats, 1e4)}}
}

func round(value, steps float64) float64 { return math.Round(value*steps) / steps }
