package sdk

import (
	"bytes"
	"fmt"
	"slices"
)

// Token is a span of the text with a finite score.
type Token struct {
	Span
	Score float64
}

// Unit is what token scores are rolled up to.
type Unit string

// The units.
const (
	ByLine      Unit = "line"
	ByStatement Unit = "statement"
	ByBlock     Unit = "block"
	ByFunction  Unit = "function"
)

// Reduction names a way to make one score of many. A plugin may add its own, in lower case with underscores.
type Reduction string

// The reductions that every built-in plugin offers.
const (
	Sum  Reduction = "sum"
	Mean Reduction = "mean"
	Max  Reduction = "max"
)

// Score is the score of one unit.
type Score struct {
	Span
	// Index is the unit's place in [Outline.Units]: for a line, its number counted from 0.
	Index int `json:"index"`
	// Tokens is how many tokens went into Value.
	Tokens int     `json:"tokens"`
	Value  float64 `json:"value"`
}

// Units gives the spans of one kind of unit in text. A line includes its line feed.
func (o *Outline) Units(text []byte, unit Unit) ([]Span, error) {
	var spans []Span
	switch unit {
	case ByLine:
		start := 0
		for line := range bytes.Lines(text) {
			spans = append(spans, Span{start, start + len(line)})
			start += len(line)
		}
	case ByStatement:
		for _, statement := range o.Statements {
			spans = append(spans, statement.Span)
		}
	case ByBlock:
		spans = slices.Clone(o.Blocks)
	case ByFunction:
		for _, function := range o.Functions {
			spans = append(spans, function.Span)
		}
	default:
		return nil, fmt.Errorf("unknown unit %q", unit)
	}
	return spans, nil
}

// Reducer gives the function for [Sum], [Mean] or [Max], and nil for any other reduction.
func (r Reduction) Reducer() func(scores []float64) float64 {
	switch r {
	case Sum:
		return sum
	case Mean:
		return func(scores []float64) float64 { return sum(scores) / float64(len(scores)) }
	case Max:
		return slices.Max[[]float64]
	}
	return nil
}

func sum(scores []float64) (total float64) {
	for _, score := range scores {
		total += score
	}
	return total
}

// Aggregate rolls token scores up to units, and so defines what [OpAggregate] must do.
//
// A token belongs to the innermost unit that holds its first byte that is not ASCII white space, or its first byte
// if it has no other. It is unscored if it is empty, or if that byte is in a comment, in a docstring or on a line
// with no code. Units that get no token are left out. The spans of outline and tokens must lie within text.
func Aggregate(
	text []byte,
	outline *Outline,
	tokens []Token,
	unit Unit,
	reduce func([]float64) float64,
) ([]Score, error) {
	units, err := outline.Units(text, unit)
	if err != nil {
		return nil, err
	}
	owners := make([]int32, len(text)) // for each byte, 1 + the index of its unit
	for i, span := range units {
		for at := span.Start; at < span.End; at++ {
			owners[at] = int32(i + 1)
		}
	}
	for _, span := range unscoredSpans(text, outline) {
		clear(owners[span.Start:span.End])
	}

	gathered := make([][]float64, 1+len(units))
	for _, token := range tokens {
		if token.Start < token.End {
			owner := owners[anchor(text, token.Span)]
			gathered[owner] = append(gathered[owner], token.Score)
		}
	}
	var scores []Score
	for i, own := range gathered[1:] {
		if len(own) > 0 {
			scores = append(scores, Score{Span: units[i], Index: i, Tokens: len(own), Value: reduce(own)})
		}
	}
	return scores, nil
}

const whiteSpace = " \t\n\v\f\r"

func anchor(text []byte, token Span) int {
	if rest := bytes.TrimLeft(text[token.Start:token.End], whiteSpace); len(rest) > 0 {
		return token.End - len(rest)
	}
	return token.Start
}

// unscoredSpans gives the comments, the docstrings, and the lines that hold nothing else.
func unscoredSpans(text []byte, outline *Outline) []Span {
	spans := slices.Concat(outline.Comments, outline.Docstrings)
	code := bytes.Clone(text)
	for _, span := range spans {
		copy(code[span.Start:], bytes.Repeat([]byte{' '}, span.End-span.Start))
	}
	start := 0
	for line := range bytes.Lines(text) {
		end := start + len(line)
		if len(bytes.TrimLeft(code[start:end], whiteSpace)) == 0 {
			spans = append(spans, Span{start, end})
		}
		start = end
	}
	return spans
}
