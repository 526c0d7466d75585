// Package lesson records everything that bugmap finds out about a bug, for the page to teach from, and holds such
// records of the examples. It imports corpus, stats, repair and the packages below repair.
//
// Its types are mirrored in frontend/src/lessons/course.ts. All their text is safe to show.
package lesson

import (
	_ "embed"
	"encoding/json"
	"io"

	"bugmap/app/internal/report/standalone"
	"bugmap/app/internal/trace"
)

// Course is what the lessons run on. A page that holds one has its own script too, so it needs no version.
type Course struct {
	Title string `json:"title"`
	// Notes is HTML.
	Notes  string `json:"notes,omitempty"`
	Reader string `json:"reader"`
	Cases  []Case `json:"cases"`
	// Comparison is always of the examples.
	Comparison *Comparison `json:"comparison"`
}

// Case is one bug, in the part of one file that is shown. Every rank is among those lines.
type Case struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Lines []Line `json:"lines"`
	// Focus is the function that holds the answer or, with none, the hottest line.
	Focus  Focus   `json:"focus"`
	Answer *Answer `json:"answer,omitempty"`
	// Tests is empty unless one fails. Then there may be a Trace, and Patches.
	Tests   []Test  `json:"tests,omitempty"`
	Trace   *Trace  `json:"trace,omitempty"`
	Patches []Patch `json:"patches,omitempty"`
	// Remarks say what was left out.
	Remarks []string `json:"remarks,omitempty"`
}

// Focus is a function, or some lines outside any.
type Focus struct {
	Name  string `json:"name"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// Answer is the faulty line. Fixed is its right text, and Why a sentence, where they are known.
type Answer struct {
	Line  int    `json:"line"`
	Fixed string `json:"fixed,omitempty"`
	Why   string `json:"why,omitempty"`
}

// Method names one way to score lines. Besides these, there are the score.Method and spectrum.Formula values.
type Method string

// The methods that only lessons have. Untrained is BAP before it has learnt anything, and Everything the ranking of
// `bugmap scan --tests`.
const (
	Longest    Method = "longest"
	Untrained  Method = "untrained"
	Everything Method = "tests"
)

// Line is a line of text. One with no code has no Scores.
type Line struct {
	Number int                `json:"number"`
	Pieces []Piece            `json:"pieces"`
	Scores map[Method]float64 `json:"scores,omitempty"`
}

// Piece is a token of code, or other text.
type Piece struct {
	Text  string `json:"text"`
	Token *Token `json:"token,omitempty"`
}

// Token is what the reader and BAP make of a piece.
type Token struct {
	// Surprisal is in nats. Expected is what the reader thought likeliest there, and Chance how likely.
	Surprisal float64 `json:"surprisal"`
	Expected  string  `json:"expected"`
	Chance    float64 `json:"chance"`
	// Attention is its share of its function's, and Untrained that before training.
	Attention float64 `json:"attention"`
	Untrained float64 `json:"untrained"`
}

// Test is a test's result with the bug, and the lines that it ran.
type Test struct {
	ID        string `json:"id"`
	Fails     bool   `json:"fails"`
	Assertion string `json:"assertion,omitempty"`
	Message   string `json:"message,omitempty"`
	Lines     []int  `json:"lines"`
	// HeldBack means that the search for Patches did not have it.
	HeldBack bool `json:"heldBack"`
}

// Trace is a failing test's call of the focus, block by block.
type Trace struct {
	Test    trace.Test    `json:"test"`
	Entries []trace.Entry `json:"entries"`
	// Wrong is nil unless a run of the fixed code is known, and differs from this one.
	Wrong *Divergence `json:"wrong,omitempty"`
}

// Divergence is the first entry that ends differently in the fixed code.
type Divergence struct {
	Number int `json:"number"`
	// Should is that entry of the fixed run. Next is the line to which that run goes on, if it is another.
	Should trace.Entry `json:"should"`
	Next   int         `json:"next,omitempty"`
}

// Patch is one that `bugmap fix` gives when some tests are held back.
type Patch struct {
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Passes has an item for each of the case's tests.
	Passes []bool `json:"passes"`
}

//go:generate go run ./remake ../../../../examples course.json
//go:embed course.json
var stored []byte

// Stored gives the lessons on the examples.
func Stored() (*Course, error) {
	var course Course
	return &course, json.Unmarshal(stored, &course)
}

// WriteHTML writes one page that works with no network.
func (c *Course) WriteHTML(out io.Writer) error {
	page, err := standalone.Begin(out)
	if err != nil {
		return err
	}
	return page.End("lessons", c)
}
