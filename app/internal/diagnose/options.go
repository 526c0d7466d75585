package diagnose

import (
	"cmp"
	"context"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/like"
	"bugmap/app/internal/project/churn"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/search"
	"bugmap/plugins/sdk"
)

// The defaults of [Options].
const (
	DefaultBudget      = time.Minute
	DefaultTestTimeout = time.Minute
)

// EngineWork uses the engine. Between two batches it calls yield, which lets other jobs have a turn.
type EngineWork = func(ctx context.Context, eng *engine.Engine, yield func()) error

// HistoryReader gives the commits that led to the code, or nil. It tells notice of any that it cannot read.
type HistoryReader = func(ctx context.Context, notice func(string)) *churn.History

// Base is a commit that the user's work starts from.
type Base struct {
	*vcs.Snapshot
	// Changes names what differs from it, as the subject of a sentence.
	Changes string
}

// Options shape a diagnosis.
type Options struct {
	// Engine reads the suspect code as Scan says. One that other jobs share is lent by Borrow instead. With neither,
	// nothing is read. Scan's Plugins and Notice are needed.
	Engine *engine.Engine
	Borrow func(ctx context.Context, work EngineWork) error
	Scan   scan.Options

	Formula spectrum.Formula
	// Budget starts when the failing tests have run. TestTimeout is for one test on the code as it is.
	Budget, TestTimeout time.Duration
	// Since is the project as it was when its tests passed. It may be nil.
	Since *vcs.Snapshot
	// Recent are the commits to try in its place, the latest first. That takes MayEdit, which lets edited code run.
	Recent  []Base
	MayEdit bool
	// AllowsUnbuilt makes it no error if no suite builds, as a patch that is to be checked may mend that.
	AllowsUnbuilt bool
	// ReadHistory may be nil.
	ReadHistory HistoryReader
	// Trace is a pasted stack trace, innermost frame first.
	Trace []sdk.Frame
	// Issue is what a bug report matches, and Like the places that resemble a known fault. Each is nil without that symptom.
	Issue *search.Result
	Like  []like.Place
	// InScope limits the suspects to some files. It may be nil.
	InScope func(path string) bool
	// NamesFile tells which files the user named one by one. Only those may be suspects though they hold settings or
	// keys, since reports quote suspects. It may be nil.
	NamesFile func(path string) bool
	// First stands in for what the suites' commands select, and Hidden tests count for nothing. Both may be nil.
	First, Hidden func(test sdk.Test) bool

	// These may be nil. Progress is told of each stage, and Watch of each test's result on the code as it is.
	Progress func(stage string, done, total int64)
	Watch    func(report.Test)
	// Now is the clock, by default the system's.
	Now func() time.Time
}

// WithDefaults fills in what was left out.
func (o Options) WithDefaults() Options {
	o.Formula = cmp.Or(o.Formula, spectrum.Ochiai)
	o.Budget = cmp.Or(o.Budget, DefaultBudget)
	o.TestTimeout = cmp.Or(o.TestTimeout, DefaultTestTimeout)
	if o.Now == nil {
		o.Now = time.Now
	}
	if own := o.Engine; o.Borrow == nil && own != nil {
		o.Borrow = func(ctx context.Context, work EngineWork) error { return work(ctx, own, func() {}) }
	}
	return o
}

// ShowProgress tells Progress of a stage, if that is set.
func (o Options) ShowProgress(stage string, done, total int) {
	if o.Progress != nil {
		o.Progress(stage, int64(done), int64(total))
	}
}

// Deadline is when a budget ends.
type Deadline struct {
	now    func() time.Time
	budget time.Duration
	at     time.Time
}

// NewDeadline starts the budget of some options that have their defaults.
func NewDeadline(options Options) *Deadline {
	d := &Deadline{now: options.Now, budget: options.Budget}
	d.Renew()
	return d
}

// Renew starts the budget again.
func (d *Deadline) Renew() { d.at = d.now().Add(d.budget) }

// Spend takes time that was used earlier from the budget.
func (d *Deadline) Spend(used time.Duration) { d.at = d.at.Add(-used) }

// Left is what remains of the budget. It may be negative.
func (d *Deadline) Left() time.Duration { return d.at.Sub(d.now()) }
