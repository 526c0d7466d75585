package python

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// job is one plan. It takes as many attempts, each in a new process, as tests hang or crash.
type job struct {
	*Runner
	machine        sdk.Machine
	plan           sdk.Plan
	listing, learn bool
	prime          bool
	focus          *sdk.Focus
	comparison     *sdk.Comparison
	report         func(sdk.Result)

	settled    map[string]bool
	failed     bool
	crashProof bool
	spent      float64 // seconds, in the attempts before this one
	summary    sdk.Summary
	listed     []sdk.Test
	modules    *modules
}

func (r *Runner) newJob(machine sdk.Machine, plan sdk.Plan, report func(sdk.Result)) *job {
	return &job{Runner: r, machine: machine, plan: plan, report: report, settled: map[string]bool{}}
}

func (j *job) do() error {
	for {
		notes, err := j.server.start(j.machine)
		if err != nil {
			return err
		}
		j.notes.Add(notes...)
		before, a := len(j.settled), attempt{job: j}
		if err := a.follow(j.request()); err != nil {
			j.server.stop(j.machine)
			return err
		}
		if a.declined {
			j.plan.Screening = nil
			continue
		}
		j.plan.Changed, j.summary.Screened = nil, j.request().Screened
		isOver := a.finished || j.summary.Broken != "" || j.failed && j.plan.StopAtFailure ||
			len(j.plan.Tests) > 0 &&
				len(j.unsettled()) == 0 || j.plan.TotalSeconds > 0 && j.spent >= j.plan.TotalSeconds
		if isOver {
			return nil
		}
		if len(j.settled) == before && !a.repeat {
			j.notes.Add("the tests' process ended between two tests, so the rest did not run")
			return nil
		}
	}
}

func (j *job) request() request {
	r := request{
		Tests:         j.unsettled(),
		Changed:       j.plan.Changed,
		Everything:    j.plan.Everything,
		Listing:       j.listing,
		Coverage:      j.plan.Coverage,
		StopAtFailure: j.plan.StopAtFailure,
		Learn:         j.learn,
		CrashProof:    j.crashProof,
		Focus:         j.focus,
		Comparison:    j.comparison,
		Prime:         j.prime,
		Screened:      j.plan.Screening != nil && !j.server.once,
	}
	if r.Screened && j.plan.Screening.Edit != nil {
		r.Swap = j.plan.Screening.Edit.File
	}
	if len(j.plan.Tests) == 0 {
		r.Settled = slices.Collect(maps.Keys(j.settled))
	}
	if j.plan.TotalSeconds > 0 {
		r.Seconds = j.plan.TotalSeconds - j.spent
	}
	return r
}

func (j *job) unsettled() []string {
	return slices.DeleteFunc(slices.Clone(j.plan.Tests), func(id string) bool { return j.settled[id] })
}

func (j *job) settle(result sdk.Result) {
	if j.settled[result.ID] {
		return
	}
	j.settled[result.ID] = true
	result.Misrun = j.misrun(result, j.isUnit(result.ID))
	j.failed = j.failed || runs.IsFailure(result.Outcome)
	j.report(result)
}

// settleUnit gives the result of a unit that did not load to the tests in it that were asked for, or else to itself.
func (j *job) settleUnit(result sdk.Result) {
	if len(j.plan.Tests) == 0 {
		j.settle(result)
	}
	unit := result.ID
	for _, id := range j.plan.Tests {
		if result.ID = id; isInUnit(id, unit) {
			j.settle(result)
		}
	}
}

func isInUnit(id, unit string) bool {
	if module, found := strings.CutSuffix(unit, " (import)"); found && strings.HasPrefix(id, module+".") {
		return true
	}
	return id == unit || strings.HasPrefix(id, unit+"::") || strings.HasPrefix(id, unit+"/")
}

func (j *job) isUnit(id string) bool {
	if j.server.settings.Tool == pytest {
		return !strings.Contains(id, "::")
	}
	return strings.HasSuffix(id, " (import)")
}

func (j *job) loadKey() string {
	if len(j.plan.Tests) == 0 {
		return fmt.Sprint(j.plan.Everything, j.plan.Coverage)
	}
	return fmt.Sprint(j.plan.Tests[0], len(j.plan.Tests), j.focus != nil, j.comparison != nil, j.prime)
}

// loadAllowance is in seconds, for one unit. It is short where an edit may have made an import loop for ever.
func (j *job) loadAllowance() float64 {
	if before, known := j.loadSeconds[j.loadKey()]; known && j.edited && !j.plan.Coverage {
		return j.testAllowance() + 1 + 4*before
	}
	return max(j.plan.TestSeconds, 60)
}

func (j *job) testAllowance() float64 { return cmp.Or(j.plan.TestSeconds, 600) }
