package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// The limits of the coverage matrix, and of the patches that a lesson shows.
const maxTests, maxFailing, maxPatches = 12, 4, 4

// Subject is a project with a bug.
type Subject struct {
	Name   string
	Target testrun.Target
	// Harness is nil if no test is to be run.
	Harness *testrun.Harness
	// Path is the file of the Answer, which is nil if it is not known.
	Path   string
	Answer *Answer
}

type recorder struct {
	Subject
	*Case
	reader  *Reader
	options repair.Options
	// content is the bytes of the file that is shown, and tests are those of the case.
	content []byte
	tests   []testrun.Ran
}

// Record finds out all that the lessons show of a subject. The options need the reader's engine.
func Record(ctx context.Context, reader *Reader, subject Subject, options repair.Options) (_ *Case, err error) {
	r := &recorder{Subject: subject, reader: reader, options: options}
	diagnosis, patches, err := r.diagnose(ctx)
	if err != nil {
		return nil, err
	}
	leaders := diagnosis.Leaders(1)
	if subject.Answer != nil {
		leaders = []sdk.Frame{{File: subject.Path, Line: subject.Answer.Line}}
	} else if len(leaders) == 0 {
		return nil, errors.New("no line is suspected, so there is nothing to teach from: name one with --answer")
	}
	r.Subject.Path = leaders[0].File
	location := source.Location{Root: subject.Target.Root, Name: leaders[0].File, Path: leaders[0].File}
	if r.Case, err = reader.Read(ctx, location, leaders[0].Line); err != nil {
		return nil, err
	}
	r.Case.Name, r.Case.Answer = report.Plain(subject.Name), subject.Answer
	if len(diagnosis.Failures()) == 0 {
		r.remark("No failing test was recorded, so the lessons on tests, traces and patches have nothing to show.")
		return r.Case, nil
	}
	r.content, err = r.Harness.Original(r.Subject.Path)
	if err == nil {
		err = r.recordTests(ctx, diagnosis)
	}
	if err == nil {
		err = r.recordTrace(ctx, diagnosis, r.fixed(patches), leaders[0].Line)
	}
	if err == nil {
		err = r.recordPatches(ctx)
	}
	return r.Case, cmp.Or(ctx.Err(), err)
}

func (r *recorder) remark(format string, values ...any) {
	r.Remarks = append(r.Remarks, report.Plain(fmt.Sprintf(format, values...)))
}

// diagnose does what `bugmap fix` does. With no failing test, it goes by the model alone.
func (r *recorder) diagnose(ctx context.Context) (*diagnose.Ranking, []repair.Patch, error) {
	if r.Harness != nil {
		session, err := repair.Begin(ctx, r.Target.Project, r.Harness, r.options)
		if err != nil {
			return nil, nil, err
		}
		if len(session.Ranking().Failures()) > 0 {
			proposal, err := session.Propose(ctx, repair.Request{Most: 1})
			if err != nil {
				return nil, nil, err
			}
			return session.Ranking(), proposal.Patches, ctx.Err()
		}
	}
	options := r.options
	options.InScope = r.Target.IsNamed
	if r.Subject.Answer != nil {
		options.InScope = func(path string) bool { return path == r.Subject.Path }
	}
	session, err := repair.Guess(ctx, r.Target.Project, options)
	if err != nil {
		return nil, nil, err
	}
	return session.Ranking(), nil, nil
}

// fixed gives the file with its known fix, or else with a patch that passes, or nil.
func (r *recorder) fixed(patches []repair.Patch) []byte {
	answer := r.Subject.Answer
	file := source.New("", r.content)
	if answer != nil && answer.Fixed != "" {
		return source.Splice(r.content, source.Edit{Span: file.LineSpan(answer.Line), Replacement: answer.Fixed + "\n"})
	}
	for _, p := range patches {
		if p.Verdict == repair.PassesAll && p.Path == r.Subject.Path && (answer == nil || answer.Line == p.Line) {
			r.remark("The fixed run is that of bugmap's own patch at line %d, which passes every test.", p.Line)
			return p.After
		}
	}
	return nil
}

func (r *recorder) isShown(line int) bool {
	return r.Lines[0].Number <= line && line <= r.Lines[len(r.Lines)-1].Number
}

func (r *recorder) plan() sdk.Plan {
	return sdk.Plan{TestSeconds: cmp.Or(r.options.TestTimeout, diagnose.DefaultTestTimeout).Seconds()}
}

// recordTests runs every test with coverage, which a diagnosis does only as far as it must.
func (r *recorder) recordTests(ctx context.Context, diagnosis *diagnose.Ranking) error {
	plan := r.plan()
	plan.Coverage = true
	results, err := r.Harness.RunWith(ctx, nil, nil, plan)
	if err != nil {
		return err
	}
	r.choose(results.Tests, diagnosis.Failures())
	spectra := testrun.Spectra(r.tests, r.Subject.Path)
	suspiciousness := map[int]float64{}
	diagnosis.EachFile(func(file *source.File, scored report.Scored) {
		for _, line := range scored.Lines {
			if file.Path == r.Subject.Path {
				suspiciousness[line.Line] = line.Score
			}
		}
	})
	for _, line := range r.Lines {
		if line.Scores != nil {
			line.Scores[Everything] = roundToFourDigits(suspiciousness[line.Number])
			for _, formula := range []spectrum.Formula{spectrum.Ochiai, spectrum.Tarantula, spectrum.DStar} {
				line.Scores[Method(formula)] = roundToFourDigits(formula.Score(spectra[line.Number]))
			}
		}
	}
	return nil
}

