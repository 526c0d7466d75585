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

// Aim says what to trace. Its zero value is the quickest failing test, in the most suspicious function.
type Aim struct {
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
	Aim     Aim         `json:"aim"`
	Options TestOptions `json:"options"`
}

// TraceStatus is the latest thing that was asked about a trace.
type TraceStatus struct {
	Aim Aim `json:"aim"`
	// Errand is trace or verdicts. Its Phase, Error, Stage, Done and Total are as a run's.
	Errand string `json:"errand"`
	Phase  Phase  `json:"phase"`
	Error  string `json:"error"`
	Stage  string `json:"stage"`
	Done   int64  `json:"done"`
	Total  int64  `json:"total"`
	// Timeline is the ID of the last one that was made, or 0. Changed means that its file is no longer as it was traced.
	Timeline int  `json:"timeline"`
	Changed  bool `json:"changed"`
}

// Trace follows a failing test through a function, and Watch tells how it goes. The tests run again first if their
// copy is gone or out of date. It returns the revision that shows it.
func (w *Workbench) Trace(ctx context.Context, request TraceRequest) (revision int, err error) {
	tests := TestRequest{Options: request.Options}
	fresh, err := w.newInquiry(ctx, &tests)
	if err != nil {
		return 0, err
	}
	defer fresh.closeUnlessStarted()
	if tests.NoTests {
		return 0, errors.New("a trace needs a failing test, and no tests were found")
	}
	wanted, file, err := fresh.requestFor(request.Aim)
	if err != nil {
		return 0, err
	}
	w.switching.Lock()
	defer w.switching.Unlock()
	options, err := fresh.authorize(ctx, tests)
	if err != nil {
		return 0, err
	}
	q := fresh.project.inquiry
	if !q.goOnToTrace(fresh.stamp) {
		q = fresh
		q.start(tests, options)
	}
	status := &TraceStatus{Aim: request.Aim, Errand: "trace", Stage: "Waiting for the tests"}
	return q.startErrand(status, func(ctx context.Context) error {
		wanted.Progress = q.progressOf(status)
		return q.borrow(ctx, func(diagnosis *core.Diagnosis) error {
			trace, err := q.record(diagnosis, wanted, file)
			if err == nil {
				q.publishTimeline(ctx, q.timelineOf(diagnosis.Ranking(), trace, request.Aim))
			}
			return err
		})
	}), nil
}

// requestFor also gives the file as the diagnosis knows it, if one is named.
func (q *inquiry) requestFor(aim Aim) (request core.TraceRequest, file string, err error) {
	request = core.TraceRequest{Test: aim.Test, Options: core.TraceOptions{Granularity: aim.By, Call: aim.Call, Steps: aim.Steps}}
	switch {
	case !slices.Contains([]core.Granularity{"", core.ByBlock, core.ByLine, core.ByFunction}, aim.By):
		return request, "", fmt.Errorf("a trace is by block, line or function, and not by %q", aim.By)
	case min(aim.Call, aim.Steps) < 0 || aim.Steps > core.MostSteps:
		return request, "", fmt.Errorf("calls count from 1, and a trace has at most %d steps", core.MostSteps)
	case aim.Path == "":
		return request, "", nil
	}
	e, err := q.bench.entryAt(aim.Path)
	if err != nil {
		return request, "", err
	}
	file, err = filepath.Rel(q.plan.Root, filepath.Join(e.location.Root, e.location.Name))
	file = filepath.ToSlash(file)
	if request.Function = file + ":" + aim.Function; aim.Line > 0 {
		request.Function = fmt.Sprintf("%s:%d", file, aim.Line)
	}
	return request, file, err
}

func (q *inquiry) goOnToTrace(stamp string) (taken bool) {
	if q == nil {
		return false
	}
	q.bench.change(func() {
		taken, q.lastTraced = q.takesTrace && q.stamp == stamp && (q.life == nil || q.life.Err() == nil), time.Now()
	})
	return taken
}

// record works for as long as the run lives, even if another trace is asked for meanwhile: a runner that is
// interrupted is of no more use.
func (q *inquiry) record(diagnosis *core.Diagnosis, request core.TraceRequest, file string) (*core.Trace, error) {
	life := locked(q.bench, func() context.Context { return q.life })
	if diagnosis != nil && len(diagnosis.Ranking().Failures()) == 0 {
		return nil, core.ErrNoFailure
	} else if diagnosis == nil || life.Err() != nil {
		return nil, errors.New("the run of the tests ended before anything could be traced")
	}
	for _, failure := range diagnosis.Ranking().Failures() {
		if report.Plain(failure.ID) == request.Test {
			request.Test = failure.ID
		}
	}
	trace, err := diagnosis.Trace(life, request)
	switch {
	case life.Err() != nil:
		return nil, life.Err()
	case err != nil:
		return nil, err
	case file != "" && trace.Path != file: // a trace takes it for the end of any path
		return nil, fmt.Errorf("no failing test ran that function of %s", q.shown(file))
	}
	return trace, nil
}

// startErrand needs switching. It takes the place of any errand that is under way, and gives the revision that shows it.
func (q *inquiry) startErrand(status *TraceStatus, work func(context.Context) error) (revision int) {
	w, former := q.bench, q.project.tracing
	former.abandon()
	w.change(func() { status.Phase, q.errand = phaseRunning, status })
	q.project.tracing = start(context.Background(), func(ctx context.Context) {
		err := w.runJob(ctx, func(ctx context.Context) error {
			former.stop()
			return work(ctx)
		})
		w.change(func() { status.Phase, status.Error = endingOf(err) })
	})
	return locked(w, w.cursor).Revision
}

func (q *inquiry) progressOf(status *TraceStatus) func(stage string, done, total int64) {
	return func(stage string, done, total int64) {
		q.bench.change(func() { status.Stage, status.Done, status.Total = report.Plain(stage), done, total })
	}
}

func (q *inquiry) traceStatus() *TraceStatus {
	if q.errand == nil {
		return nil
	}
	status := *q.errand
	if t := q.timeline; t != nil {
		hash, known := q.hashes[t.recorded.Path]
		status.Timeline, status.Changed = t.ID, known && hash != t.recorded.Hash
	}
	return &status
}

// StopTrace ends the errand. A tracer cannot be ended without its run, but a writer can.
func (w *Workbench) StopTrace(context.Context, struct{}) error {
	w.switching.Lock()
	defer w.switching.Unlock()
	q, err := w.latestInquiry()
	if err != nil {
		return err
	}
	isTracing := locked(w, func() bool { return q.errand != nil && q.errand.Errand == "trace" && q.errand.Phase == phaseRunning })
	if q.project.tracing.abandon(); isTracing {
		q.project.testing.stop()
	}
	q.project.tracing.stop()
	return nil
}
