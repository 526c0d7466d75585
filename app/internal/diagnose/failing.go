package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// mostFailing is how many failing tests are followed. More of them seldom say more.
const mostFailing = 40

// errNoTests means that the suites ran, and had no test.
var errNoTests = errors.New("no test ran")

// firstRun is how a suite went when it ran what its command selects.
type firstRun struct {
	suite testrun.SuiteInfo
	sdk.Summary
	took time.Duration
}

// runFailing runs what the commands select, and then the failing tests again, with coverage.
func (c *collector) runFailing(ctx context.Context) error {
	var firstRuns []firstRun
	for _, suite := range c.facts.Suites {
		first, err := c.runSelection(ctx, suite)
		if err != nil {
			return err
		}
		firstRuns = append(firstRuns, first)
		if err := c.setAsideOtherCauses(ctx, suite.Name); err != nil {
			return err
		}
	}
	c.chooseFailing()
	if err := c.cover(ctx); err != nil {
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
	c.facts.Failing = slices.DeleteFunc(
		c.facts.Failing,
		func(index int) bool { return c.facts.Tests[index].Aside != "" },
	)
	if len(c.facts.Tests) == 0 && (!c.AllowsUnbuilt || !c.facts.IsUnbuilt()) {
		return cmp.Or(errors.Join(broken...), errNoTests)
	}
	return nil
}

func (c *collector) runSelection(ctx context.Context, suite testrun.SuiteInfo) (firstRun, error) {
	plan := sdk.Plan{TestSeconds: c.TestTimeout.Seconds()}
	stage := "Running " + suite.Name
	c.ShowProgress(stage, 0, 0)
	if c.First != nil {
		listed, err := c.runner.List(ctx, suite.Name)
		for _, test := range listed {
			if c.First(test) {
				plan.Tests = append(plan.Tests, test.ID)
			}
		}
		if len(plan.Tests) == 0 {
			return firstRun{suite: suite}, err
		}
	}
	started := c.Now()
	run, err := c.run(ctx, suite.Name, plan, func(result sdk.Result) {
		c.record(report.Test{Suite: suite.Name, Result: result})
		c.ShowProgress(stage, len(c.facts.Tests), 0)
	})
	return firstRun{suite: suite, Summary: run.Summary, took: c.Now().Sub(started)}, err
}

// leaveOut tells of a suite that did not build or load, and gives the error for when no other has tests.
func (c *collector) leaveOut(first firstRun, ownCommandPasses bool) error {
	name := first.suite.Name
	c.notes.Add("%s did not build or load, and is left out: %s", name, lastLine(first.Broken))
	if ownCommandPasses {
		return fmt.Errorf("`%s` passes, but %s did not build or load as bugmap runs it. %s\n%s",
			first.suite.OwnCommandLine(), name, runAsOneTest(first.suite), first.Broken)
	}
	c.facts.FailedSuites = append(c.facts.FailedSuites, name)
	return fmt.Errorf("%s did not build or load:\n%s", name, first.Broken)
}

// unexpectedPass matches the words of pytest, unittest, Jest and Vitest.
var unexpectedPass = regexp.MustCompile(
	`^(Error: )?(\[XPASS\(strict\)\]|(Failed: )?[Uu]nexpected success$|Failing test passed even though|Expect test to fail$)`,
)

// setAsideOtherCauses sets aside the failures of a suite that come from a guessed command, from a mark or from the sandbox.
func (c *collector) setAsideOtherCauses(ctx context.Context, suite string) error {
	failing := InSuite(suite, c.facts.TestsWhere((*Test).IsEvidence))
	var failures []sdk.Result
	for _, t := range failing {
		switch {
		case t.Misrun != "":
			t.Aside = report.WrongCommand
			t.Advice = fmt.Sprintf(
				"%s. If the project's own command says so too, mend that. Otherwise, %s",
				firstLine(t.Message),
				t.Misrun,
			)
		case unexpectedPass.MatchString(firstLine(t.Message)):
			t.Aside = report.UnexpectedPass
			t.Advice = "it is marked as expected to fail, and passes; if its bug is mended, remove the mark"
		default:
			failures = append(failures, t.Result)
		}
	}
	found, err := c.runner.CheckIsolation(ctx, suite, failures, c.TestTimeout.Seconds())
	for _, t := range failing {
		isolation, isNamed := found[t.ID]
		if isolation.Observed {
			t.Aside = report.Isolated
			t.Advice = isolation.Advice
		} else if isNamed {
			c.notes.Add(
				"Some failures count as evidence, though their messages suggest that the sandbox is the cause: %s.",
				isolation.Advice,
			)
		}
	}
	return err
}

// chooseFailing takes the quickest, and only a few of those that hang, as each costs its whole timeout.
func (c *collector) chooseFailing() {
	const mostHanging = 2
	tests := c.facts.Tests
	var failing []int
	for i := range tests {
		if tests[i].IsEvidence() {
			failing = append(failing, i)
		}
	}
	// Tests that are all but free keep their order.
	cost := func(index int) float64 { return max(tests[index].Seconds, 0.05) }
	slices.SortStableFunc(failing, func(a, b int) int { return cmp.Compare(cost(a), cost(b)) })
	hanging := 0
	for _, index := range failing {
		hangs := tests[index].Outcome == sdk.TimedOut
		if hangs {
			hanging++
		}
		if len(c.facts.Failing) < mostFailing && (!hangs || hanging <= mostHanging) {
			c.facts.Failing = append(c.facts.Failing, index)
		}
	}
	if len(c.facts.Failing) < len(failing) {
		c.notes.Add("Of %d failing tests, the %d quickest were followed.", len(failing), len(c.facts.Failing))
	}
}

// cover finds what the failing tests run.
func (c *collector) cover(ctx context.Context) error {
	failing := c.facts.TestsAt(c.facts.Failing)
	for _, suite := range c.facts.Suites {
		tests := InSuite(suite.Name, failing)
		if len(tests) == 0 {
			continue
		}
		c.ShowProgress("Following the failing tests", 0, len(failing))
		if err := c.coverSuite(ctx, suite.Name, tests, CoveredTimeout(failing, c.TestTimeout)); err != nil {
			return err
		}
		if err := c.followOrder(ctx, suite.Name, tests); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) addLoaded(loaded sdk.Lines) {
	for file, lines := range loaded {
		c.loaded[file] = append(c.loaded[file], lines...)
	}
}

func (c *collector) coverSuite(ctx context.Context, suite string, tests []*Test, testSeconds float64) error {
	byID := ByID(tests)
	var missing []string
	plan := sdk.Plan{Tests: IDsOf(tests), Coverage: true, TestSeconds: testSeconds}
	run, err := c.run(ctx, suite, plan, func(again sdk.Result) {
		if again.Outcome == testrun.Vanished {
			missing = append(missing, again.ID)
		} else {
			byID[again.ID].takeSecondRun(again)
		}
	})
	if err == nil && len(missing) > 0 {
		// Coverage may be all that keeps them from running.
		plan = sdk.Plan{Tests: missing, TestSeconds: testSeconds}
		_, err = c.run(ctx, suite, plan, func(again sdk.Result) { byID[again.ID].takeSecondRun(again) })
	}
	if run.Broken != "" {
		c.notes.Add("%s did not build with coverage: %s", suite, lastLine(run.Broken))
	}
	c.addLoaded(run.Loaded)
	if len(run.Misses) > 0 {
		c.unknownCovered = run.Misses[0]
		c.notes.Add(
			"Coverage named %d files that match none of the project's, such as %s.",
			len(run.Misses),
			run.Misses[0],
		)
	}
	return err
}

// takeSecondRun does nothing for a nil test.
func (t *Test) takeSecondRun(again sdk.Result) {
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
		t.Steady = testrun.Symptom(again) == testrun.Symptom(t.Result)
	}
}

// CoveredTimeout gives the seconds for tests to run again, slowed by coverage or a tracer. It does not wait the whole
// timeout for a hang a second time.
func CoveredTimeout(tests []*Test, testTimeout time.Duration) float64 {
	slowest := 0.0
	for _, t := range tests {
		if t.Outcome != sdk.TimedOut {
			slowest = max(slowest, t.Seconds)
		}
	}
	return min(testTimeout.Seconds(), 5) + 10*slowest
}
