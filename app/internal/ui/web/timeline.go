package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
)

// Timeline is a trace as a page shows it.
type Timeline struct {
	// ID changes with the judgements too, and Recording only with the entries.
	ID        int `json:"id"`
	Recording int `json:"recording"`
	// Target would record the same trace again.
	Target TraceTarget `json:"target"`
	// Trace has text that is safe to show. Its entries have no Code, as Text is the whole file that was traced.
	Trace core.Trace `json:"trace"`
	Text  string     `json:"text"`
	// Functions are those that the test ran, the most suspicious first.
	Functions []TracedFunction `json:"functions"`

	// recorded has no judgements, and the diagnosis's own paths.
	recorded *core.Trace
}

// TracedFunction is a function that can be traced.
type TracedFunction struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

func (run *testRun) timelineOf(ranking *core.Ranking, trace *core.Trace, asked TraceTarget) *Timeline {
	t := &Timeline{Trace: run.shownTrace(trace), Functions: []TracedFunction{}, recorded: trace}
	t.Target = TraceTarget{
		Test:     t.Trace.Test.ID,
		Path:     t.Trace.Path,
		Function: trace.Function,
		By:       trace.Granularity,
		Call:     trace.Call,
		Steps:    asked.Steps,
		Line:     cmp.Or(asked.Line, trace.Line), // a lambda's first line would name the function around it
	}
	failures := ranking.Failures()
	ran := failures[slices.IndexFunc(failures, func(f core.Failure) bool { return f.ID == trace.Test.ID })].Lines
	for _, site := range ranking.Sites() {
		file := site.File
		function := site.Function
		if file.Path == trace.Path {
			t.Text = file.Text
		}
		isInside := func(line int) bool {
			return file.LineAt(function.Body.Start) <= line && line <= file.LineAt(function.Body.End-1)
		}
		if function != nil && (len(ran) == 0 || slices.ContainsFunc(ran[file.Path], isInside)) {
			t.Functions = append(
				t.Functions,
				TracedFunction{
					run.shown(file.Path),
					file.LineAt(function.Start),
					report.Plain(core.QualifiedName(*function)),
				},
			)
		}
	}
	return t
}

// shownTrace copies a trace with escapes for what could hide or reorder text, as values are the project's and
// explanations a model's.
func (run *testRun) shownTrace(trace *core.Trace) core.Trace {
	t := *trace
	t.Path = run.shown(t.Path)
	t.Function = report.Plain(t.Function)
	t.Writer = report.Plain(t.Writer)
	t.Exit = shownExit(t.Exit)
	t.Test.ID = report.Plain(t.Test.ID)
	t.Test.Assertion = report.Plain(t.Test.Assertion)
	t.Test.Message = report.PlainLines(t.Test.Message)
	t.Notes = slices.Clone(t.Notes)
	t.Entries = slices.Clone(t.Entries)
	for i, note := range t.Notes {
		t.Notes[i] = report.PlainLines(
			strings.TrimSuffix(note, " A larger --steps follows it further."),
		) // the page has a button for that
	}
	for i := range t.Entries {
		e := &t.Entries[i]
		e.Code = ""
		e.Exit = shownExit(e.Exit)
		e.Variables = slices.Clone(e.Variables)
		for j, v := range e.Variables {
			e.Variables[j] = core.TracedVariable{
				Name:    report.Plain(v.Name),
				Before:  report.Plain(v.Before),
				After:   report.Plain(v.After),
				Changed: v.Changed,
			}
		}
		if e.Verdict != nil {
			e.Verdict = &score.Judgement{
				Correct:     e.Verdict.Correct,
				Explanation: report.PlainLines(e.Verdict.Explanation),
			}
		}
	}
	return t
}

func shownExit(exit *core.TracedExit) *core.TracedExit {
	if exit == nil {
		return nil
	}
	return &core.TracedExit{How: exit.How, Value: report.Plain(exit.Value)}
}

// publishTimeline drops the work of a task that has been abandoned.
func (run *testRun) publishTimeline(task context.Context, t *Timeline) {
	run.app.change(func() {
		if task.Err() != nil {
			return
		}
		run.timeline = t
		t.ID = run.app.revision
		if t.Recording == 0 {
			t.Recording = t.ID
		}
	})
	run.project.compareWithDisk()
}

// Timeline gives the latest trace, or nil if there is none.
func (a *App) Timeline(context.Context, struct{}) (*Timeline, error) {
	run, err := a.latestRun()
	if err != nil {
		return nil, err
	}
	return locked(a, func() *Timeline { return run.timeline }), nil
}
