package web

import (
	"context"
	"errors"
	"strings"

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
	// Aside says why it is no evidence, and Advice what to do about that.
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

func (q *inquiry) addResult(test report.Test) {
	test.Lines = nil // those of the suspects come with the ranking
	q.bench.change(func() { q.results = append(q.results, result{test, q.bench.revision}) })
}

func (q *inquiry) publishTests(diagnosis *core.Diagnosis) {
	tests := diagnosis.Ranking().Tests()
	q.bench.change(func() { q.adopt(tests) })
}

// adopt takes what a diagnosis has learnt of its tests since they ended: their lines, and which are set aside.
func (q *inquiry) adopt(tests *report.Tests) {
	results := make([]result, len(tests.Results))
	for i, test := range tests.Results {
		if results[i] = (result{test, q.bench.revision}); i < len(q.results) && q.results[i].Aside == test.Aside {
			results[i].revision = q.results[i].revision
		}
	}
	q.results, q.status.Notes = results, tests.Notes
	q.status.Formula, q.status.Edits, q.status.Untried = tests.Formula, tests.Edits, tests.Untried
	q.status.OutOfTime = tests.OutOfTime
	q.status.Unexplained = report.Plain(tests.Unexplained(nil))
}

func (q *inquiry) resultsSince(revision int) (results []TestResult) {
	for i, r := range q.results {
		if r.revision >= revision {
			results = append(results, TestResult{i, r.Suite, report.Plain(r.ID), r.Outcome, r.Seconds, r.Aside, r.Advice})
		}
	}
	return results
}

// Output gives what a test said, and where it failed.
func (w *Workbench) Output(_ context.Context, place TestPlace) (*TestOutput, error) {
	q, err := w.latestInquiry()
	if err != nil {
		return nil, err
	}
	w.mutex.Lock()
	isKnown, results := place.Run == q.status.ID, q.results
	w.mutex.Unlock()
	if !isKnown || place.Index < 0 || place.Index >= len(results) {
		return nil, errors.New("that test is not in the latest run")
	}
	test := results[place.Index]
	output := &TestOutput{Message: plainText(test.Message), Output: plainText(test.Output), Frames: []sdk.Frame{}}
	if test.File != "" {
		output.File = q.shown(test.File)
	}
	for _, frame := range test.Frames {
		output.Frames = append(output.Frames, sdk.Frame{File: q.shown(frame.File), Line: frame.Line, Function: report.Plain(frame.Function)})
	}
	return output, nil
}

// plainText is report.Plain for many lines.
func plainText(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = report.Plain(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
