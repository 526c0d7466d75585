// Package diagnose ranks lines by what failing tests, stack traces, small edits and recent changes say of them,
// together with the reader. It imports locate, and the parts and data of app.
//
// [Begin] gives a first ranking as soon as the failing tests have run. [Case.Refine] then spends a time budget on
// passing tests, the reader and edits, each on what is the most suspicious by then.
package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/report"
	"bugmap/app/internal/spectrum"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/vcs"
	"bugmap/plugins/sdk"
)

// The defaults of [Options].
const (
	DefaultBudget      = time.Minute
	DefaultTestTimeout = time.Minute
)

// Options shape a diagnosis.
type Options struct {
	// Engine reads the suspect code as Scan says. It may be nil if there are no edits, and no Report is asked for.
	// Scan's Plugins and Notice are needed.
	Engine *engine.Engine
	Scan   locate.Options
	// Borrow, which may be nil, waits for a turn at an Engine that others share. Work calls yield between two batches.
	Borrow func(ctx context.Context, work func(yield func()) error) error

	// ReadOnDemand has a function read only when the search for edits comes to it, which leaves the ranking less evidence.
	ReadOnDemand bool

	Formula spectrum.Formula
	// Budget starts when the failing tests have run, and bounds the reader too. TestTimeout is for one test on the code as it is.
	Budget, TestTimeout time.Duration
	// Order is how edits are queued, or that none are to be run.
	Order Order
	// Since is the project as it was when its tests passed. It may be nil.
	Since *vcs.Snapshot
	// Trace is a pasted stack trace, innermost frame first.
	Trace []sdk.Frame
	// InScope limits the suspects to some files. It may be nil.
	InScope func(path string) bool
	// First stands in for what the suites' commands select, and Hidden tests count for nothing. Both may be nil.
	First, Hidden func(test sdk.Test) bool

	// These may be nil. Progress is told of each stage, Watch of each test's result on the code as it is, and Ranked
	// whenever the ranking has moved.
	Progress func(stage string, done, total int64)
	Watch    func(report.Test)
	Ranked   func(*Case)
	// Passed, which may be nil, is given each edit that passes the nearest tests, at once. It may call [Case.Check].
	// The reader is judging the edit meanwhile, so its Gain must not be read.
	Passed func(context.Context, *Attempt) error
}

// Case is one diagnosis in progress. It is not safe for concurrent use.
type Case struct {
	Options
	project testrun.Project
	rig     *testrun.Rig // nil with only a trace
	suites  []testrun.Suite

	started, deadline time.Time
	// tests has every result on the code as it is. Of those, failing and passing are the evidence.
	tests, failing, passing []*test
	loaded                  sdk.Lines
	// pace is how long the failing tests take, with the build that an edit needs.
	pace      time.Duration
	shortcuts map[*testrun.Driver]*shortcut

	files    map[string]*suspectFile
	suspects []*suspect
	attempts []*Attempt
	// reverts take back changes since the passing commit, run or not.
	reverts []*Attempt
	// failedSuites and outOfTime are as in [report.Tests].
	failedSuites []string
	outOfTime    bool
	// bases counts the attempts that pairs were built on.
	bases   int
	notes   []string
	reading readingCost
	// interrupted means that the context ended before the budget did.
	interrupted bool
	refined     bool
}

// Begin runs the tests on a rig, which may be nil if there is a trace. If none fails, the case has no suspects.
func Begin(ctx context.Context, project testrun.Project, rig *testrun.Rig, options Options) (*Case, error) {
	c := newCase(project, rig, options)
	if rig != nil {
		for _, driver := range rig.Drivers {
			c.suites = append(c.suites, driver.Suite)
		}
		for _, err := range rig.Unready {
			c.Note("Not run: %v.", err)
		}
		if err := c.runFailing(ctx); err != nil {
			return nil, err
		}
	}
	c.deadline = time.Now().Add(c.Budget)
	if len(c.failing) == 0 && len(c.Trace) == 0 {
		c.Note("%s, so no line is ranked. A scan without tests ranks by the model alone.", c.whyNoEvidence())
		return c, nil
	}
	if err := c.gatherSuspects(ctx); err != nil {
		return nil, err
	}
	if c.rank(); !c.HasSuspects() {
		c.Note("The failure reached no code but that of tests and dependencies, within the paths that were named.")
	}
	return c, nil
}

func newCase(project testrun.Project, rig *testrun.Rig, options Options) *Case {
	c := &Case{Options: options, project: project, rig: rig, started: time.Now(), loaded: sdk.Lines{}, files: map[string]*suspectFile{}}
	c.shortcuts, c.reading.nats = map[*testrun.Driver]*shortcut{}, map[string]float64{}
	c.Formula, c.Budget, c.TestTimeout = cmp.Or(c.Formula, spectrum.Ochiai), cmp.Or(c.Budget, DefaultBudget), cmp.Or(c.TestTimeout, DefaultTestTimeout)
	if c.Borrow == nil {
		c.Borrow = func(_ context.Context, work func(func()) error) error { return work(func() {}) }
	}
	return c
}

// Root is the project's folder.
func (c *Case) Root() string { return c.project.Root }

// Refine gathers the rest of the evidence. If ctx ends first, the case keeps what it has, and the error is nil.
// A later call renews the budget, and spends it on more edits if none has passed yet.
func (c *Case) Refine(ctx context.Context) error {
	stages := []func(context.Context) error{c.runPassingAndReadAhead, c.read, c.TryEdits}
	if c.refined {
		c.deadline, stages = time.Now().Add(c.Budget), stages[len(stages)-1:]
		if c.anyPasses() {
			return nil
		}
	}
	c.refined = true
	for _, stage := range stages {
		if !c.HasSuspects() {
			break
		}
		err := stage(ctx)
		if c.rank(); ctx.Err() != nil {
			c.interrupted = true
			c.Note("It was stopped early, so the ranking has only the evidence gathered by then.")
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// HasSuspects reports whether there is anything to rank.
func (c *Case) HasSuspects() bool { return len(c.suspects) > 0 }

// Failing counts the failing tests that are evidence.
func (c *Case) Failing() int { return len(c.failing) }

// Left is what remains of the budget.
func (c *Case) Left() time.Duration { return time.Until(c.deadline) }

// Note tells the user, once, of something that limits the result.
func (c *Case) Note(format string, values ...any) {
	if note := fmt.Sprintf(format, values...); !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// Notes gives all that Note was told.
func (c *Case) Notes() []string { return slices.Clone(c.notes) }

func (c *Case) rank() {
	c.weigh()
	if c.Ranked != nil && c.HasSuspects() {
		c.Ranked(c)
	}
}

// ShowProgress tells Progress of a stage, if that is set.
func (c *Case) ShowProgress(stage string, done, total int) {
	if c.Progress != nil {
		c.Progress(stage, int64(done), int64(total))
	}
}
