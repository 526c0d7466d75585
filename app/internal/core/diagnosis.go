package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

type (
	// Ranking is a diagnosis as it stood at one moment. It is never changed.
	Ranking = diagnose.Ranking
	// Failure is what is known of one failing test.
	Failure = diagnose.Failure
)

// Purpose is what a diagnosis is for, which decides when the model is opened and how much it reads.
type Purpose int

// The purposes.
const (
	// ToRank opens the model only when it is to read, and has it read all that the budget allows.
	ToRank Purpose = iota
	// ToReport is ToRank, but opens the model first, so that a fault in that is known before the tests run.
	ToReport
	// ToFix loads the model while the tests start, and has it read a function only when the search comes to it.
	ToFix
	// ToCheck is ToRank, but also takes tests that do not build without the patch.
	ToCheck
)

// DiagnoseOptions say how a plan is to be followed.
type DiagnoseOptions struct {
	Purpose Purpose
	// NoTests runs nothing, and so needs no Authorization. With no other symptom, the model alone then finds the
	// suspects.
	NoTests       bool
	Authorization Authorization
	// Fresh does not go on from the last run.
	Fresh bool
	// Scoring, if set, stands in for [Core.LineScoring].
	Scoring *Scoring
	// Notes are what the front end knows to limit the result.
	Notes []string

	// These may be nil. Progress is told of each stage, and Watch of each test's result on the code as it is. Ranked is
	// called whenever the ranking has moved. No test is running then, so it may use the diagnosis.
	Progress func(stage string, done, total int64)
	Watch    func(report.Test)
	Ranked   func(*Diagnosis, *Ranking)
}

// Diagnosis is the work on one failure. It is not safe for concurrent use, and must be closed.
type Diagnosis struct {
	plan    *Plan
	options DiagnoseOptions
	harness *Harness // nil if nothing is run
	session *repair.Session
	lastRun *lastRun // nil if none is to be kept
	// WentOn means that it goes on from the last run.
	WentOn bool
}

// Diagnose gives a first ranking as soon as the failing tests have run.
func (p *Plan) Diagnose(ctx context.Context, options DiagnoseOptions) (*Diagnosis, error) {
	d := &Diagnosis{plan: p, options: options}
	if err := d.begin(ctx); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	if ranking := d.Ranking(); options.Ranked != nil && ranking.HasSuspects() && (d.harness != nil || p.HasSymptom()) {
		options.Ranked(d, ranking)
	}
	return d, nil
}

func (d *Diagnosis) begin(ctx context.Context) (err error) {
	p := d.plan
	options := d.sessionOptions()
	if p.IsSearch() {
		if err := p.addSearches(ctx, &options, !d.options.NoTests); err != nil {
			return err
		}
	}
	if !d.options.NoTests {
		d.lastRun = p.findLastRun(ctx, options, d.options.Fresh)
	}
	// A run that has a passing edit needs no model to check it.
	needsModel := d.options.Purpose == ToReport && d.usesModel() ||
		d.options.Purpose == ToFix && !d.lastRun.hasPassingEdit()
	if needsModel && d.options.Purpose == ToFix {
		p.core.Preload(ctx)
	}
	if !d.options.NoTests {
		options.ShowProgress("Copying the project and finding its tools", 0, 0)
		d.harness, err = p.OpenHarness(ctx, d.options.Authorization)
		if err != nil {
			return err
		}
	}
	isGuess := d.harness == nil && !p.HasSymptom()
	if needsModel || isGuess {
		if _, err := p.core.OpenEngine(ctx, nil); err != nil {
			return err
		}
	}
	if isGuess {
		options.InScope = p.IsNamed
		d.session, err = repair.Guess(ctx, p.Project, options)
		return err
	}
	if saved := d.lastRun.savedFor(d.harness); saved != nil {
		d.session, err = repair.Resume(ctx, saved, d.harness, options)
		d.WentOn = d.session != nil
	}
	if d.session == nil && err == nil {
		d.session, err = repair.Begin(ctx, p.Project, d.harness, options)
	}
	return err
}

