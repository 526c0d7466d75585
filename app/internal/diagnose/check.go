package diagnose

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Check is what the tests make of changed files, wherever the change came from.
type Check struct {
	// Passed counts the tests that pass with it, and Fixed those of them that failed before.
	Passed int `json:"passed"`
	Fixed  int `json:"fixed"`
	// Failing names the tests that still fail, and Broken those that did not before.
	Failing []string `json:"failing,omitempty"`
	Broken  []string `json:"broken,omitempty"`
	// Unrelated names the tests that fail with it and without, and were never evidence.
	Unrelated []string `json:"unrelated,omitempty"`
}

// Passes reports whether nothing speaks against the change.
func (c Check) Passes() bool { return c.Fixed > 0 && len(c.Failing)+len(c.Broken) == 0 }

// Check runs every failing test on changed files and, if they all pass, every test of every suite. A change of test
// code fixes nothing, and is not run.
func (c *Case) Check(ctx context.Context, contents map[string][]byte) (check Check, err error) {
	for name, content := range contents {
		if c.changesTests(ctx, name, content) {
			return Check{Broken: []string{"the test code in " + name}}, ctx.Err()
		}
	}
	if err := c.rig.Edit(contents); err != nil {
		return check, err
	}
	defer func() { err = cmp.Or(err, c.rig.Edit(nil)) }()
	failing := c.failing
	unfixed, err := c.stillFailing(ctx, failing)
	if err == nil && len(unfixed) > 0 && len(unfixed) < len(failing) {
		failing = c.evidence()
		unfollowed := slices.DeleteFunc(slices.Clone(failing), func(t *test) bool { return slices.Contains(c.failing, t) })
		unfollowed, err = c.stillFailing(ctx, unfollowed)
		unfixed = append(unfixed, unfollowed...)
	}
	if err != nil || len(unfixed) > 0 {
		fixed := len(failing) - len(unfixed)
		return Check{Fixed: fixed, Passed: fixed, Failing: idsOfTests(unfixed)}, err
	}
	strangers := map[*testrun.Driver][]string{}
	for _, driver := range c.rig.Drivers {
		if strangers[driver], err = c.checkSuite(ctx, driver, &check); err != nil {
			return check, err
		}
	}
	check.Fixed = max(check.Fixed, len(c.failing))
	return check, c.checkStrangers(ctx, strangers, &check)
}

// CheckPartial is Check for an attempt that is not expected to pass every failing test. If it passes only some, the
// passing tests that run its lines are run too.
func (c *Case) CheckPartial(ctx context.Context, a *Attempt) (check Check, err error) {
	file, content, edits := a.File()
	check, err = c.Check(ctx, map[string][]byte{file.Path: source.Splice(content, edits...)})
	ranEveryTest := check.Passed > check.Fixed || len(check.Failing) == 0
	if err != nil || check.Fixed == 0 || ranEveryTest {
		return check, err
	}
	if err := c.Apply(a); err != nil {
		return check, err
	}
	defer func() { err = cmp.Or(err, c.Apply(nil)) }()
	again := &Attempt{lines: a.lines}
	err = c.runPassingWith(ctx, again, sdk.Plan{}, results{})
	check.Passed += again.Checked - again.Broke
	check.Broken = idsOfTests(again.broken)
	return check, err
}

func idsOfTests(tests []*test) (ids []string) {
	for _, t := range tests {
		ids = append(ids, t.ID)
	}
	return ids
}

// stillFailing runs tests on the copy as it is. If they only run out of time, they run again with more.
func (c *Case) stillFailing(ctx context.Context, tests []*test) ([]*test, error) {
	ended := results{}
	take := func(t *test, result sdk.Result) { ended[t] = result }
	unfixed := func() []*test {
		return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return ended[t].Outcome == sdk.Passed })
	}
	err := c.runEdited(ctx, tests, sdk.Plan{}, take)
	if err == nil && len(ended.timedOut()) > 0 {
		err = c.runEdited(ctx, unfixed(), sdk.Plan{StopAtFailure: true, TestSeconds: c.checkTimeout(ended)}, take)
	}
	return unfixed(), err
}

// checkSuite gives the tests that fail, and that have never been run to their end without the change.
func (c *Case) checkSuite(ctx context.Context, driver *testrun.Driver, check *Check) (strangers []string, err error) {
	_, known := testsOf(driver, c.tests)
	run, err := c.run(ctx, driver, sdk.Plan{Everything: true, TestSeconds: c.TestTimeout.Seconds()}, func(result sdk.Result) {
		c.ShowProgress("Checking a patch against every test", check.Passed, 0)
		before := known[result.ID]
		if before != nil && before.Aside == report.NotChosen && before.Outcome == sdk.TimedOut && result.Outcome != sdk.TimedOut {
			before = nil // among the passing tests it had only a part of the budget
		}
		switch {
		case result.Outcome == sdk.Passed:
			check.Passed++
			check.Fixed += int(flag(before != nil && testrun.IsFailure(before.Outcome)))
		case !testrun.IsFailure(result.Outcome):
		case before == nil:
			strangers = append(strangers, result.ID)
		case before.Aside != "":
			check.Unrelated = append(check.Unrelated, result.ID)
		case testrun.IsFailure(before.Outcome):
			check.Failing = append(check.Failing, result.ID)
		default:
			check.Broken = append(check.Broken, result.ID)
		}
	})
	if run.Broken != "" && len(known) > 0 {
		check.Broken = append(check.Broken, "the build of "+driver.Name())
	}
	return strangers, err
}

func (c *Case) checkStrangers(ctx context.Context, strangers map[*testrun.Driver][]string, check *Check) error {
	if err := c.rig.Edit(nil); err != nil {
		return err
	}
	for driver, ids := range strangers {
		if len(ids) == 0 {
			continue
		}
		if _, err := c.run(ctx, driver, sdk.Plan{Tests: ids, TestSeconds: c.TestTimeout.Seconds()}, func(result sdk.Result) {
			if result.Outcome == testrun.Vanished { // its name changes, so nothing says how it went before
				check.Failing = append(check.Failing, result.ID)
				return
			}
			c.tests = slices.DeleteFunc(c.tests, func(t *test) bool { return t.driver == driver && t.ID == result.ID })
			if t := c.record(driver, result); testrun.IsFailure(result.Outcome) {
				t.Aside, t.Advice, check.Unrelated = report.NotChosen, notChosen, append(check.Unrelated, result.ID)
			} else {
				check.Broken = append(check.Broken, result.ID)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}
