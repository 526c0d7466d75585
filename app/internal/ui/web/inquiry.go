package web

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score/spectrum"
)

// RunStatus is the latest run of the tests, but for its results and its ranking.
type RunStatus struct {
	ID      int         `json:"id"`
	Request TestRequest `json:"request"`
	Phase   Phase       `json:"phase"`
	Error   string      `json:"error"`
	// Stage is what it is doing. A Total of 0 is not known.
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`

	Formula spectrum.Formula `json:"formula,omitempty"`
	Notes   []string         `json:"notes"`
	// Edits is how many were run, and Untried how many were listed and not reached.
	Untried int `json:"untried"`
	Edits   int `json:"edits"`
	// OutOfTime means that the budget ended the search for edits. Unexplained says what is red and is no evidence.
	OutOfTime   bool   `json:"outOfTime"`
	Unexplained string `json:"unexplained"`
	// Ranked is the revision at which the ranking last moved, or lapsed for a file. It is 0 until there is one.
	Ranked  int     `json:"ranked"`
	Patches []Patch `json:"patches"`
	// Trace is nil until one is asked for.
	Trace *TraceStatus `json:"trace"`
}

// inquiry is one run of the tests, and the traces and the search for a fix that may follow it.
type inquiry struct {
	bench      *Workbench
	project    *openProject
	plan       *core.Plan
	hasStarted bool
	// stamp changes with anything that would make another run differ from this one.
	stamp     string
	fixWanted chan struct{}
	// turn is held to use the diagnosis, which is lent once there is one.
	turn *semaphore.Weighted
	lent *core.Diagnosis

	// The rest is under the workbench's lock.
	status RunStatus
	// life, which is nil at first, ends when the copy is of no more use.
	life context.Context
	// takesFix and takesTrace mean that its diagnosis can still be asked for patches, and for a trace.
	takesFix, takesTrace bool
	lastTraced           time.Time
	errand               *TraceStatus
	timeline             *Timeline // replaced, never edited
	results              []result
	ranking              map[string]*blamedFile // by the page's path; replaced, never edited
	patches              []*foundPatch
	// hashes has what is now on the disk, for the files of the ranking, the patches and the timeline.
	hashes map[string]string
}

// Test starts a run in place of the last one, and Watch tells how it goes. A fix that is asked for while nothing
// has changed since the last run goes on from that run. It returns the revision that shows it.
func (w *Workbench) Test(ctx context.Context, request TestRequest) (revision int, err error) {
	q, err := w.newInquiry(ctx, &request)
	if err != nil {
		return 0, err
	}
	defer q.closeUnlessStarted()
	if request.NoTests && !request.Fix && !q.plan.HasTrace() {
		return 0, errors.New("there are no tests to run: give the command that runs them, or paste a stack trace")
	}
	w.switching.Lock()
	defer w.switching.Unlock()
	options, err := q.authorize(ctx, request)
	if err != nil {
		return 0, err
	}
	last := q.project.inquiry
	if !request.Fix || !last.goOnToFix(q.stamp, request.Options.Strategy) {
		// The first run may go on from the command line's. To ask for another is to ask for a new one.
		options.Fresh = last != nil && !request.Fix
		q.start(request, options)
	}
	return locked(w, w.cursor).Revision, nil
}

// newInquiry runs nothing. It sets the request's NoTests if none are found.
func (w *Workbench) newInquiry(ctx context.Context, request *TestRequest) (*inquiry, error) {
	p, err := w.current()
	if err != nil {
		return nil, err
	}
	plan, err := p.planTests(ctx, request.Options)
	if err != nil {
		return nil, err
	}
	request.NoTests = request.NoTests || !plan.HasTests()
	return &inquiry{
		bench: w, project: p, plan: plan, stamp: fmt.Sprint(request.NoTests, request.Options.BareEdits, plan.Stamp(ctx)),
		fixWanted: make(chan struct{}, 1), turn: semaphore.NewWeighted(1), takesFix: !request.Fix, takesTrace: true,
	}, nil
}

func (q *inquiry) closeUnlessStarted() {
	if !q.hasStarted {
		q.plan.Close()
	}
}

// authorize needs switching, which must be held until the work has started.
func (q *inquiry) authorize(ctx context.Context, request TestRequest) (options core.DiagnoseOptions, err error) {
	if q.bench.project != q.project || q.project.isClosed {
		return options, errors.New("the folder was closed")
	}
	options.NoTests = request.NoTests
	if !request.NoTests {
		options.Authorization, err = q.plan.Authorize(ctx, core.Asking{
			EditsWithoutSandbox: func(context.Context) bool { return request.Options.BareEdits },
			SandboxIsShown:      true,
		})
	}
	return options, err
}

func (q *inquiry) start(request TestRequest, options core.DiagnoseOptions) {
	w, p := q.bench, q.project
	p.testing.stop()
	p.tracing.stop()
	q.takeBack()
	q.hasStarted = true
	w.change(func() {
		p.inquiry, q.status = q, RunStatus{ID: w.revision, Request: request, Phase: phaseRunning, Stage: "Starting", Notes: []string{}}
	})
	p.testing = start(context.Background(), func(ctx context.Context) {
		defer q.turn.Release(1)
		q.end(w.runJob(ctx, func(ctx context.Context) error { return q.conduct(ctx, options) }))
	})
}

func (q *inquiry) goOnToFix(stamp string, strategy core.Strategy) (taken bool) {
	if q == nil {
		return false
	}
	q.bench.change(func() {
		if taken = q.takesFix && q.stamp == stamp; taken {
			q.takesFix, q.status.Request.Fix, q.status.Request.Options.Strategy, q.status.Phase = false, true, strategy, phaseRunning
			q.fixWanted <- struct{}{}
		}
	})
	return taken
}

func (q *inquiry) end(err error) {
	q.bench.change(func() {
		if q.takesFix, q.takesTrace = false, false; q.status.Phase == phaseRunning { // else it was only resting
			q.status.Phase, q.status.Error = endingOf(err)
		}
	})
}

// StopTests ends the run, which keeps what it has found, and leaves any scan to go on.
func (w *Workbench) StopTests(context.Context, struct{}) error {
	w.switching.Lock()
	defer w.switching.Unlock()
	if w.project != nil {
		w.project.testing.stop()
	}
	return nil
}

// shown gives a file of the tests' project as the page knows it. One outside the open folder starts with "../".
func (q *inquiry) shown(name string) string { return report.Plain(q.plan.Shown(name)) }

// latestInquiry is for the calls that ask about a run.
func (w *Workbench) latestInquiry() (*inquiry, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.project == nil || w.project.inquiry == nil {
		return nil, errors.New("the tests have not been run")
	}
	return w.project.inquiry, nil
}