// usesModel is false for a ranking by a search alone, which the model does not improve.
func (d *Diagnosis) usesModel() bool {
	return !d.options.NoTests || !d.plan.IsSearch() || d.options.Purpose == ToFix
}

func (d *Diagnosis) sessionOptions() repair.Options {
	options := d.plan.SessionOptions()
	if d.options.Scoring != nil {
		options.Scan = *d.options.Scoring
	}
	options.Recent = d.plan.recent
	options.ReadHistory = d.plan.HistoryUpTo("HEAD")
	if d.usesModel() {
		options.Borrow = d.plan.core.UseEngine
	}
	options.ReadOnDemand = d.options.Purpose == ToFix && !d.options.NoTests
	options.AllowsUnbuilt = d.options.Purpose == ToCheck
	options.Notes = d.options.Notes
	options.Progress = d.options.Progress
	options.Watch = d.options.Watch
	if ranked := d.options.Ranked; ranked != nil {
		options.Ranked = func(ranking *Ranking) { ranked(d, ranking) }
	}
	return options
}

// Close ends the tests' processes, and removes their copy. The rankings stay of use.
func (d *Diagnosis) Close() error {
	if d.harness == nil {
		return nil
	}
	return d.harness.Close()
}

// Ranking gives the diagnosis as it stands.
func (d *Diagnosis) Ranking() *Ranking { return d.session.Ranking() }

// Refine spends the budget on passing tests, the model and edits. If ctx ends first, the diagnosis keeps what it has,
// and the error is nil.
func (d *Diagnosis) Refine(ctx context.Context) error {
	if err := d.openModel(ctx); err != nil {
		return err
	}
	err := d.session.Refine(ctx)
	d.keep(err)
	return err
}

// openModel keeps a download from being counted against the budget.
func (d *Diagnosis) openModel(ctx context.Context) error {
	if !d.usesModel() || !d.Ranking().HasSuspects() ||
		d.WentOn && d.options.Purpose == ToFix && d.lastRun.hasPassingEdit() {
		return nil
	}
	_, err := d.plan.core.OpenEngine(ctx, nil)
	return err
}

// keep stores the run, unless its work failed.
func (d *Diagnosis) keep(failure error) {
	saved := d.session.Save()
	if failure != nil || saved == nil || d.lastRun == nil {
		return
	}
	if err := d.lastRun.keep(saved); err != nil {
		d.plan.core.Notice(fmt.Sprintf("this run of the tests is not being kept: %v", err))
	}
}

// Report gives the ranking as a scan's report, with paths as the user would type them, and adds its files to an audit.
func (d *Diagnosis) Report(ctx context.Context, audit *Audit) (*report.Report, error) {
	ranking := d.Ranking()
	method := d.plan.core.methodWithoutModel(ranking.Options.Scan)
	if d.usesModel() {
		// A diagnosis that was stopped is reported too.
		eng, err := d.plan.core.OpenEngine(context.WithoutCancel(ctx), nil)
		if err != nil {
			return nil, err
		}
		method = diagnose.MethodOf(eng, ranking.Options.Scan)
	}
	ranking.EachFile(func(file *source.File, scored report.Scored) {
		audit.AddAt(filepath.Join(d.plan.Root, file.Path), d.plan.Shown(file.Path), file, scored)
	})
	result := ranking.Report(method)
	result.Rename(d.plan.Shown)
	return result, nil
}

// GuessAt gives the patches for the likely slips at and around a line. It runs nothing.
func (c *Core) GuessAt(
	ctx context.Context,
	root string,
	at sdk.Frame,
	budget time.Duration,
	most int,
) ([]Patch, error) {
	options := c.SessionOptions(TestRequest{Budget: budget})
	options.Borrow = c.UseEngine
	options.Trace = []sdk.Frame{at}
	project := testrun.Project{Root: root, Project: sdk.Project{Files: []string{at.File}}}
	session, err := repair.Begin(ctx, project, nil, options)
	if err != nil {
		return nil, err
	}
	proposal, err := session.Propose(ctx, FixRequest{Most: most})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return proposal.Patches, nil
}
