package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// mostFailing is how many failing tests are followed. More of them seldom say more.
const mostFailing = 40

// test is one test's result on the code as it is.
type test struct {
	report.Test
	driver *testrun.Driver
	// steady means that it failed in the same words twice, so that other words tell of an edit's effect.
	steady bool
	// passedAfterTimeout means that an edit has passed it when given more time than at first.
	passedAfterTimeout bool
	// ran has the suspects that it ran.
	ran map[*suspect]bool
}

// errNoTests means that the suites ran, and had no test.
var errNoTests = errors.New("no test ran")

// runFailing runs what the commands select, and then the failing tests again, with coverage.
func (c *Case) runFailing(ctx context.Context) error {
	var firstRuns []firstRun
	for _, driver := range c.rig.Drivers {
		first, err := c.runSelection(ctx, driver)
		if err != nil {
			return err
		}
		firstRuns = append(firstRuns, first)
		if err := c.setAsideForeignCauses(ctx, driver); err != nil {
			return err
		}
	}
	failing := c.evidence()
	slices.SortStableFunc(failing, func(a, b *test) int { return cmp.Compare(a.cost(), b.cost()) })
	if followed := worthFollowing(failing); len(followed) < len(failing) {
		c.Note("Of %d failing tests, the %d quickest were followed.", len(failing), len(followed))
		failing = followed
	}
	if err := c.cover(ctx, failing); err != nil {
		return err
	}
	var broken []error
	for _, first := range firstRuns {
		contradicted, err := c.checkOwnCommand(ctx, first)
		if err != nil {
			return err
		}
		if first.Broken != "" {
			broken = append(broken, c.leaveOut(first, contradicted))
		}
	}
	if len(c.tests) == 0 {
		return cmp.Or(errors.Join(broken...), errNoTests)
	}
	return nil
}

// leaveOut tells of a suite that did not build or load, and gives the error for when no other has tests.
func (c *Case) leaveOut(first firstRun, ownCommandPasses bool) error {
	name := first.driver.Name()
	c.Note("%s did not build or load, and is left out: %s", name, lastLine(first.Broken))
	if ownCommandPasses {
		return fmt.Errorf("`%s` passes, but %s did not build or load as bugmap runs it. %s\n%s",
			commandOf(first.driver), name, runAsOneTest(first.driver), first.Broken)
	}
	c.failedSuites = append(c.failedSuites, name)
	return fmt.Errorf("%s did not build or load:\n%s", name, first.Broken)
}

// evidence gives the failing tests that are not set aside, followed or not.
func (c *Case) evidence() []*test {
	return slices.DeleteFunc(slices.Clone(c.tests), func(t *test) bool { return !testrun.IsFailure(t.Outcome) || t.Aside != "" })
}

// setAsideForeignCauses sets aside the failures of a suite that come from a guessed command, or from the sandbox.
func (c *Case) setAsideForeignCauses(ctx context.Context, driver *testrun.Driver) error {
	var failures []sdk.Result
	for _, t := range runBy(driver, c.evidence()) {
		if t.Misrun != "" {
			t.Aside = report.WrongCommand
			t.Advice = t.Misrun
		} else {
			failures = append(failures, t.Result)
		}
	}
	found, err := driver.CheckIsolation(ctx, failures, c.TestTimeout.Seconds())
	for _, t := range runBy(driver, c.evidence()) {
		isolation, isNamed := found[t.ID]
		if isolation.Observed {
			t.Aside = report.Isolated
			t.Advice = isolation.Advice
		} else if isNamed {
			c.Note("Some failures count as evidence, though their messages suggest that the sandbox is the cause: %s.", isolation.Advice)
		}
	}
	return err
}

func (c *Case) whyNoEvidence() string {
	if len(c.failedSuites) > 0 || slices.ContainsFunc(c.tests, func(t *test) bool { return t.Aside != "" }) {
		return "No failure can be followed into the code"
	}
	return "No test fails"
}

// cost puts tests in order of their time, but does not tell apart those that are all but free.
func (t *test) cost() float64 { return max(t.Seconds, 0.05) }

// worthFollowing keeps only a few of the tests that hang, as each costs its whole timeout.
func worthFollowing(failing []*test) (followed []*test) {
	const mostHanging = 2
	hanging := 0
	for _, t := range failing {
		if t.Outcome == sdk.TimedOut {
			hanging++
		}
		if len(followed) < mostFailing && (t.Outcome != sdk.TimedOut || hanging <= mostHanging) {
			followed = append(followed, t)
		}
	}
	return followed
}

