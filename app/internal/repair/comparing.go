package repair

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Edits that pass the same tests may differ on other inputs. This file has the runner call the function with each of
// them and with none. behaviour.go says what follows from that.

// function is one that lies in no other.
type function struct {
	file *diagnose.File
	sdk.Function
}

// function gives the one whose body holds all of an attempt's edits.
func (a *attempt) function() (f function, isFound bool) {
	file := a.file()
	if !file.IsOutlined {
		return f, false
	}
	holdsEdits := func(candidate sdk.Function) bool {
		// A statement that is put in or taken out takes the indentation before it and the line's end with it.
		body := sdk.Span{Start: candidate.Signature.End, End: file.LineSpan(file.LineAt(candidate.End - 1)).End}
		return !slices.ContainsFunc(a.edits, func(edit source.Edit) bool { return !body.Holds(sdk.Span(edit.Span)) })
	}
	i := slices.IndexFunc(file.Outline.Functions, holdsEdits)
	if i < 0 || file.Outline.Functions[i].Kind == sdk.Lambda {
		return f, false
	}
	return function{file, file.Outline.Functions[i]}, true
}

// comparePassing compares the edits that pass, function by function. Past the budget it does only the best one's.
func (s *Session) comparePassing(ctx context.Context, passing []*attempt) error {
	const mostFunctions, mostEdits = 3, 8
	var functions []function
	edits := map[function][]*attempt{}
	for _, a := range passing {
		f, isInFunction := a.function()
		if !isInFunction || a.behaviour != nil || len(edits[f]) == mostEdits {
			continue
		}
		if edits[f] == nil {
			functions = append(functions, f)
		}
		edits[f] = append(edits[f], a)
	}
	for i, f := range functions[:min(len(functions), mostFunctions)] {
		if i > 0 && s.deadline.Left() <= 0 {
			break
		}
		if err := s.compare(ctx, f, edits[f]); err != nil {
			return err
		}
	}
	return nil
}

// compare runs the tests with the first edit, as without it a failing one may stop before its later calls.
func (s *Session) compare(ctx context.Context, f function, attempts []*attempt) (err error) {
	const seconds, mostFailing, mostTests = 2, 4, 40
	t := s.search.tester
	lines := attempts[0].lines
	failing := t.testsThatRun(lines, t.failing)
	driver := s.harness.Driver(failing[0].Suite)
	if !driver.CanCompare() {
		return nil
	}
	tests := slices.Concat(failing[:min(len(failing), mostFailing)], t.testsThatRun(lines, t.passing))
	tests = slices.DeleteFunc(tests, func(test *diagnose.Test) bool { return test.Suite != failing[0].Suite })
	tests = within(tests, seconds+tests[0].Seconds, mostTests)

	comparison := f.comparisonOf(attempts)
	comparison.Tests = diagnose.IDsOf(tests)
	comparison.Seconds = seconds
	comparison.TestSeconds = t.editedTimeout(tests)
	if err := t.runner.Edit(attempts[0].contents()); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, t.runner.Edit(nil)) }()
	s.options.ShowProgress("Comparing the patches on more inputs", 0, 0)
	inputs, err := driver.Compare(ctx, comparison)
	if err != nil && ctx.Err() == nil {
		s.notes.Add("The patches of %s were not compared on more inputs: %v.", f.Name, err)
	}
	for i, b := range behavioursOf(inputs, len(attempts), diagnose.IDsOf(failing)) {
		attempts[i].behaviour = b
	}
	return nil
}

// comparisonOf has the original as its first version.
func (f function) comparisonOf(attempts []*attempt) sdk.Comparison {
	first := f.file.LineAt(f.Start)
	last := f.file.LineAt(f.End - 1)
	comparison := sdk.Comparison{
		File: f.file.Path, Function: f.Name, First: first, Versions: []string{f.file.Lines(first, last)},
	}
	for i, a := range attempts {
		edited := source.New(f.file.Path, f.file.Splice(a.edits...))
		editedLast := last + edited.LineCount() - f.file.LineCount()
		comparison.Versions = append(comparison.Versions, edited.Lines(first, editedLast))
		if i == 0 {
			comparison.Last = editedLast
		}
	}
	return comparison
}
