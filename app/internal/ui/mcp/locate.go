package mcp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

const locateDescription = "Rank the functions that probably hold the bug, each with its likeliest line and the reason. " +
	"With no arguments it runs the project's tests on a copy, which takes up to a minute or two. With a trace or a report it " +
	"runs nothing, unless run_tests is set. A second call on an unchanged project is instant."

type locateInput struct {
	Trace    string `json:"trace,omitempty" jsonschema:"a stack trace, or a log that holds one"`
	Report   string `json:"report,omitempty" jsonschema:"a bug report or an error message, in words"`
	RunTests bool   `json:"run_tests,omitempty" jsonschema:"run the tests too, when there is a trace or a report"`
	Page     int    `json:"page,omitempty" jsonschema:"which five functions to give, from 1"`
}

type located struct {
	Confidence   string    `json:"confidence,omitempty"`
	FailingCount int       `json:"failing_count"`
	Failing      []failure `json:"failing,omitempty" jsonschema:"the first of the failing tests"`
	Suspects     []suspect `json:"suspects"`
	NextPage     int       `json:"next_page,omitempty"`
	Limits       []string  `json:"limits,omitempty" jsonschema:"what limited the evidence"`
}

type failure struct {
	ID        string `json:"id,omitempty"`
	Assertion string `json:"assertion,omitempty"`
	Message   string `json:"message"`
}

func newFailure(id, assertion, message string) failure {
	return failure{plain(id, 300), plain(assertion, 300), plain(message, 800)}
}

type suspect struct {
	Path     string  `json:"path"`
	Function string  `json:"function,omitempty"`
	Share    float64 `json:"share" jsonschema:"the function's share of all suspicion, from 0 to 1"`
	Line     int     `json:"line"`
	Code     string  `json:"code"`
	Why      string  `json:"why"`
}

func rounded(share float64) float64 { return math.Round(1000*share) / 1000 }

func (s *server) locate(ctx context.Context, input locateInput) (result located, err error) {
	const pageSize, mostFailures = 5, 3
	given := symptoms{input.Trace, input.Report}
	r, err := s.current(ctx, given, input.RunTests || given == symptoms{})
	if err == nil {
		err = r.refine(ctx)
	}
	if err != nil {
		return result, err
	}
	ranking := r.diagnosis.Ranking()
	tests := ranking.Tests()
	if tests.Confidence != nil {
		result.Confidence = plain(tests.Confidence.Summary, longestMessage)
	}
	failures := ranking.Failures()
	result.FailingCount = tests.Evidence()
	for _, f := range failures[:min(len(failures), mostFailures)] {
		result.Failing = append(result.Failing, newFailure(f.ID, f.Assertion, f.Message))
	}
	result.Limits = limitsOf(tests)
	result.Suspects, result.NextPage = pageOf(r.suspects(ranking), input.Page, pageSize)
	return result, nil
}

func limitsOf(tests *report.Tests) (limits []string) {
	for _, note := range append([]string{tests.Unexplained(nil)}, tests.Notes...) {
		if note != "" && !slices.Contains(tests.Routine, note) {
			limits = append(limits, plain(note, longestMessage))
		}
	}
	return limits
}

func (r *run) suspects(ranking *core.Ranking) (suspects []suspect) {
	type finding struct {
		file *source.File
		score.Unit
	}
	var findings []finding
	ranking.EachFile(func(file *source.File, scored report.Scored) {
		for _, unit := range scored.Findings {
			findings = append(findings, finding{file, unit})
		}
	})
	slices.SortStableFunc(findings, func(a, b finding) int { return report.CompareUnits(a.Unit, b.Unit) })
	for _, f := range findings {
		suspects = append(suspects, suspect{
			Path: report.Plain(r.plan.Shown(f.file.Path)), Function: plain(f.Function, 200), Share: rounded(f.Score),
			Line: f.Line.Line, Code: plain(f.file.Line(f.Line.Line), 300), Why: plain(f.Tests.Why, 500),
		})
	}
	return suspects
}

const explainDescription = "Say what the evidence of the last locate is for one line: the tests that ran it, the edits " +
	"that were tried on it, and what each signal adds."

type explainInput struct {
	Path string `json:"path" jsonschema:"from the server's folder"`
	Line int    `json:"line"`
}

type explained struct {
	Code         string             `json:"code"`
	Share        float64            `json:"share" jsonschema:"the line's share of all suspicion, from 0 to 1"`
	Why          string             `json:"why"`
	FailingTests int                `json:"failing_tests" jsonschema:"how many ran it"`
	PassingTests int                `json:"passing_tests"`
	EditsTried   int                `json:"edits_tried"`
	Signals      map[string]float64 `json:"signals" jsonschema:"what each adds to its log-odds"`
}

func (s *server) explain(ctx context.Context, input explainInput) (result explained, err error) {
	if s.run == nil {
		return result, errors.New("there is no ranking yet: call locate first")
	}
	name, err := s.run.plan.NameOf(input.Path)
	if err != nil {
		return result, err
	}
	r, err := s.current(ctx, s.run.symptoms, s.run.hasTests)
	if err == nil {
		err = r.refine(ctx)
	}
	if err != nil {
		return result, err
	}
	if !slices.Contains(r.plan.Files, name) {
		return result, fmt.Errorf("%s is not a file of the project", input.Path)
	}
	if len(r.diagnosis.Ranking().Leaders(1)) == 0 {
		return result, errors.New("no line is a suspect: locate says why")
	}
	err = fmt.Errorf(
		"%s:%d is no suspect: it is past the file's end, is test code, has no code, or nothing ties it to the failure",
		input.Path,
		input.Line,
	)
	r.diagnosis.Ranking().EachFile(func(file *source.File, scored report.Scored) {
		line, isScored := scored.Line(input.Line)
		if file.Path != name || !isScored {
			return
		}
		t := line.Tests
		result = explained{
			plain(file.Line(line.Line), 300),
			rounded(line.Score),
			plain(t.Why, longestMessage),
			t.Failing,
			t.Passing,
			t.Edits,
			t.Weights,
		}
		err = nil
	})
	return result, err
}
