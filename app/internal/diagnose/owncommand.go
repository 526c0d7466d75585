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

// quickSuite is how long a suite may take, and still be checked against its own command with no sign of trouble.
const quickSuite = 15 * time.Second

// firstRun is how a suite went when it ran what its command selects.
type firstRun struct {
	driver *testrun.Driver
	sdk.Summary
	took time.Duration
}

// checkOwnCommand compares a suite's results with the exit status of its own command, since a runner's way of running
// tests can itself fail them, or miss a failure. It reports whether the command passes though the runner saw it fail.
func (c *Case) checkOwnCommand(ctx context.Context, first firstRun) (contradicted bool, err error) {
	driver := first.driver
	// The command cannot leave out the tests that these options do.
	if driver.Own == nil || c.First != nil || c.Hidden != nil {
		return false, nil
	}
	tests := runBy(driver, c.tests)
	failed := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return !testrun.IsFailure(t.Outcome) })
	if first.Broken == "" && len(failed) == 0 {
		return false, c.checkGreen(ctx, first)
	}
	evidence := slices.DeleteFunc(slices.Clone(failed), func(t *test) bool { return t.Aside != "" })
	if first.Broken == "" && len(evidence) == 0 {
		return false, nil
	}
	hangs := slices.ContainsFunc(failed, func(t *test) bool { return t.Outcome == sdk.TimedOut })
	doubtful := first.Broken != "" || len(first.Notes) > 0 || len(failed) == len(tests) || slices.ContainsFunc(c.failing, func(t *test) bool {
		return t.driver == driver && (t.Outcome == sdk.Crashed || !c.reachesSource(t))
	})
	if driver.Own.SamePrograms && first.Broken == "" || !doubtful && !hangs && first.took > quickSuite {
		return false, nil
	}
	own, err := c.runOwnCommand(ctx, first, failed)
	if err != nil {
		return false, err
	}
	if !own.Ended && !hangs {
		c.Note("%s: the failures were not checked against `%s`: %s.", driver.Name(), commandOf(driver), lastLine(own.Output))
	}
	if !own.Ended || own.Code != 0 {
		return false, nil
	}
	for _, t := range failed {
		t.Aside = report.NotReproduced
		t.Advice = fmt.Sprintf("`%s` passes, so it fails only as bugmap runs it", commandOf(driver))
	}
	c.failing = slices.DeleteFunc(c.failing, func(t *test) bool { return t.Aside != "" })
	c.Note("%s fails as bugmap runs it, but `%s` passes, so nothing is ranked from it. %s", driver.Name(), commandOf(driver), runAsOneTest(driver))
	return true, nil
}

// checkGreen looks for a failure that no test shows, such as one of a type check or of a step that the runner leaves out.
func (c *Case) checkGreen(ctx context.Context, first firstRun) error {
	driver := first.driver
	if driver.Own.Approximate || len(runBy(driver, c.tests)) == 0 || len(first.Notes) == 0 && first.took > quickSuite {
		return nil
	}
	own, err := c.runOwnCommand(ctx, first, nil)
	switch {
	case err != nil:
		return err
	case !own.Ended:
		c.Note("%s: the results were not checked against `%s`: %s.", driver.Name(), commandOf(driver), lastLine(own.Output))
	case own.Code != 0:
		c.failedSuites = append(c.failedSuites, driver.Name())
		c.Note("No test of %s fails as bugmap runs it, but `%s` exits with %d in the sandbox, so nothing is ranked from it. %s It ends: %s",
			driver.Name(), commandOf(driver), own.Code, runAsOneTest(driver), lastLines(own.Output))
	}
	return nil
}

// runOwnCommand does not wait for a hang a second time.
func (c *Case) runOwnCommand(ctx context.Context, first firstRun, failed []*test) (testrun.OwnRun, error) {
	const buildSeconds, secondsIfHanging = 120, 5
	c.ShowProgress("Checking against "+commandOf(first.driver), 0, 0)
	seconds := 3*first.took.Seconds() + buildSeconds
	hanging := slices.DeleteFunc(slices.Clone(failed), func(t *test) bool { return t.Outcome != sdk.TimedOut })
	if len(hanging) > 0 {
		others := first.took.Seconds() - float64(len(hanging))*c.TestTimeout.Seconds()
		seconds = 2*max(others, 0) + secondsIfHanging
	}
	sources := slices.DeleteFunc(slices.Clone(c.project.Files), func(name string) bool { return c.Scan.Plugins.ForFile(name) == nil })
	return first.driver.RunOwnCommand(ctx, seconds, sources)
}

// reachesSource reports whether a test was seen to run a file that is not a test's.
func (c *Case) reachesSource(t *test) bool {
	for name := range t.Lines {
		if !c.isTestFile(name) {
			return true
		}
	}
	return false
}

func commandOf(driver *testrun.Driver) string { return strings.Join(driver.Own.Shown, " ") }

func runAsOneTest(driver *testrun.Driver) string {
	return fmt.Sprintf("To go by that command alone, add `-- sh -c '%s'`.", strings.ReplaceAll(commandOf(driver), "'", `'\''`))
}

// lastLines gives the end of an output on one line.
func lastLines(output string) string {
	const mostLines, mostBytes = 6, 600
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	end := strings.Join(strings.Fields(strings.Join(lines[max(len(lines)-mostLines, 0):], " | ")), " ")
	return strings.ToValidUTF8(end[max(len(end)-mostBytes, 0):], "")
}
