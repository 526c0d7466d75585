package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/spectrum"
	"bugmap/plugins/sdk"
)

// EachFile visits the files that have suspects, with their scores as they stand. It needs no engine.
func (c *Case) EachFile(visit func(*source.File, report.Scored)) {
	means := map[string]float64{}
	for _, w := range Witnesses {
		for _, s := range c.suspects {
			means[w.Name] += w.Weigh(&s.signs) / float64(len(c.suspects))
		}
	}
	for _, f := range c.files {
		if f == nil {
			continue
		}
		if scored := c.score(f, means); len(scored.Lines) > 0 {
			visit(f.File, scored)
		}
	}
}

// Report gives the ranking as it stands. Its lines' scores add up to 1.
func (c *Case) Report() *report.Report {
	builder := report.NewBuilder(c.Scan.Top, c.Scan.ContextLines)
	c.EachFile(func(file *source.File, scored report.Scored) {
		builder.Add(file, scored, max(0, scored.Tokens-c.files[file.Path].readTokens))
	})
	result := builder.Report(report.Method{
		Model: c.Engine.ModelName(), Probe: c.Engine.ProbeName(), ProbeHash: c.Engine.ProbeHash(), Device: c.Engine.Device(),
		Ranking: cmp.Or(c.Scan.Method, evidence.Fused), Context: string(c.Scan.Context), Unit: c.Scan.Unit, Reduction: c.Scan.Reduction,
	})
	result.Tests, result.Complete = c.Tests(), !c.interrupted
	return result
}

// byBlame gives the suspects, the most suspicious first.
func (c *Case) byBlame() []*suspect {
	return slices.SortedStableFunc(slices.Values(c.suspects), func(a, b *suspect) int { return cmp.Compare(b.blame, a.blame) })
}

// Leaders gives the places of the most suspicious lines.
func (c *Case) Leaders(most int) (places []sdk.Frame) {
	for _, s := range c.byBlame() {
		if places = append(places, sdk.Frame{File: s.file.Path, Line: s.line}); len(places) == most {
			break
		}
	}
	return places
}

// Tests gives the results of the tests, and the notes.
func (c *Case) Tests() *report.Tests {
	tests := &report.Tests{
		Formula: c.Formula, Results: []report.Test{}, Notes: slices.Concat(c.notes, c.readingNotes(), c.spectrumNotes(), c.timeNotes()),
		Edits: len(c.attempts), Untried: c.untried(), Seconds: round(time.Since(c.started).Seconds()),
		OutOfTime: c.outOfTime, FailedSuites: c.failedSuites,
	}
	if tests.Notes == nil {
		tests.Notes = []string{}
	}
	if c.rig != nil {
		tests.Sandbox, tests.Isolation = string(c.rig.Sandbox()), c.rig.Isolation()
	}
	for _, t := range c.tests {
		result := t.Test
		result.Lines = sdk.Lines{}
		for s := range t.ran {
			result.Lines[s.file.Path] = append(result.Lines[s.file.Path], s.line)
		}
		for _, lines := range result.Lines {
			slices.Sort(lines)
		}
		tests.Results = append(tests.Results, result)
	}
	return tests
}

// spectrumNotes says why the spectrum cannot help, if it cannot.
func (c *Case) spectrumNotes() []string {
	const wideTie = 20
	tied, run := 0, 0
	for _, s := range c.suspects {
		tied, run = tied+int(s.signs[spectrumBest]), run+int(flag(s.failing > 0))
	}
	switch {
	case run < 2 || len(c.failing[0].Lines) == 0:
	case len(c.passing) == 0:
		return []string{"No passing test has run with coverage, so the spectrum only rules out the code that no failing test ran."}
	case tied >= run:
		return []string{"The same tests run all the suspect lines, so the spectrum cannot tell them apart."}
	case tied >= wideTie:
		return []string{fmt.Sprintf("%d lines tie for first in the spectrum. A passing test that runs some of them would part them.", tied)}
	}
	return nil
}

