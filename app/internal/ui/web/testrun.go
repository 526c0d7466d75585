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
	// Confidence says how sure the ranking is, if that is known.
	Confidence string `json:"confidence,omitempty"`
	// Doubts are to be read before the ranking, and are not among the notes.
	Doubts []string `json:"doubts"`
	// Outdated means that source or data has changed since the run began, so its results may no longer hold.
	Outdated bool `json:"outdated"`
	// Edits is how many were run, and Untried how many were listed and not reached.
	Untried int `json:"untried"`
	Edits   int `json:"edits"`
	// OutOfTime means that the budget ended the search for edits. Unexplained says which tests fail but
	// are not used for the ranking.
	OutOfTime   bool   `json:"outOfTime"`
	Unexplained string `json:"unexplained"`
	// Ranked is the revision at which the ranking last changed, or became outdated for a file. It is 0
	// until there is one.
	Ranked  int     `json:"ranked"`
	Patches []Patch `json:"patches"`
	// Trace is nil until one is asked for.
	Trace *TraceStatus `json:"trace"`
}

// testRun is one run of the tests, and the traces and the search for a fix that may follow it.
type testRun struct {
	app        *App
	project    *openProject
	plan       *core.Plan
	hasStarted bool
	// inputStamp changes with anything that would make another run differ from this one.
	inputStamp string
	// data is as it was before the tests ran. A run with no tests has none.
	data      core.DataFiles
	fixWanted chan struct{}
	// diagnosisLock is held to use the diagnosis, which is nil until there is a ranking.
	diagnosisLock *semaphore.Weighted
	diagnosis     *core.Diagnosis

	// The rest is under the app's lock.
	status RunStatus
	// runCtx, which is nil at first, ends when the project's copy can no longer be used.
	runCtx context.Context
	// acceptsFix and acceptsTrace mean that its diagnosis can still be asked for patches, and for a trace.
	acceptsFix, acceptsTrace bool
	lastTraced               time.Time
	traceTask                *TraceStatus
	timeline                 *Timeline // replaced, never edited
	results                  []result
	tests                    *report.Tests          // nil until a diagnosis has them
	ranking                  map[string]*rankedFile // by the page's path; replaced, never edited
	latest                   *core.Ranking          // nil until there is one
	patches                  []*foundPatch
	// hashes has what is now on the disk, for the files of the ranking, the patches and the timeline.
	hashes map[string]string
	// saved has the page's paths of the source that has been saved or deleted since it began.
	saved map[string]bool
	// changedData is the same for the project's data.
	changedData []string
	began       time.Time
}

// Test starts a run in place of the last one, and Watch tells how it goes. A fix that is asked for while nothing
// has changed since the last run continues that run. It returns the revision that shows it.
func (a *App) Test(ctx context.Context, request TestRequest) (revision int, err error) {
	run, err := a.newTestRun(ctx, &request)
	if err != nil {
		return 0, err
	}
	defer run.closeUnlessStarted()
	if request.NoTests && !request.Fix && !run.plan.HasSymptom() {
		return 0, errors.New(
			"there are no tests to run: give the command that runs them, or paste a stack trace or a bug report",
		)
	}
	a.switching.Lock()
	defer a.switching.Unlock()
	options, err := run.authorize(ctx, request)
	if err != nil {
		return 0, err
	}
	last := run.project.testRun
	if !request.Fix || !last.continueWithFix(run.inputStamp, request.Options.Strategy) {
		// The first run may reuse the command line's results. A later one runs everything again.
		options.Fresh = last != nil && !request.Fix
		run.start(request, options)
	}
	return locked(a, a.cursor).Revision, nil
}

// newTestRun runs nothing. It sets the request's NoTests if none are found.
func (a *App) newTestRun(ctx context.Context, request *TestRequest) (*testRun, error) {
	p, err := a.current()
	if err != nil {
		return nil, err
	}
	plan, err := p.planTests(ctx, request.Options)
	if err != nil {
		return nil, err
	}
	request.NoTests = request.NoTests || !plan.HasTests()
	var data core.DataFiles
	if !request.NoTests {
		data = plan.DataFiles()
	}
	return &testRun{
		app:           a,
		project:       p,
		plan:          plan,
		data:          data,
		inputStamp:    fmt.Sprint(request.NoTests, request.Options.EditsWithoutSandbox, plan.Stamp(ctx)),
		fixWanted:     make(chan struct{}, 1),
		diagnosisLock: semaphore.NewWeighted(1),
		acceptsFix:    !request.Fix && (!request.NoTests || !plan.IsSearch()), // a search alone has no model
		acceptsTrace:  true,
	}, nil
}

func (run *testRun) closeUnlessStarted() {
	if !run.hasStarted {
		run.plan.Close()
	}
}

// authorize must be called with the switching lock held, which stays held until the work has started.
func (run *testRun) authorize(ctx context.Context, request TestRequest) (options core.DiagnoseOptions, err error) {
	if run.app.project != run.project || run.project.isClosed {
		return options, errors.New("the folder was closed")
	}
	options.NoTests = request.NoTests
	if request.NoTests && request.Fix {
		options.Purpose = core.ToFix
	}
	if !request.NoTests {
		options.Authorization, err = run.plan.Authorize(ctx, core.Asking{
			EditsWithoutSandbox: func(context.Context) bool { return request.Options.EditsWithoutSandbox },
			SandboxIsShown:      true,
		})
	}
	return options, err
}

func (run *testRun) start(request TestRequest, options core.DiagnoseOptions) {
	a := run.app
	p := run.project
	p.testing.stop()
	p.tracing.stop()
	run.lockDiagnosis()
	run.hasStarted = true
	a.change(func() {
		p.testRun = run
		run.saved = map[string]bool{}
		run.began = time.Now()
		run.status = RunStatus{
			ID:      a.revision,
			Request: request,
			Phase:   phaseRunning,
			Stage:   "Starting",
			Notes:   []string{},
			Doubts:  []string{},
		}
	})
	p.testing = start(context.Background(), func(ctx context.Context) {
		defer run.diagnosisLock.Release(1)
		run.end(a.runJob(ctx, func(ctx context.Context) error { return run.diagnose(ctx, options) }))
	})
}

func (run *testRun) continueWithFix(inputStamp string, strategy core.Strategy) (accepted bool) {
	if run == nil {
		return false
	}
	run.app.change(func() {
		accepted = run.acceptsFix && run.inputStamp == inputStamp
		if accepted {
			run.acceptsFix = false
			run.status.Request.Fix = true
			run.status.Request.Options.Strategy = strategy
			run.status.Phase = phaseRunning
			run.fixWanted <- struct{}{}
		}
	})
	return accepted
}

func (run *testRun) end(err error) {
	run.app.change(func() {
		run.acceptsFix = false
		run.acceptsTrace = false
		if run.status.Phase == phaseRunning { // else it was only idle
			run.status.Phase, run.status.Error = phaseAfter(err)
		}
	})
}

// StopTests ends the run, which keeps what it has found, and leaves any scan to go on.
func (a *App) StopTests(context.Context, struct{}) error {
	a.switching.Lock()
	defer a.switching.Unlock()
	if a.project != nil {
		a.project.testing.stop()
	}
	return nil
}

// shown gives a file of the tests' project as the page knows it. One outside the open folder starts with "../".
func (run *testRun) shown(name string) string { return report.Plain(run.plan.Shown(name)) }

// latestRun is for the calls that ask about a run.
func (a *App) latestRun() (*testRun, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.project == nil || a.project.testRun == nil {
		return nil, errors.New("the tests have not been run")
	}
	return a.project.testRun, nil
}
