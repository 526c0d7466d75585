package web

import (
	"context"
	"errors"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/plugins/sdk"
)

// TestResult is how one test ended on the code as it is. Index is its place in the run.
type TestResult struct {
	Index   int         `json:"index"`
	Suite   string      `json:"suite"`
	ID      string      `json:"id"`
	Outcome sdk.Outcome `json:"outcome"`
	Seconds float64     `json:"seconds"`
	// Aside says why the ranking ignores it, and Advice what to do about that.
	Aside  report.Aside `json:"aside,omitempty"`
	Advice string       `json:"advice"`
}

// TestOutput is the rest of a result, which is too much to send for every test.
type TestOutput struct {
	File    string      `json:"file"`
	Message string      `json:"message"`
	Output  string      `json:"output"`
	Frames  []sdk.Frame `json:"frames"`
}

// TestPlace names a result of a run.
type TestPlace struct {
	Run   int `json:"run"`
	Index int `json:"index"`
}

type result struct {
	report.Test
	// revision is the last one that did not have it as it is.
	revision int
}

func (run *testRun) addResult(test report.Test) {
	test.Lines = nil // those of the suspects come with the ranking
	run.app.change(func() { run.results = append(run.results, result{test, run.app.revision}) })
}

func (run *testRun) publishTests(diagnosis *core.Diagnosis) {
	tests := diagnosis.Ranking().Tests()
	run.app.change(func() { run.updateResults(tests) })
}

// updateResults takes what a diagnosis has learnt since the tests ended: their lines, and which are set aside.
func (run *testRun) updateResults(tests *report.Tests) {
	results := make([]result, len(tests.Results))
	for i, test := range tests.Results {
		results[i] = (result{test, run.app.revision})
		if i < len(run.results) && run.results[i].Aside == test.Aside {
			results[i].revision = run.results[i].revision
		}
	}
	run.results = results
	run.tests = tests
	run.status.Notes = []string{}
	run.status.Doubts = []string{}
	for _, note := range tests.Notes {
		if slices.Contains(tests.Leading, note) {
			run.status.Doubts = append(run.status.Doubts, report.Plain(note))
		} else {
			run.status.Notes = append(run.status.Notes, note)
		}
	}
	if tests.Confidence != nil {
		run.status.Confidence = report.Plain(tests.Confidence.Summary)
	}
	run.status.Formula = tests.Formula
	run.status.Edits = tests.Edits
	run.status.Untried = tests.Untried
	run.status.OutOfTime = tests.OutOfTime
	run.status.Unexplained = report.Plain(tests.Unexplained(nil))
}

func (run *testRun) resultsSince(revision int) (results []TestResult) {
	for i, r := range run.results {
		if r.revision >= revision {
			results = append(
				results,
				TestResult{i, r.Suite, report.Plain(r.ID), r.Outcome, r.Seconds, r.Aside, r.Advice},
			)
		}
	}
	return results
}

// Output gives what a test said, and where it failed.
func (a *App) Output(_ context.Context, place TestPlace) (*TestOutput, error) {
	run, err := a.latestRun()
	if err != nil {
		return nil, err
	}
	a.mutex.Lock()
	isKnown := place.Run == run.status.ID
	results := run.results
	a.mutex.Unlock()
	if !isKnown || place.Index < 0 || place.Index >= len(results) {
		return nil, errors.New("that test is not in the latest run")
	}
	test := results[place.Index]
	output := &TestOutput{
		Message: report.PlainLines(test.Message),
		Output:  report.PlainLines(test.Output),
		Frames:  []sdk.Frame{},
	}
	if test.File != "" {
		output.File = run.shown(test.File)
	}
	for _, frame := range test.Frames {
		output.Frames = append(
			output.Frames,
			sdk.Frame{File: run.shown(frame.File), Line: frame.Line, Function: report.Plain(frame.Function)},
		)
	}
	return output, nil
}
