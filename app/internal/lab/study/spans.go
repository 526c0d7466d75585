package study

import (
	"math/rand/v2"
	"slices"
)

// maxSpanShare is the most of a function's lines of code that a suspect span may have.
const maxSpanShare = 0.6

// Lines are from First to Last, counted from 1.
type Lines struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// spansOf takes the lines of code of a function's body, in order, and those of them that tie as the most suspicious.
// A span's length is its lines of code. The placebo has nothing else, and the suspect span keeps what lies between its
// own.
func spansOf(body, tied []int, widen int, random *rand.Rand) (suspect, placebo Lines, leftOut Stage) {
	first := max(slices.Index(body, slices.Min(tied))-widen, 0)
	last := min(slices.Index(body, slices.Max(tied))+widen, len(body)-1)
	length := last - first + 1
	if float64(length) > maxSpanShare*float64(len(body)) {
		return suspect, placebo, TooWide
	}
	var choices []Lines
	for start := range len(body) - length + 1 {
		if end := start + length - 1; (end < first || start > last) && body[end]-body[start] == length-1 {
			choices = append(choices, Lines{body[start], body[end]})
		}
	}
	if len(choices) == 0 {
		return suspect, placebo, NoPlacebo
	}
	return Lines{body[first], body[last]}, choices[random.IntN(len(choices))], ""
}