// choose takes the failing tests first, and then those that run something new in the focus, or in what is shown.
// Every other passing test is held back from the search for patches, as are all the failing ones but the first.
func (r *recorder) choose(all []testrun.Ran, failures []diagnose.Failure) {
	for _, f := range failures[:min(len(failures), maxFailing)] {
		r.add(testrun.Ran{Suite: f.Suite, Result: f.Result}, f.Assertion, len(r.tests) > 0)
	}
	passing := slices.DeleteFunc(slices.Clone(all), func(t testrun.Ran) bool { return t.Outcome != sdk.Passed })
	seen := map[string]bool{}
	failing := len(r.tests)
	priority := map[string]int{}
	for _, test := range passing {
		lines := r.linesOf(test)
		isInFocus := slices.ContainsFunc(
			lines,
			func(line int) bool { return r.Focus.First <= line && line <= r.Focus.Last },
		)
		for _, merit := range []bool{len(lines) > 0, isInFocus, !seen[fmt.Sprint(lines)]} {
			if merit {
				priority[test.ID]++
			}
		}
		seen[fmt.Sprint(lines)] = true
	}
	slices.SortStableFunc(passing, func(a, b testrun.Ran) int { return priority[b.ID] - priority[a.ID] })
	for i, test := range passing[:min(len(passing), maxTests-failing)] {
		r.add(test, "", i%2 == 0)
	}
	if len(r.tests) < len(all) {
		r.remark("Of %d tests, %d are shown, and the spectrum is of those alone.", len(all), len(r.tests))
	}
}

func (r *recorder) linesOf(test testrun.Ran) []int {
	return slices.DeleteFunc(
		append([]int{}, test.Lines[r.Subject.Path]...),
		func(line int) bool { return !r.isShown(line) },
	)
}

func (r *recorder) add(test testrun.Ran, assertion string, isHeldBack bool) {
	r.tests = append(r.tests, test)
	r.Tests = append(r.Tests, Test{
		ID:        report.Plain(test.ID),
		Fails:     testrun.IsFailure(test.Outcome),
		Assertion: report.Plain(assertion),
		Message:   r.message(test.Message),
		Lines:     r.linesOf(test),
		HeldBack:  isHeldBack,
	})
}

// message keeps the first lines, and no path of the machine that it was recorded on.
func (r *recorder) message(text string) string {
	const maxMessageLines = 6
	lines := strings.Split(strings.TrimSpace(withoutAddresses(strings.ReplaceAll(text, r.Target.Root, "."))), "\n")
	if len(lines) > maxMessageLines {
		lines = append(lines[:maxMessageLines], "…")
	}
	for i, line := range lines {
		lines[i] = report.Plain(line)
	}
	return strings.Join(lines, "\n")
}

// recordPatches searches with the weaker suite, and then runs each patch on all the tests that are shown.
func (r *recorder) recordPatches(ctx context.Context) error {
	options := r.options
	options.InScope = func(path string) bool { return path == r.Subject.Path }
	options.Hidden = func(test sdk.Test) bool {
		i := slices.IndexFunc(r.tests, func(shown testrun.Ran) bool { return shown.ID == test.ID })
		return i < 0 || r.Tests[i].HeldBack
	}
	if err := r.Harness.Edit(nil); err != nil {
		return err
	}
	weaker, err := repair.Begin(ctx, r.Target.Project, r.Harness, options)
	if err != nil || len(weaker.Ranking().Failures()) == 0 {
		return err
	}
	proposal, err := weaker.Propose(ctx, repair.Request{Most: maxPatches})
	if err != nil {
		return err
	}
	for _, p := range proposal.Patches {
		if p.Verdict != repair.PassesAll {
			continue
		}
		results, err := r.Harness.RunWith(ctx, map[string][]byte{p.Path: p.After}, r.tests, r.plan())
		if err != nil {
			return err
		}
		shown := changedLines(source.New("", p.Before), source.New("", p.After))
		for _, test := range r.tests {
			shown.Passes = append(shown.Passes, results.Passed(test))
		}
		r.Patches = append(r.Patches, shown)
	}
	return r.Harness.Edit(nil)
}

func changedLines(before, after *source.File) Patch {
	hunks, _ := patch.Hunks(before, after)
	first := hunks[0]
	last := hunks[len(hunks)-1]
	plain := func(text string) string {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		for i, line := range lines {
			lines[i] = plainKeepingTabs(line)
		}
		return strings.Join(lines, "\n")
	}
	return Patch{
		Line:   first.Line,
		Before: plain(before.Lines(first.Line, last.Line+last.Deleted-1)),
		After:  plain(after.Lines(first.NewLine, last.NewLine+last.Inserted-1)),
	}
}
