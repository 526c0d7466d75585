package web

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// TraceTarget says what to trace. Its zero value is the quickest failing test, in the most suspicious function.
type TraceTarget struct {
	Test string `json:"test,omitempty"`
	// Path has the function that holds Line or, with no Line, the one that is called Function.
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function,omitempty"`
	// The rest is as in core.TraceOptions.
	By    core.Granularity `json:"by,omitempty"`
	Call  int              `json:"call,omitempty"`
	Steps int              `json:"steps,omitempty"`
}

// TraceRequest has the options of the tests too, as they may have to run again.
type TraceRequest struct {
	Target  TraceTarget `json:"target"`
	Options TestOptions `json:"options"`
}

// TraceTask is work on a trace: recording it, or having the writer judge it.
type TraceTask string

const (
	taskTrace TraceTask = "trace"
	taskJudge TraceTask = "judge"
)

// TraceStatus is the state of the latest TraceTask.
type TraceStatus struct {
	Target TraceTarget `json:"target"`
	// Task has a Phase, Error, Stage, Done and Total as a run does.
	Task  TraceTask `json:"task"`
	Phase Phase     `json:"phase"`
	Error string    `json:"error"`
	Stage string    `json:"stage"`
	Done  int64     `json:"done"`
	Total int64     `json:"total"`
	// Timeline is the ID of the last one that was made, or 0. Changed means that its file is no longer as it was
	// traced.
	Timeline int  `json:"timeline"`
	Changed  bool `json:"changed"`
}

// Trace follows a failing test through a function, and Watch tells how it goes. The tests run again first if their
// copy is gone or out of date. It returns the revision that shows it.
func (a *App) Trace(ctx context.Context, request TraceRequest) (revision int, err error) {
	tests := TestRequest{Options: request.Options}
	fresh, err := a.newTestRun(ctx, &tests)
	if err != nil {
		return 0, err
	}
	defer fresh.closeUnlessStarted()
	if tests.NoTests {
		return 0, errors.New("a trace needs a failing test, and no tests were found")
	}
	wanted, file, err := fresh.requestFor(request.Target)
	if err != nil {
		return 0, err
	}
	a.switching.Lock()
	defer a.switching.Unlock()
	options, err := fresh.authorize(ctx, tests)
	if err != nil {
		return 0, err
	}
	run := fresh.project.testRun
	if !run.continueWithTrace(fresh.inputStamp) {
		run = fresh
		run.start(tests, options)
	}
	status := &TraceStatus{Target: request.Target, Task: taskTrace, Stage: "Waiting for the tests"}
	return run.startTraceTask(status, func(ctx context.Context) error {
		wanted.Progress = run.progressOf(status)
		return run.withDiagnosis(ctx, func(diagnosis *core.Diagnosis) error {
			trace, err := run.record(diagnosis, wanted, file)
			if err == nil {
				run.publishTimeline(ctx, run.timelineOf(diagnosis.Ranking(), trace, request.Target))
			}
			return err
		})
	}), nil
}

// requestFor also gives the file as the diagnosis knows it, if one is named.
func (run *testRun) requestFor(target TraceTarget) (request core.TraceRequest, file string, err error) {
	request = core.TraceRequest{
		Test:    target.Test,
		Options: core.TraceOptions{Granularity: target.By, Call: target.Call, Steps: target.Steps},
	}
	switch {
	case !slices.Contains([]core.Granularity{"", core.ByBlock, core.ByLine, core.ByFunction}, target.By):
		return request, "", fmt.Errorf("a trace is by block, line or function, and not by %q", target.By)
	case min(target.Call, target.Steps) < 0 || target.Steps > core.MostSteps:
		return request, "", fmt.Errorf("calls count from 1, and a trace has at most %d steps", core.MostSteps)
	case target.Path == "":
		return request, "", nil
	}
	e, err := run.app.entryAt(target.Path)
	if err != nil {
		return request, "", err
	}
	file, err = filepath.Rel(run.plan.Root, filepath.Join(e.location.Root, e.location.Name))
	file = filepath.ToSlash(file)
	request.Function = file + ":" + target.Function
	if target.Line > 0 {
		request.Function = fmt.Sprintf("%s:%d", file, target.Line)
	}
	return request, file, err
}

func (run *testRun) continueWithTrace(inputStamp string) (accepted bool) {
	if run == nil {
		return false
	}
	run.app.change(func() {
		accepted = run.acceptsTrace && run.inputStamp == inputStamp && (run.runCtx == nil || run.runCtx.Err() == nil)
		run.lastTraced = time.Now()
	})
	return accepted
}

// record uses the run's context, so it finishes even if another trace is asked for meanwhile: an interrupted runner
// cannot be used again.
func (run *testRun) record(diagnosis *core.Diagnosis, request core.TraceRequest, file string) (*core.Trace, error) {
	runCtx := locked(run.app, func() context.Context { return run.runCtx })
	if diagnosis != nil && len(diagnosis.Ranking().Failures()) == 0 {
		return nil, core.ErrNoFailure
	} else if diagnosis == nil || runCtx.Err() != nil {
		return nil, errors.New("the run of the tests ended before anything could be traced")
	}
	for _, failure := range diagnosis.Ranking().Failures() {
		if report.Plain(failure.ID) == request.Test {
			request.Test = failure.ID
		}
	}
	trace, err := diagnosis.Trace(runCtx, request)
	switch {
	case runCtx.Err() != nil:
		return nil, runCtx.Err()
	case err != nil:
		return nil, err
	case file != "" && trace.Path != file: // the request matches any path that ends so
		return nil, fmt.Errorf("no failing test ran that function of %s", run.shown(file))
	}
	return trace, nil
}

// startTraceTask must be called with the switching lock held. It replaces any task that is under way, and returns
// the revision that shows it.
func (run *testRun) startTraceTask(status *TraceStatus, work func(context.Context) error) (revision int) {
	a := run.app
	former := run.project.tracing
	former.abandon()
	a.change(func() {
		status.Phase = phaseRunning
		run.traceTask = status
	})
	run.project.tracing = start(context.Background(), func(ctx context.Context) {
		err := a.runJob(ctx, func(ctx context.Context) error {
			former.stop()
			return work(ctx)
		})
		a.change(func() {
			status.Phase, status.Error = phaseAfter(err)
		})
	})
	return locked(a, a.cursor).Revision
}

func (run *testRun) progressOf(status *TraceStatus) func(stage string, done, total int64) {
	return func(stage string, done, total int64) {
		run.app.change(func() {
			status.Stage = report.Plain(stage)
			status.Done = done
			status.Total = total
		})
	}
}

func (run *testRun) traceStatus() *TraceStatus {
	if run.traceTask == nil {
		return nil
	}
	status := *run.traceTask
	if t := run.timeline; t != nil {
		hash, known := run.hashes[t.recorded.Path]
		status.Timeline = t.ID
		status.Changed = known && hash != t.recorded.Hash
	}
	return &status
}

// StopTrace ends the trace task. Stopping a recording also stops the run of the tests. Stopping a judgement does not.
func (a *App) StopTrace(context.Context, struct{}) error {
	a.switching.Lock()
	defer a.switching.Unlock()
	run, err := a.latestRun()
	if err != nil {
		return err
	}
	isTracing := locked(a, func() bool {
		return run.traceTask != nil && run.traceTask.Task == taskTrace && run.traceTask.Phase == phaseRunning
	})
	run.project.tracing.abandon()
	if isTracing {
		run.project.testing.stop()
	}
	run.project.tracing.stop()
	return nil
}
