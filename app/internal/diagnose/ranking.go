package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Ranking is a diagnosis as it stood at one moment. It is never changed, so any goroutine may read it.
type Ranking struct {
	Facts   *Facts
	Scores  *score.Ranking
	Options Options
	// Read is what the model has read, by path.
	Read map[string]FileReading
	// Summary has all but the results of Facts. Its own Results are those that were run later.
	Summary report.Tests
	// IgnoresEdits has the files whose edits the tests do not see.
	IgnoresEdits map[string]bool
	// Interrupted means that it was stopped before the budget ended.
	Interrupted bool
}

// HasSuspects reports whether there is anything to rank.
func (r *Ranking) HasSuspects() bool { return len(r.Facts.Suspects) > 0 }

// Failures describes the failing tests that are evidence, the quickest first.
func (r *Ranking) Failures() []Failure { return r.Facts.Failures(r.Options.TestTimeout) }

// byProbability gives the indexes of the suspects, the most suspicious first.
func byProbability(probabilities []float64) []int {
	order := make([]int, len(probabilities))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(probabilities[b], probabilities[a]) })
	return order
}

// ByProbability gives the indexes of the suspects, the most suspicious first.
func (r *Ranking) ByProbability() []int { return byProbability(r.Scores.Probabilities()) }

// Leaders gives the places of the most suspicious lines. As in the findings, a function's hottest line stands for all of it.
func (r *Ranking) Leaders(most int) (places []sdk.Frame) {
	probabilities := r.Scores.Probabilities()
	shares := r.Scores.FunctionShares()
	isRaised := make([]bool, len(shares))
	for _, i := range byProbability(probabilities) {
		if function := r.Scores.Facts.Candidates[i].Function; !isRaised[function] {
			isRaised[function] = true
			probabilities[i] = shares[function]
		}
	}
	order := byProbability(probabilities)
	for _, i := range order[:min(len(order), most)] {
		places = append(places, sdk.Frame{File: r.Facts.Suspects[i].Path, Line: r.Facts.Suspects[i].Line})
	}
	return places
}

// EachFile visits the files that have suspects, with their scores.
func (r *Ranking) EachFile(visit func(*source.File, report.Scored)) {
	probabilities := r.Scores.Probabilities()
	for _, path := range slices.Sorted(maps.Keys(r.Facts.Files)) {
		f := r.Facts.Files[path]
		scored := r.scoreFile(f, probabilities)
		if len(scored.Lines) > 0 {
			visit(f.File, scored)
		}
	}
}

// Report gives the ranking, whose lines' scores add up to 1.
func (r *Ranking) Report(method report.Method) *report.Report {
	builder := report.NewBuilder(r.Options.Scan.Top, r.Options.Scan.ContextLines)
	r.EachFile(func(file *source.File, scored report.Scored) {
		builder.Add(file, scored, max(0, scored.Tokens-r.Read[file.Path].NewTokens))
	})
	result := builder.Report(method)
	result.Tests = r.Tests()
	result.Complete = !r.Interrupted
	return result
}

// Confidence is nil but for the rankings that it is calibrated on: by coverage, once passing tests have had their turn,
// and by a bug report alone.
func (r *Ranking) Confidence() *score.Confidence {
	isByTests := r.Facts.HasPassing && r.Facts.hasCoverage()
	isByIssue := r.Facts.Matches != nil && len(r.Facts.Failing) == 0 && r.Options.Like == nil && r.Options.Since == nil
	if !r.HasSuspects() || !isByTests && !isByIssue {
		return nil
	}
	return r.Scores.Confidence(len(r.doubts()) > 0)
}

// Limits are the doubts, and the notes on what was not run or read.
func (r *Ranking) Limits() []string {
	var limits Notes
	for _, note := range slices.Concat(r.doubts(), r.Facts.Caveats, r.Facts.Notes, r.Facts.RoutineNotes, r.Summary.Notes) {
		limits.Add("%s", note) // a runner says the same again in a later run
	}
	return limits
}

// Tests gives the results of the tests, and the notes.
func (r *Ranking) Tests() *report.Tests {
	tests := r.Summary
	tests.Formula = r.Options.Formula
	tests.Signals = r.Scores.Weights().Meanings()
	tests.ByIssue = r.Options.Issue != nil
	tests.ByLikeness = r.Options.Like != nil
	tests.FailedSuites = r.Facts.FailedSuites
	spectrumNotes := r.spectrumNotes()
	hints := slices.Concat(r.changeNotes(), r.settingNotes(), r.dataNotes())
	tests.Notes = append([]string{}, slices.Concat(r.Limits(), hints, spectrumNotes)...)
	tests.Routine = slices.Concat(r.Facts.RoutineNotes, r.Summary.Routine, spectrumNotes)
	tests.Leading = slices.Concat(r.doubts(), r.Facts.Caveats, hints)
	tests.Confidence = r.Confidence()
	tests.Results = []report.Test{}
	later := slices.Clone(r.Summary.Results)
	for _, t := range r.Facts.Tests {
		result := t.Test
		result.Lines = sdk.Lines{}
		for _, i := range t.Ran {
			s := r.Facts.Suspects[i]
			result.Lines[s.Path] = append(result.Lines[s.Path], s.Line)
		}
		for _, lines := range result.Lines {
			slices.Sort(lines)
		}
		if i := slices.IndexFunc(
			later,
			func(other report.Test) bool { return other.Suite == t.Suite && other.ID == t.ID },
		); i >= 0 {
			result = later[i]
			later = slices.Delete(later, i, i+1)
		}
		tests.Results = append(tests.Results, result)
	}
	tests.Results = append(tests.Results, later...)
	return &tests
}