func (c *Case) runSelection(ctx context.Context, driver *testrun.Driver) (firstRun, error) {
	plan := sdk.Plan{TestSeconds: c.TestTimeout.Seconds()}
	stage := "Running " + driver.Name()
	c.ShowProgress(stage, 0, 0)
	if c.First != nil {
		listed, err := driver.List(ctx)
		plan.Tests = idsOf(slices.DeleteFunc(listed, func(t sdk.Test) bool { return !c.First(t) }))
		if len(plan.Tests) == 0 {
			return firstRun{driver: driver}, err
		}
	}
	started := time.Now()
	run, err := c.run(ctx, driver, plan, func(result sdk.Result) {
		c.record(driver, result)
		c.ShowProgress(stage, len(c.tests), 0)
	})
	return firstRun{driver: driver, Summary: run.Summary, took: time.Since(started)}, err
}

// run passes on a runner's notes, and leaves out hidden tests.
func (c *Case) run(ctx context.Context, driver *testrun.Driver, plan sdk.Plan, take func(sdk.Result)) (testrun.Run, error) {
	run, err := driver.Run(ctx, plan, func(result sdk.Result) {
		if c.Hidden == nil || !c.Hidden(result.Test) {
			take(result)
		}
	})
	for _, note := range run.Notes {
		c.Note("%s: %s", driver.Name(), note)
	}
	return run, err
}

func (c *Case) record(driver *testrun.Driver, result sdk.Result) *test {
	t := &test{Test: report.Test{Suite: driver.Name(), Result: result}, driver: driver}
	c.tests = append(c.tests, t)
	if c.Watch != nil {
		c.Watch(t.Test)
	}
	return t
}

// cover finds what failing tests run. One that passes this time is flaky.
func (c *Case) cover(ctx context.Context, failing []*test) error {
	const stage = "Following the failing tests"
	for _, driver := range c.rig.Drivers {
		ids, byID := testsOf(driver, failing)
		if len(ids) == 0 {
			continue
		}
		c.ShowProgress(stage, len(c.failing), len(failing))
		plan := sdk.Plan{Tests: ids, Coverage: true, TestSeconds: c.coveredTimeout(failing)}
		var missing []string
		run, err := c.run(ctx, driver, plan, func(again sdk.Result) {
			if again.Outcome == testrun.Vanished {
				missing = append(missing, again.ID)
			} else {
				byID[again.ID].takeSecondRun(again)
			}
		})
		if err == nil && len(missing) > 0 {
			// Coverage may be all that keeps them from running.
			plan = sdk.Plan{Tests: missing, TestSeconds: plan.TestSeconds}
			_, err = c.run(ctx, driver, plan, func(again sdk.Result) { byID[again.ID].takeSecondRun(again) })
		}
		if err != nil {
			return err
		}
		if run.Broken != "" {
			c.Note("%s did not build with coverage: %s", driver.Name(), lastLine(run.Broken))
		}
		for file, lines := range run.Loaded {
			c.loaded[file] = append(c.loaded[file], lines...)
		}
		if misses := driver.Misses(); len(misses) > 0 {
			c.Note("Coverage named %d files that match none of the project's, such as %s.", len(misses), misses[0])
		}
	}
	c.failing = slices.DeleteFunc(failing, func(t *test) bool { return t.Aside != "" })
	return nil
}

// takeSecondRun does nothing for a nil test.
func (t *test) takeSecondRun(again sdk.Result) {
	switch {
	case t == nil:
	case again.Outcome == sdk.Passed:
		t.Aside = report.Flaky
		t.Advice = "it passed when run again: it depends on chance, or on the tests before it"
	case again.Outcome == testrun.Vanished:
		t.Aside = report.Lost
		t.Advice = "it was not found when it was to run again; if its name changes from run to run, give it a fixed one"
	default:
		t.Lines = again.Lines
		t.steady = testrun.Symptom(again) == testrun.Symptom(t.Result)
	}
}

// coveredTimeout allows for the cost of coverage, without waiting the whole timeout for a hang a second time.
func (c *Case) coveredTimeout(tests []*test) float64 {
	slowest := 0.0
	for _, t := range tests {
		if t.Outcome != sdk.TimedOut {
			slowest = max(slowest, t.Seconds)
		}
	}
	return min(c.TestTimeout.Seconds(), 5) + 10*slowest
}

func testsOf(driver *testrun.Driver, tests []*test) (ids []string, byID map[string]*test) {
	byID = map[string]*test{}
	for _, t := range tests {
		if t.driver == driver {
			ids, byID[t.ID] = append(ids, t.ID), t
		}
	}
	return ids, byID
}

func idsOf(tests []sdk.Test) (ids []string) {
	for _, t := range tests {
		ids = append(ids, t.ID)
	}
	return ids
}

func (t *test) endsAsBefore(result sdk.Result) bool {
	return result.Outcome == t.Outcome && (!t.steady || testrun.Symptom(result) == testrun.Symptom(t.Result))
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}