func (c *Case) countsOf(s *suspect) spectrum.Counts {
	return spectrum.Counts{Failing: s.failing, OfFailing: len(c.failing), Passing: s.passing, OfPassing: len(c.passing)}
}

func (c *Case) score(f *suspectFile, means map[string]float64) (scored report.Scored) {
	scored.Language, scored.Outline = "unknown", report.NoOutline
	if f.plugin != nil {
		scored.Language, scored.Outline = f.plugin.Manifest().Language, report.FullOutline
	}
	if f.inspection != nil {
		scored.Outline, scored.Tokens = f.inspection.Scored.Outline, f.inspection.Scored.Tokens
	}
	units, hottest := map[sdk.Span]evidence.Unit{}, map[int]evidence.Unit{}
	for _, s := range f.suspects {
		if s == nil {
			continue
		}
		line := evidence.Line{Line: s.line}
		if s.read != nil {
			line = *s.read
		}
		line.Score, line.Tests = s.blame, c.explain(s, means)
		scored.Lines = append(scored.Lines, line)

		span := f.unitAt(s.line, c.Scan.Unit)
		unit := units[span]
		if unit.Tests == nil || s.blame > f.suspects[unit.Line.Line].blame {
			// A unit gives the reasons of its hottest line.
			line.Score = unit.Score
			unit.Line = line
		}
		unit.Score, unit.Function = unit.Score+s.blame, s.function().name()
		units[span] = unit
	}
	for span, unit := range units {
		owner := f.owners[unit.Line.Line]
		unit.Line.Line, unit.EndLine = f.linesOf(span)
		if holder, taken := hottest[owner]; !taken || report.CompareUnits(unit, holder) < 0 {
			hottest[owner] = unit
		}
		if c.Scan.Unit != sdk.ByLine {
			scored.Units = append(scored.Units, unit)
		}
	}
	slices.SortFunc(scored.Units, func(a, b evidence.Unit) int { return cmp.Or(a.Line.Line-b.Line.Line, b.EndLine-a.EndLine) })
	scored.Findings = slices.SortedFunc(maps.Values(hottest), report.CompareUnits)
	return scored
}

// unitAt gives the innermost unit that holds a line, or else the line.
func (f *suspectFile) unitAt(line int, unit sdk.Unit) sdk.Span {
	statement := f.statements[line]
	switch {
	case unit == sdk.ByFunction && f.owners[line] >= 0:
		return f.outline.Functions[f.owners[line]].Span
	case unit == sdk.ByStatement && statement >= 0:
		return f.outline.Statements[statement].Span
	case unit == sdk.ByBlock && statement >= 0:
		for _, block := range slices.Backward(f.outline.Blocks) {
			if block.Holds(f.outline.Statements[statement].Span) {
				return block
			}
		}
	}
	return sdk.Span(f.LineSpan(line))
}

func round(value float64) float64 { return math.Round(value*1e4) / 1e4 }

func (c *Case) explain(s *suspect, means map[string]float64) *evidence.Tested {
	tested := &evidence.Tested{
		Counts: c.countsOf(s), Spectrum: round(c.Formula.Score(c.countsOf(s))), Frame: s.frame, Changed: s.changed,
		Edits: s.tried, Verdict: s.verdict, Weights: map[string]float64{},
	}
	for _, w := range Witnesses {
		tested.Weights[w.Name] = round(w.Weigh(&s.signs) - means[w.Name])
	}
	if s.verdict != nil {
		tested.Weights["verdicts"] = round(s.doubt)
	}
	if best := c.bestOf(s); best != nil {
		edit := widen(s.file.Text, best.edits[0].Narrow(s.file.Text))
		tested.Edit = &evidence.TriedEdit{Kind: string(best.Kind), Old: s.file.Slice(edit.Span), New: edit.Replacement, Fixed: best.Fixed, Broke: best.Broke}
	}
	tested.Why = strings.Join(reasons(tested, s.frameOfFunction > 0), "; ")
	return tested
}