// spectrumNotes says why the spectrum cannot help, if it cannot.
func (r *Ranking) spectrumNotes() []string {
	const wideTie = 20
	best := 0.0
	tied, run := 0, 0
	for _, counts := range r.Scores.Facts.Tests.Counts {
		score := r.Options.Formula.Score(counts)
		if score > best {
			best = score
			tied = 0
		}
		if score == best {
			tied++
		}
		if counts.Failing > 0 {
			run++
		}
	}
	switch {
	case run < 2 || !r.Facts.hasCoverage():
	case len(r.Facts.Passing) == 0:
		return []string{
			"No passing test has run with coverage, so the spectrum only rules out the code that no failing test ran.",
		}
	case tied >= run:
		return []string{"The same tests run all the suspect lines, so the spectrum cannot tell them apart."}
	case tied >= wideTie:
		return []string{fmt.Sprintf(
			"%d lines tie for first in the spectrum. A passing test that runs some of them would part them.", tied,
		)}
	}
	return nil
}

func (r *Ranking) scoreFile(f *File, probabilities []float64) (scored report.Scored) {
	scored.Language = "unknown"
	scored.Outline = report.NoOutline
	if f.IsOutlined {
		scored.Language = r.Options.Scan.Plugins.ForFile(f.Path).Manifest().Language
		scored.Outline = report.FullOutline
	}
	if reading, isRead := r.Read[f.Path]; isRead {
		scored.Outline = reading.Scored.Outline
		scored.Tokens = reading.Scored.Tokens
	}
	for _, i := range f.SuspectsIn(1, f.LineCount()) {
		line := score.Line{Line: r.Facts.Suspects[i].Line}
		if reading := r.Scores.Facts.Readings[i]; reading != nil {
			line = *reading
		}
		line.Score = probabilities[i]
		line.Tests = r.Scores.Explain(i)
		scored.Lines = append(scored.Lines, line)
	}
	units, findings := f.unitsOf(scored.Lines, r.Options.Scan.Unit)
	scored.Findings = findings
	if r.Options.Scan.Unit != sdk.ByLine {
		scored.Units = units
	}
	return scored
}

// unitsOf adds up the lines of each unit, which gives the reasons of its hottest. The findings are the hottest unit of
// each function, with the score of the whole function: ranking them so finds the fault more often than by that unit's.
func (f *File) unitsOf(lines []score.Line, kind sdk.Unit) (units, findings []score.Unit) {
	hottestLine := map[sdk.Span]score.Line{}
	sums := map[sdk.Span]float64{}
	ofFunction := map[int]float64{}
	for _, line := range lines {
		ofFunction[f.functions[line.Line]] += line.Score
		span := f.unitAt(line.Line, kind)
		sums[span] += line.Score
		if other, isTaken := hottestLine[span]; !isTaken || line.Score > other.Score {
			hottestLine[span] = line
		}
	}
	hottestUnit := map[int]score.Unit{}
	for span, line := range hottestLine {
		unit := score.Unit{Line: line, Function: f.functionName(line.Line)}
		unit.Score = sums[span]
		unit.Line.Line, unit.EndLine = f.linesOf(span)
		units = append(units, unit)
		function := f.functions[line.Line]
		if other, isTaken := hottestUnit[function]; !isTaken || report.CompareUnits(unit, other) < 0 {
			hottestUnit[function] = unit
		}
	}
	slices.SortFunc(units, func(a, b score.Unit) int { return cmp.Or(a.Line.Line-b.Line.Line, b.EndLine-a.EndLine) })
	for function, unit := range hottestUnit {
		unit.Score = ofFunction[function]
		findings = append(findings, unit)
	}
	slices.SortFunc(findings, report.CompareUnits)
	return units, findings
}

// Line is a suspect as plain data, for measuring and for fitting the weights.
type Line struct {
	Path string
	Line int
	// Function is the line of its function's signature, or 0 outside any.
	Function int
	Code     string
	Counts   spectrum.Counts
	Features score.Features
}

// Lines gives every suspect.
func (r *Ranking) Lines() (lines []Line) {
	for i := range r.Facts.Suspects {
		lines = append(lines, r.LineOf(i))
	}
	return lines
}

// LineOf gives one suspect.
func (r *Ranking) LineOf(suspect int) Line {
	s := r.Facts.Suspects[suspect]
	f := r.Facts.Files[s.Path]
	counts := r.Scores.Facts.Tests.Counts[suspect]
	return Line{s.Path, s.Line, f.HeaderOf(s.Line), f.code[s.Line], counts, r.Scores.Features(suspect)}
}

// FunctionAt gives what Line.Function would be for any line of a suspect file, and -1 for any other file.
func (r *Ranking) FunctionAt(path string, line int) int {
	if f := r.Facts.Files[path]; f.has(line) {
		return f.HeaderOf(line)
	}
	return -1
}
