package tested

import (
	"encoding/json"
	"fmt"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
)

// Line is a suspect line, with its label.
type Line struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Function is the line of its function's signature, or 0 outside any.
	Function         int              `json:"function"`
	Counts           spectrum.Counts  `json:"counts"`
	Features         recordedFeatures `json:"signs"`
	Words            int              `json:"words"`
	Faulty           bool             `json:"faulty,omitempty"`
	InFaultyFunction bool             `json:"in_faulty_function,omitempty"`
	// Rest is what the other lines of its function added to its log-odds, in a record that leaves them out.
	Rest float64 `json:"rest,omitempty"`
}

// LineOf gives a suspect that is not known to be faulty.
func LineOf(suspect diagnose.Line) Line {
	return Line{
		Path: suspect.Path, Line: suspect.Line, Function: suspect.Function, Counts: suspect.Counts,
		Features: recordedFeatures(suspect.Features), Words: len(corpus.Words(suspect.Code)),
	}
}

// Label gives the suspects of a ranking. Faulty has the faulty lines, by file.
func Label(ranking *diagnose.Ranking, faulty map[string][]int) (lines []Line) {
	for _, suspect := range ranking.Lines() {
		line := LineOf(suspect)
		line.Faulty = slices.Contains(faulty[suspect.Path], suspect.Line)
		line.InFaultyFunction = slices.ContainsFunc(faulty[suspect.Path], func(at int) bool {
			return ranking.FunctionAt(suspect.Path, at) == suspect.Function
		})
		lines = append(lines, line)
	}
	return lines
}

// Named gives its features.
func (l Line) Named() score.Features { return score.Features(l.Features) }

// recordedFeatures are written by name. Records of bugmap 0.1 have a list, in the order of listedFeatures.
type recordedFeatures score.Features

var listedFeatures = []string{
	"model.line",
	"model.function",
	"model.function_size",
	"model.header",
	"model.outside_functions",
	"spectrum.line",
	"spectrum.function",
	"spectrum.best",
	"spectrum.failing_share",
	"spectrum.never_passing",
	"trace.line",
	"trace.function",
	"names.function",
	"names.file",
	"names.called_by_test",
	"names.words_of_line",
	"names.words_of_function",
	"edits.helps",
	"edits.helps_safely",
	"edits.helps_in_function",
	"edits.moved",
	"edits.without_effect",
	"edits.tried",
	"edits.passes",
	"edits.likely",
	"changes.changed",
	"changes.revert_passes",
}

// UnmarshalJSON implements [json.Unmarshaler].
func (f *recordedFeatures) UnmarshalJSON(text []byte) error {
	if len(text) == 0 || text[0] != '[' {
		return json.Unmarshal(text, (*score.Features)(f))
	}
	var values []float64
	if err := json.Unmarshal(text, &values); err != nil {
		return err
	}
	if len(values) != len(listedFeatures) {
		return fmt.Errorf("a list of features has %d numbers, not %d", len(values), len(listedFeatures))
	}
	*f = recordedFeatures{}
	for i, name := range listedFeatures {
		(*f)[name] = values[i]
	}
	return nil
}
