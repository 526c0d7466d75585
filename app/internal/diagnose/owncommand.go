package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// QuickSuite is how long a suite may take, and still be checked against its own command with no sign of trouble.
const QuickSuite = 15 * time.Second

// checkOwnCommand compares a suite's results with the exit status of its own command, since a runner's way of running
// tests can itself fail them, or miss a failure. It reports whether the command passes though the runner saw it fail.
func (c *collector) checkOwnCommand(ctx context.Context, first firstRun) (contradicted bool, err error) {
	suite := first.suite
	// The command cannot leave out the tests that these options do.
	if suite.Own == nil || c.First != nil || c.Hidden != nil {
		return false, nil
	}
	tests := c.facts.TestsWhere(func(t *Test) bool { return t.Suite == suite.Name })
	failed := slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool { return !testrun.IsFailure(t.Outcome) })
	if first.Broken == "" && len(failed) == 0 {
		return false, c.checkGreen(ctx, first, len(tests))
	}
	if !c.needsCheck(first, failed, len(tests)) {
		return false, nil
	}
	own, err := c.runOwnCommand(ctx, first, failed)
	if err != nil {
		return false, err
	}
	if !own.Ended && !slices.ContainsFunc(failed, hangs) {
		c.notes.Add(
			"%s: the failures were not checked against `%s`: %s.",
			suite.Name,
			suite.OwnCommandLine(),
			lastLine(own.Output),
		)
	}
	if !own.Ended || own.Code != 0 {
		return false, nil
	}
	for _, t := range failed {
		t.Aside = report.NotReproduced
		t.Advice = fmt.Sprintf("`%s` passes, so it fails only as bugmap runs it", suite.OwnCommandLine())
	}
	c.notes.Add("%s fails as bugmap runs it, but `%s` passes, so nothing is ranked from it. %s",
		suite.Name, suite.OwnCommandLine(), runAsOneTest(suite))
	return true, nil
}

func hangs(t *Test) bool { return t.Outcome == sdk.TimedOut }

// needsCheck reports whether the runner may be the cause of a suite's failures, or a check costs little.
func (c *collector) needsCheck(first firstRun, failed []*Test, ran int) bool {
	switch {
	case first.Broken != "":
		return true
	case first.suite.Own.SamePrograms || !slices.ContainsFunc(failed, (*Test).IsEvidence):
		return false
	case first.took <= QuickSuite || len(first.Notes) > 0 || len(failed) == ran || slices.ContainsFunc(failed, hangs):
		return true
	}
	followed := InSuite(first.suite.Name, c.facts.TestsAt(c.facts.Failing))
	return slices.ContainsFunc(followed, func(t *Test) bool { return t.Outcome == sdk.Crashed || !c.reachesSource(t) })
}

// checkGreen looks for a failure that no test shows, as of a type check or of a step that the runner leaves out.
func (c *collector) checkGreen(ctx context.Context, first firstRun, ran int) error {
	suite := first.suite
	if suite.Own.Approximate || ran == 0 || len(first.Notes) == 0 && first.took > QuickSuite {
		return nil
	}
	own, err := c.runOwnCommand(ctx, first, nil)
	switch {
	case err != nil:
		return err
	case !own.Ended:
		c.notes.Add(
			"%s: the results were not checked against `%s`: %s.",
			suite.Name,
			suite.OwnCommandLine(),
			lastLine(own.Output),
		)
	case own.Code != 0:
		c.facts.FailedSuites = append(c.facts.FailedSuites, suite.Name)
		c.notes.Add("No test of %s fails as bugmap runs it, but `%s` exits with %d in the sandbox, "+
			"so nothing is ranked from it. %s It ends: %s",
			suite.Name, suite.OwnCommandLine(), own.Code, runAsOneTest(suite), LastLines(own.Output))
	}
	return nil
}

// runOwnCommand does not wait for a hang a second time.
func (c *collector) runOwnCommand(ctx context.Context, first firstRun, failed []*Test) (testrun.OwnRun, error) {
	const buildSeconds, secondsIfHanging = 120, 5
	c.ShowProgress("Checking against "+first.suite.OwnCommandLine(), 0, 0)
	seconds := 3*first.took.Seconds() + buildSeconds
	hanging := slices.DeleteFunc(slices.Clone(failed), func(t *Test) bool { return !hangs(t) })
	if len(hanging) > 0 {
		others := first.took.Seconds() - float64(len(hanging))*c.TestTimeout.Seconds()
		seconds = 2*max(others, 0) + secondsIfHanging
	}
	return c.runner.RunOwnCommand(ctx, first.suite.Name, seconds, c.facts.Sources)
}

// reachesSource reports whether a test was seen to run a file that is not a test's.
func (c *collector) reachesSource(t *Test) bool {
	for name := range t.Lines {
		if !c.facts.isTestFile(name) {
			return true
		}
	}
	return false
}

func runAsOneTest(suite testrun.SuiteInfo) string {
	quoted := strings.ReplaceAll(suite.OwnCommandLine(), "'", `'\''`)
	return fmt.Sprintf("To go by that command alone, add `-- sh -c '%s'`.", quoted)
}
