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
	// ID changes with the verdicts too, and Recording only with the entries.
	ID        int `json:"id"`
	Recording int `json:"recording"`
	// Aim asks for this very trace.
	Aim Aim `json:"aim"`
	// Trace has text that is safe to show. Its entries have no Code, as Text is the whole file that was traced.
	Trace core.Trace `json:"trace"`
	Text  string     `json:"text"`
	// Functions are those that the test ran, the most suspicious first.
	Functions []TracedFunction `json:"functions"`

	// recorded has no verdicts, and the case's own paths.
	recorded *core.Trace
}

// TracedFunction is a function that can be traced.
type TracedFunction struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

func (q *inquiry) timelineOf(ranking *core.Ranking, trace *core.Trace, asked Aim) *Timeline {
	t := &Timeline{Trace: q.shownTrace(trace), Functions: []TracedFunction{}, recorded: trace}
	t.Aim = Aim{
		Test: t.Trace.Test.ID, Path: t.Trace.Path, Function: trace.Function, By: trace.Granularity, Call: trace.Call, Steps: asked.Steps,
		Line: cmp.Or(asked.Line, trace.Line), // a lambda's first line would name the function around it
	}
	failures := ranking.Failures()
	ran := failures[slices.IndexFunc(failures, func(f core.Failure) bool { return f.ID == trace.Test.ID })].Lines
	for _, site := range ranking.Sites() {
		file, function := site.File, site.Function
		if file.Path == trace.Path {
			t.Text = file.Text
		}
		isInside := func(line int) bool {
			return file.LineAt(function.Body.Start) <= line && line <= file.LineAt(function.Body.End-1)
		}
		if function != nil && (len(ran) == 0 || slices.ContainsFunc(ran[file.Path], isInside)) {
			t.Functions = append(t.Functions, TracedFunction{q.shown(file.Path), file.LineAt(function.Start), report.Plain(core.QualifiedName(*function))})
		}
	}
	return t
}

// shownTrace copies a trace with escapes for what could hide or reorder text, as values are the project's and
// explanations a model's.
func (q *inquiry) shownTrace(trace *core.Trace) core.Trace {
	t := *trace
	t.Path, t.Function, t.Writer, t.Exit = q.shown(t.Path), report.Plain(t.Function), report.Plain(t.Writer), shownExit(t.Exit)
	t.Test.ID, t.Test.Assertion, t.Test.Message = report.Plain(t.Test.ID), report.Plain(t.Test.Assertion), plainText(t.Test.Message)
	t.Notes, t.Entries = slices.Clone(t.Notes), slices.Clone(t.Entries)
	for i, note := range t.Notes {
		t.Notes[i] = plainText(strings.TrimSuffix(note, " A larger --steps follows it further.")) // the page has a button for that
	}
	for i := range t.Entries {
		e := &t.Entries[i]
		e.Code, e.Exit, e.Variables = "", shownExit(e.Exit), slices.Clone(e.Variables)
		for j, v := range e.Variables {
			e.Variables[j] = core.TracedVariable{Name: report.Plain(v.Name), Before: report.Plain(v.Before), After: report.Plain(v.After), Changed: v.Changed}
		}
		if e.Verdict != nil {
			e.Verdict = &score.Verdict{Correct: e.Verdict.Correct, Explanation: plainText(e.Verdict.Explanation)}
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

// publishTimeline drops the work of an errand that has been abandoned.
func (q *inquiry) publishTimeline(errand context.Context, t *Timeline) {
	q.bench.change(func() {
		if errand.Err() != nil {
			return
		}
		if q.timeline, t.ID = t, q.bench.revision; t.Recording == 0 {
			t.Recording = t.ID
		}
	})
	q.project.compareWithDisk()
}

// Timeline gives the latest trace, or nil if there is none.
func (w *Workbench) Timeline(context.Context, struct{}) (*Timeline, error) {
	q, err := w.latestInquiry()
	if err != nil {
		return nil, err
	}
	return locked(w, func() *Timeline { return q.timeline }), nil
}
