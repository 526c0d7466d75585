package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Check is what the tests make of changed files, wherever the change came from.
type Check struct {
	// Passed counts the tests that pass with it, and Fixed those of them that failed before.
	Passed int `json:"passed"`
	Fixed  int `json:"fixed"`
	// Failing names the tests that still fail, and Broken those that passed before and now fail or do not run.
	Failing []string `json:"failing,omitempty"`
	Broken  []string `json:"broken,omitempty"`
	// Unrelated names the tests that fail with it and without, and were never evidence.
	Unrelated []string `json:"unrelated,omitempty"`
	// FailedCommand is nil unless a suite's own command fails with it, though all of its tests pass.
	FailedCommand *FailedCommand `json:"failed_command,omitempty"`
	// buildOutput is the tool's, if a suite did not build or load.
	buildOutput string
	// failures are how tests failed in the run of a whole suite.
	failures []diagnose.Failure
}

// Passes reports whether nothing speaks against the change.
func (c Check) Passes() bool { return c.Fixed > 0 && len(c.Failing)+len(c.Broken) == 0 }

func (c Check) ranEveryTest() bool { return c.Passed > c.Fixed || len(c.Failing) == 0 }

// checker labels changes by running the real files, with no shortcut.
type checker struct {
	*tester
	// later has the results, with no change, of the tests that a check was the first to run to their end.
	later []report.Test
	// suiteTimes has how long all of a suite's tests last took, and unchangedRuns its own command with no change.
	suiteTimes    map[string]time.Duration
	unchangedRuns map[string]timedRun
}

func newChecker(t *tester) *checker {
	return &checker{tester: t, suiteTimes: map[string]time.Duration{}, unchangedRuns: map[string]timedRun{}}
}

// check runs every failing test on changed files and, if they all pass, every test of every suite. A change of test
// code fixes nothing, and is not run.
func (c *checker) check(ctx context.Context, contents map[string][]byte) (check Check, err error) {
	for name, content := range contents {
		if c.facts.ChangesTests(ctx, c.Scan.Plugins, name, content) {
			return Check{Broken: []string{"the test code in " + name}}, ctx.Err()
		}
	}
	if err := c.runner.Edit(contents); err != nil {
		return check, err
	}
	defer func() { err = cmp.Or(err, c.runner.Edit(nil)) }()
	check, err = c.checkFailing(ctx)
	if err != nil || len(check.Failing) > 0 {
		return check, err
	}
	return c.checkSuites(ctx, contents, len(c.failing))
}

// checkSuites runs every test of every suite on changed files, which are known to fix so many.
func (c *checker) checkSuites(ctx context.Context, contents map[string][]byte, fixed int) (check Check, err error) {
	unknown := map[string][]sdk.Result{}
	for _, suite := range c.facts.Suites {
		started := c.Now()
		unknown[suite.Name], err = c.checkSuite(ctx, suite.Name, contents, &check)
		if err != nil {
			return check, err
		}
		c.suiteTimes[suite.Name] = c.Now().Sub(started)
	}
	check.Fixed = max(check.Fixed, fixed)
	// A file that failed to load is not mended by having all of its tests skipped.
	if check.Passed == 0 && len(check.Failing) == 0 {
		check.Fixed = 0
		check.Failing = diagnose.IDsOf(c.failing)
	}
	return check, c.checkUnknown(ctx, unknown, &check)
}

// checkFailing runs the failing tests that were followed and, if only some of them pass, the rest too.
func (c *checker) checkFailing(ctx context.Context) (Check, error) {
	failing := c.failing
	unfixed, err := c.stillFailing(ctx, failing)
	if err == nil && len(unfixed) > 0 && len(unfixed) < len(failing) {
		failing = c.facts.TestsWhere((*diagnose.Test).IsEvidence)
		unfollowed := slices.DeleteFunc(slices.Clone(failing), func(test *diagnose.Test) bool {
			return slices.Contains(c.failing, test)
		})
		unfollowed, err = c.stillFailing(ctx, unfollowed)
		unfixed = append(unfixed, unfollowed...)
	}
	fixed := len(failing) - len(unfixed)
	return Check{Fixed: fixed, Passed: fixed, Failing: diagnose.IDsOf(unfixed)}, err
}

// checkPartial is check for an attempt that is not expected to pass every failing test. If it passes only some, the
// passing tests that run its lines are run too.
func (c *checker) checkPartial(ctx context.Context, a *attempt) (check Check, err error) {
	check, err = c.check(ctx, a.contents())
	if err != nil || check.Fixed == 0 || check.ranEveryTest() {
		return check, err
	}
	if err := c.runner.Edit(a.contents()); err != nil {
		return check, err
	}
	var o outcome
	err = c.runPassing(ctx, a, sdk.Plan{}, &o, results{})
	check.Passed += o.checked - o.broke
	check.Broken = diagnose.IDsOf(o.broken)
	return check, cmp.Or(err, c.runner.Edit(nil))
}

// complete runs every test for a check that passed only some of the failing ones, to see what the change breaks.
func (c *checker) complete(ctx context.Context, contents map[string][]byte, check Check) (Check, error) {
	if check.Fixed == 0 || check.ranEveryTest() {
		return check, nil
	}
	whole, err := c.checkSuites(ctx, contents, check.Fixed)
	// A test that failed once with the change counts against it, however it ends among the others.
	whole.Failing = check.Failing
	whole.Fixed = check.Fixed
	return whole, cmp.Or(err, c.runner.Edit(nil))
}

