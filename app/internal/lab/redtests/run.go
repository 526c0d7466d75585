package redtests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Runner runs bugs. It checks commits out in the clones, and so discards any change made there.
type Runner struct {
	Core *core.Core
	// Request has the budget and the other options of a diagnosis.
	Request core.TestRequest
	// Clones is a folder with OWNER/NAME for each project.
	Clones string
	// Prepare, if set, is a shell command that is run in each checkout, as to install what its tests need.
	Prepare string
	// Quick leaves out the model and edits. That gives the other signals several times as many bugs to learn from.
	Quick bool
	// Repair also checks the edits that pass, as fix does.
	Repair bool
	// Slips plants a slip near each fix, and leaves the fix in. Store should then be the [Store.Slips].
	Slips bool
	Store Store
}

// Run gives a bug from the store, or else runs and stores it.
func (r *Runner) Run(ctx context.Context, repository, commit string) (*Bug, error) {
	bug, err := r.Store.Load(repository, commit)
	if bug != nil || err != nil {
		return bug, err
	}
	bug = &Bug{Repository: repository, Commit: commit}
	clone := r.cloneOf(repository)
	if err := r.checkOut(ctx, clone, commit); err != nil {
		return nil, err
	}
	err = r.runFix(ctx, clone, bug)
	if ctx.Err() != nil || tested.LacksTool(err) {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		bug = &Bug{Repository: repository, Commit: commit, LeftOut: err.Error()}
	}
	return bug, r.Store.save(bug)
}

func (r *Runner) cloneOf(repository string) string {
	return filepath.Join(r.Clones, filepath.FromSlash(repository))
}

func (r *Runner) checkOut(ctx context.Context, clone, commit string) error {
	commands := [][]string{{"git", "checkout", "--quiet", "--force", "--detach", commit, "--"}}
	if r.Prepare != "" {
		commands = append(commands, []string{"sh", "-c", r.Prepare})
	}
	for _, words := range commands {
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Dir = clone
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%q in %s: %w\n%s", words, clone, err, output)
		}
	}
	return nil
}

// runFix fails if the commit is no bug of the benchmark.
func (r *Runner) runFix(ctx context.Context, clone string, bug *Bug) error {
	f, err := readFix(ctx, clone, bug.Commit, r.Core.Plugins())
	if err == nil && r.Slips && len(f.faulty) > 0 {
		f, err = f.withSlip(ctx, r.Core.Plugins())
	}
	if err != nil {
		return err
	}
	if len(f.faulty) == 0 {
		return errors.New("it changes no line of code")
	}
	bug.Faulty = f.faulty
	command, err := goCommand(clone, f.tests)
	if err != nil {
		return err
	}
	if command != nil {
		return r.runGoFix(ctx, clone, command, f, bug)
	}
	return r.inCopy(ctx, clone, nil, func(c checkout) error {
		passing, err := passingWithFix(ctx, c.harness, f.tests, c.options.TestTimeout)
		if err != nil {
			return err
		}
		c.options.First = func(t sdk.Test) bool { return passing[t.ID] }
		if _, err := c.harness.Plant(f.buggy); err != nil {
			return err
		}
		return r.diagnoseBug(ctx, c, passing, f, bug)
	})
}

// runGoFix takes the fix back in the clone itself, and makes a new copy. The runner splits a table into its cases only
// before the first edit of its copy.
func (r *Runner) runGoFix(ctx context.Context, clone string, command []string, f *fix, bug *Bug) error {
	var passing map[string]bool
	err := r.inCopy(ctx, clone, command, func(c checkout) (err error) {
		passing, err = passingWithFix(ctx, c.harness, f.tests, c.options.TestTimeout)
		return err
	})
	if err != nil {
		return err
	}
	for name, content := range f.buggy {
		if err := os.WriteFile(filepath.Join(clone, name), content, 0o666); err != nil {
			return err
		}
	}
	return r.inCopy(ctx, clone, command, func(c checkout) error { return r.diagnoseBug(ctx, c, passing, f, bug) })
}

// checkout is a clone whose tests are ready to run on a copy.
type checkout struct {
	project testrun.Project
	harness *core.Harness
	options repair.Options
}

func (r *Runner) inCopy(ctx context.Context, clone string, command []string, work func(checkout) error) error {
	request := r.Request
	request.Here = clone
	request.Command = command
	plan, err := r.Core.Plan(ctx, request)
	if err != nil {
		return err
	}
	defer plan.Close()
	authorization, err := plan.Authorize(ctx, core.Asking{TrustOnce: true})
	if err != nil {
		return err
	}
	harness, err := plan.OpenHarness(ctx, authorization)
	if err != nil {
		return err
	}
	defer harness.Close()

	options := plan.SessionOptions()
	options.Options = options.WithDefaults()
	options.ReadHistory = plan.HistoryUpTo("HEAD^") // the fix itself would give the fault away
	options.ReadOnDemand = r.Repair
	if r.Quick {
		options.Order = repair.NoEdits
	} else {
		options.Borrow = r.Core.UseEngine
	}
	return work(checkout{plan.Project, harness, options})
}

// diagnoseBug takes what passingWithFix gives.
func (r *Runner) diagnoseBug(ctx context.Context, c checkout, passing map[string]bool, f *fix, bug *Bug) error {
	options := c.options
	options.Hidden = func(t sdk.Test) bool { return failsWithFix(t.ID, passing) }
	started := time.Now()
	// Only the first run records new results before the facts are in, and it has no coverage.
	options.Watch = func(report.Test) {
		if len(bug.Leaders) == 0 {
			bug.PlainSeconds = time.Since(started).Seconds()
		}
	}
	options.Ranked = func(ranking *diagnose.Ranking) {
		first := ranking.Leaders(1)[0]
		first.Line = ranking.FunctionAt(first.File, first.Line)
		bug.Leaders = append(bug.Leaders, Leader{first, time.Since(started).Seconds()})
	}
	session, err := repair.Begin(ctx, c.project, c.harness, options)
	if err != nil {
		return err
	}
	if len(session.Ranking().Failures()) == 0 {
		return errors.New("no test fails without the fix")
	}
	if session.Ranking().HasSuspects() {
		options.Ranked(session.Ranking())
	}
	if r.Repair {
		bug.Repairs, err = r.propose(ctx, session, f)
	} else {
		err = session.Refine(ctx)
	}
	if err != nil {
		return err
	}
	bug.Seconds = time.Since(started).Seconds()
	ranking := session.Ranking()
	bug.Facts = ranking.Facts
	bug.Edits = ranking.Scores.Facts.Edits
	bug.Readings = diagnose.StoreReadings(ranking.Scores.Facts.Readings)
	return nil
}
