package repair

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// These use the values that a failure's message states. It does not say which of two is the expected one, so both ways
// are tried. Their odds were set by judgement.
const (
	expectedText   sdk.EditKind = "expected_text"   // a string, changed as two texts differ
	expectedNumber sdk.EditKind = "expected_number" // a number, changed as two numbers differ
)

// statedEdits reads the first few different messages.
func statedEdits(f *source.File, within source.Span, failing []*diagnose.Test) (edits []proposedEdit) {
	const mostMessages = 5
	var messages []string
	for _, test := range failing {
		if len(messages) < mostMessages && !slices.Contains(messages, test.Message) {
			messages = append(messages, test.Message)
			edits = append(edits, textEdits(f, within, test.Message)...)
		}
	}
	return append(edits, numberEdits(f, within, messages)...)
}

// number takes in a word or a dot before it, so that a part of a name or of a version is not taken for one.
var number = regexp.MustCompile(`[\w.]*\d[\w.]*`)

func numberIn(text string) (value float64, isNumber bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

// numberPairs gives the two numbers of each message whose first line with numbers has exactly two.
func numberPairs(messages []string) (pairs [][2]float64) {
	for _, message := range messages {
		var values []float64
		for line := range strings.Lines(message) {
			for _, text := range number.FindAllString(line, -1) {
				if value, isNumber := numberIn(text); isNumber {
					values = append(values, value)
				}
			}
			if len(values) > 0 {
				break
			}
		}
		if len(values) == 2 && values[0] != values[1] {
			pairs = append(pairs, [2]float64(values))
		}
	}
	return pairs
}

// solutions gives the values that a constant would need. Any constant can be bent to pass one test, so it must either be
// the wrong result itself, or be off by the same amount or factor in all of several.
func solutions(constant float64, pairs [][2]float64) (values []float64) {
	const tolerance = 1e-9
	for _, pair := range pairs {
		if at := slices.Index(pair[:], constant); at >= 0 {
			values = append(values, pair[1-at])
		}
	}
	if len(pairs) < 2 {
		return values
	}
	agree := func(measure func([2]float64) float64) bool {
		differs := func(pair [2]float64) bool { return !(math.Abs(measure(pair)-measure(pairs[0])) < tolerance) }
		return !slices.ContainsFunc(pairs, differs)
	}
	difference := func(pair [2]float64) float64 { return pair[1] - pair[0] }
	ratio := func(pair [2]float64) float64 { return pair[1] / pair[0] }
	if agree(difference) {
		values = append(values, constant+difference(pairs[0]), constant-difference(pairs[0]))
	}
	if agree(ratio) && ratio(pairs[0]) != 0 {
		values = append(values, constant*ratio(pairs[0]), constant/ratio(pairs[0]))
	}
	return values
}

// numberEdits leaves 0 and 1 alone, which are seldom a quantity, and writes only short numbers.
func numberEdits(f *source.File, within source.Span, messages []string) (edits []proposedEdit) {
	const odds, significantDigits, mostDecimals = 0.05, 12, 4
	pairs := numberPairs(messages)
	for _, found := range number.FindAllStringIndex(f.Slice(within), -1) {
		span := source.Span{Start: within.Start + found[0], End: within.Start + found[1]}
		constant, isNumber := numberIn(f.Slice(span))
		if !isNumber || constant == 0 || constant == 1 {
			continue
		}
		for _, value := range solutions(constant, pairs) {
			rounded, _ := numberIn(strconv.FormatFloat(value, 'g', significantDigits, 64))
			text := strconv.FormatFloat(rounded, 'f', -1, 64)
			_, decimals, hasPoint := strings.Cut(text, ".")
			if !hasPoint && strings.Contains(f.Slice(span), ".") {
				text += ".0"
			}
			if rounded > 0 && len(decimals) <= mostDecimals {
				edits = append(edits, proposedEdit{source.Edit{Span: span, Replacement: text}, expectedNumber, odds})
			}
		}
	}
	return edits
}
