package repair

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

// A suite's own command may do more than run its tests: it may check types, or wait for timers that were left running.
// This file runs it on a change that passes.

// FailedCommand is a suite's own command, and the end of its output.
type FailedCommand struct {
	Command string `json:"command"`
	Output  string `json:"output"`
}

// warning is "" for nil.
func (f *FailedCommand) warning() string {
	if f == nil {
		return ""
	}
	return report.Plain(fmt.Sprintf("`%s` fails with it (%s)", f.Command, f.Output))
}

// echoedStep is how npm says what it is about to run.
var echoedStep = regexp.MustCompile(`(?m)^> .*$`)

type timedRun struct {
	testrun.OwnRun
	took time.Duration
}

func (r timedRun) passes() bool { return r.Ended && r.Code == 0 }

func (r timedRun) lastLines() string {
	return diagnose.LastLines(echoedStep.ReplaceAllString(r.Output, ""))
}

// checkOwnCommandsOf gives a checked patch a warning if one fails.
func (c *checker) checkOwnCommandsOf(ctx context.Context, found *Patch) error {
	err := c.checkOwnCommands(ctx, map[string][]byte{found.Path: found.After}, found.Check)
	found.Warning = cmp.Or(found.Check.FailedCommand.warning(), found.Warning)
	return err
}

// checkOwnCommands adds to a check in which no test that they select is red. It leaves out the suites that are slow.
func (c *checker) checkOwnCommands(ctx context.Context, contents map[string][]byte, check *Check) (err error) {
	staysRed := func(test diagnose.Test) bool {
		return test.Aside != report.NotChosen && slices.Contains(check.Unrelated, test.ID)
	}
	isGreen := len(check.Failing)+len(check.Broken) == 0 && !slices.ContainsFunc(c.facts.Tests, staysRed)
	// The command cannot leave out the tests that these options do.
	if !isGreen || c.First != nil || c.Hidden != nil {
		return nil
	}
	defer func() { err = cmp.Or(err, c.runner.Edit(nil)) }()
	for _, suite := range c.facts.Suites {
		if suite.Own == nil || suite.Own.SharesBuild || c.suiteTimes[suite.Name] > diagnose.QuickSuite {
			continue
		}
		check.FailedCommand, err = c.checkOwnCommand(ctx, suite, contents)
		if check.FailedCommand != nil || err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkOwnCommand(
	ctx context.Context,
	suite testrun.SuiteInfo,
	contents map[string][]byte,
) (*FailedCommand, error) {
	const buildTime = 20 * time.Second
	limit := 3*c.suiteTimes[suite.Name] + buildTime
	changed, err := c.runOwnCommand(ctx, suite, contents, limit)
	if err != nil || changed.passes() {
		return nil, err
	}
	unchanged, isKnown := c.unchangedRuns[suite.Name]
	if !isKnown {
		unchanged, err = c.runOwnCommand(ctx, suite, nil, limit)
		if err != nil {
			return nil, err
		}
		c.unchangedRuns[suite.Name] = unchanged
	}
	// The sandbox may be the cause, unless the command is known to get as far as its tests there.
	reachesTests := unchanged.passes() ||
		unchanged.Ended && (c.facts.IsUnbuilt() || c.namesFailingTest(suite.Name, unchanged.Output))
	mayOnlyBeSlow := !changed.Ended && unchanged.took > limit/3
	if !reachesTests || mayOnlyBeSlow || changed.lastLines() == unchanged.lastLines() {
		c.notes.Add("%s: no patch was checked against `%s`, which does not get through its tests in the sandbox "+
			"without one either: %s", suite.Name, suite.OwnCommandLine(), unchanged.lastLines())
		return nil, nil
	}
	// Its first run may have spent the time on filling a cache of builds.
	if !changed.Ended && !isKnown {
		return c.checkOwnCommand(ctx, suite, contents)
	}
	return &FailedCommand{suite.OwnCommandLine(), changed.lastLines()}, nil
}

func (c *checker) runOwnCommand(
	ctx context.Context,
	suite testrun.SuiteInfo,
	contents map[string][]byte,
	limit time.Duration,
) (timedRun, error) {
	if err := c.runner.Edit(contents); err != nil {
		return timedRun{}, err
	}
	c.ShowProgress("Checking a patch against "+suite.OwnCommandLine(), 0, 0)
	started := c.Now()
	run, err := c.runner.RunOwnCommand(ctx, suite.Name, limit.Seconds(), c.facts.Sources)
	return timedRun{run, c.Now().Sub(started)}, err
}

// namesFailingTest goes by the longest word of a test's name, as each tool prints IDs in its own way.
func (c *checker) namesFailingTest(suite, output string) bool {
	return slices.ContainsFunc(diagnose.InSuite(suite, c.failing), func(test *diagnose.Test) bool {
		name := cmp.Or(strings.TrimPrefix(test.ID, test.File), test.ID)
		words := source.Identifier.FindAllString(name, -1)
		byLength := func(a, b string) int { return len(a) - len(b) }
		return len(words) > 0 && strings.Contains(output, slices.MaxFunc(words, byLength))
	})
}