// stillFailing runs tests on the copy as it is. If they only run out of time, they run again with more.
func (c *checker) stillFailing(ctx context.Context, tests []*diagnose.Test) ([]*diagnose.Test, error) {
	ended := results{}
	take := func(test *diagnose.Test, result sdk.Result) { ended[test] = result }
	unfixed := func() []*diagnose.Test {
		return slices.DeleteFunc(
			slices.Clone(tests),
			func(test *diagnose.Test) bool { return ended[test].Outcome == sdk.Passed },
		)
	}
	err := c.runTests(ctx, tests, sdk.Plan{}, take)
	if err == nil && len(ended.timedOut()) > 0 {
		err = c.runTests(ctx, unfixed(), sdk.Plan{StopAtFailure: true, TestSeconds: c.checkTimeout(ended)}, take)
	}
	return unfixed(), err
}

// known gives, by ID, how the tests of a suite went with no change.
func (c *checker) known(suite string) map[string]report.Test {
	known := map[string]report.Test{}
	for _, test := range c.facts.Tests {
		if test.Suite == suite {
			known[test.ID] = test.Test
		}
	}
	for _, test := range c.later {
		if test.Suite == suite {
			known[test.ID] = test
		}
	}
	return known
}

// checkSuite gives the tests that fail, and that have never been run to their end without the change.
func (c *checker) checkSuite(
	ctx context.Context,
	suite string,
	contents map[string][]byte,
	check *Check,
) (unknown []sdk.Result, err error) {
	if err := c.runner.Edit(contents); err != nil {
		return nil, err
	}
	known := c.known(suite)
	wasUnbuilt := len(known) == 0 && slices.Contains(c.facts.FailedSuites, suite)
	var ended []sdk.Result
	run, err := c.runPlan(
		ctx,
		suite,
		sdk.Plan{Everything: true, TestSeconds: c.TestTimeout.Seconds()},
		func(result sdk.Result) {
			c.ShowProgress("Checking a patch against every test", check.Passed, 0)
			ended = append(ended, result)
			if testrun.IsFailure(result.Outcome) {
				check.failures = append(check.failures, diagnose.Failure{Suite: suite, Result: result})
			}
			before, isKnown := known[result.ID]
			if before.Aside == report.NotChosen && before.Outcome == sdk.TimedOut && result.Outcome != sdk.TimedOut {
				isKnown = false // among the passing tests it had only a part of the budget
			}
			switch {
			case result.Outcome == sdk.Passed:
				check.Passed++
				if isKnown && testrun.IsFailure(before.Outcome) || wasUnbuilt {
					check.Fixed++
				}
			case !testrun.IsFailure(result.Outcome):
			case !isKnown && hasPartIn(known, result.ID):
				// Without the change it is not reported by itself, or fails by that part.
				check.Failing = append(check.Failing, result.ID)
			case !isKnown:
				unknown = append(unknown, result)
			case before.Aside == report.WrongCommand && result.Misrun == "":
				// The guessed command was not the cause, as the change has got it further.
				check.Failing = append(check.Failing, result.ID)
			case before.Aside != "":
				check.Unrelated = append(check.Unrelated, result.ID)
			case testrun.IsFailure(before.Outcome):
				check.Failing = append(check.Failing, result.ID)
			default:
				check.Broken = append(check.Broken, result.ID)
			}
		},
	)
	if err != nil {
		return nil, err
	}
	if run.Broken != "" && c.facts.IsUnbuilt() {
		check.Failing = append(check.Failing, "the build of "+suite)
		check.buildOutput = run.Broken
		return unknown, nil
	}
	if run.Broken != "" && len(known) > 0 {
		check.Broken = append(check.Broken, "the build of "+suite)
		check.buildOutput = run.Broken
		return unknown, nil
	}
	lost, err := c.confirmLost(ctx, suite, unreported(known, ended), contents)
	check.Broken = append(check.Broken, lost...)
	return unknown, err
}

// hasPartIn reports whether an ID is that of a test with subtests, or of a whole file with tests.
func hasPartIn(known map[string]report.Test, id string) bool {
	for other, test := range known {
		if strings.HasPrefix(other, id+"/") || test.File == id {
			return true
		}
	}
	return false
}

// checkUnknown runs such tests without the change, to see whether it broke them.
func (c *checker) checkUnknown(ctx context.Context, unknown map[string][]sdk.Result, check *Check) error {
	if err := c.runner.Edit(nil); err != nil {
		return err
	}
	for suite, failures := range unknown {
		if len(failures) == 0 {
			continue
		}
		plan := sdk.Plan{TestSeconds: c.TestTimeout.Seconds()}
		for _, failure := range failures {
			plan.Tests = append(plan.Tests, failure.ID)
		}
		unchanged := map[string]sdk.Result{}
		_, err := c.runPlan(ctx, suite, plan, func(result sdk.Result) { unchanged[result.ID] = result })
		if err != nil {
			return err
		}
		for _, failure := range failures {
			c.sortUnknown(suite, failure, unchanged[failure.ID], check)
		}
	}
	return nil
}

// sortUnknown takes how a test ended with the change and without it.
func (c *checker) sortUnknown(suite string, failure, unchanged sdk.Result, check *Check) {
	// A failing test that is a whole file or package did not load, and so has kept those in it from running.
	holdsIt := func(test *diagnose.Test) bool {
		return test.Suite == suite && (test.ID == failure.File || strings.HasPrefix(failure.ID, test.ID+"::"))
	}
	switch {
	case unchanged.Outcome == "", unchanged.Outcome == testrun.Vanished, slices.ContainsFunc(c.failing, holdsIt):
		check.Failing = append(check.Failing, failure.ID)
	case testrun.IsFailure(unchanged.Outcome):
		check.Unrelated = append(check.Unrelated, failure.ID)
		c.later = append(c.later, diagnose.NotChosen(suite, unchanged))
	default:
		check.Broken = append(check.Broken, failure.ID)
		c.later = append(c.later, report.Test{Suite: suite, Result: unchanged})
	}
}
