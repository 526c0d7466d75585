package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	// ran has the suspects that it ran.
	ran map[*suspect]bool
}

// errNoTests means that the suites ran, and had no test.
var errNoTests = errors.New("no test ran")

// runFailing runs what the commands select, and then the failing tests again, with coverage.
func (c *Case) runFailing(ctx context.Context) error {
	var broken []error
	for _, driver := range c.rig.Drivers {
		if output, err := c.runSelection(ctx, driver); err != nil {
			return err
		} else if output != "" {
			broken = append(broken, fmt.Errorf("%s did not build or load:\n%s", driver.Name(), output))
			c.Note("%s did not build or load, and is left out: %s", driver.Name(), lastLine(output))
		}
	}
	if len(c.tests) == 0 {
		return cmp.Or(errors.Join(broken...), errNoTests)
	}
	failing := slices.DeleteFunc(slices.Clone(c.tests), func(t *test) bool { return !testrun.IsFailure(t.Outcome) })
	for _, t := range failing {
		if advice := c.rig.Hindrance(t.Result); advice != "" {
			t.Aside, t.Advice = report.Isolated, advice
		}
	}
	failing = slices.DeleteFunc(failing, func(t *test) bool { return t.Aside != "" })
	slices.SortStableFunc(failing, func(a, b *test) int { return cmp.Compare(a.cost(), b.cost()) })
	if followed := worthFollowing(failing); len(followed) < len(failing) {
		c.Note("Of %d failing tests, the %d quickest were followed.", len(failing), len(followed))
		failing = followed
	}
	return c.cover(ctx, failing)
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

func (c *Case) runSelection(ctx context.Context, driver *testrun.Driver) (broken string, err error) {
	plan, stage := sdk.Plan{TestSeconds: c.TestTimeout.Seconds()}, "Running "+driver.Name()
	c.ShowProgress(stage, 0, 0)
	if c.First != nil {
		listed, err := driver.List(ctx)
		if plan.Tests = idsOf(slices.DeleteFunc(listed, func(t sdk.Test) bool { return !c.First(t) })); len(plan.Tests) == 0 {
			return "", err
		}
	}
	run, err := c.run(ctx, driver, plan, func(result sdk.Result) {
		c.record(driver, result)
		c.ShowProgress(stage, len(c.tests), 0)
	})
	return run.Broken, err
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
		run, err := c.run(ctx, driver, sdk.Plan{Tests: ids, Coverage: true, TestSeconds: c.coveredTimeout(failing)}, func(again sdk.Result) {
			switch t := byID[again.ID]; {
			case t == nil:
			case again.Outcome == sdk.Passed:
				t.Aside, t.Advice = report.Flaky, "it passed when run again: it depends on chance, or on the tests before it"
			default:
				t.Lines, t.steady = again.Lines, symptom(again) == symptom(t.Result)
			}
		})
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

var address = regexp.MustCompile(`0x[0-9a-fA-F]{5,}|@[0-9a-f]{5,}`)

// symptom is how a test failed, without what differs from run to run.
func symptom(result sdk.Result) string {
	if result.Outcome == sdk.TimedOut {
		return string(result.Outcome)
	}
	return string(result.Outcome) + address.ReplaceAllString(result.Message, "")
}

func (t *test) endsAsBefore(result sdk.Result) bool {
	return result.Outcome == t.Outcome && (!t.steady || symptom(result) == symptom(t.Result))
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}
