package diagnose

import (
	"cmp"
	"context"
	"path"
	"slices"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

const (
	// passingShare is the part of the budget that passing tests may take.
	passingShare = 0.3
	mostPassing  = 2000
	notChosen    = "the command does not select it, so it is no evidence"
)

// runPassing takes the coverage of the tests nearest to the failing ones, whether or not the command selects them.
func (c *Case) runPassing(ctx context.Context) error {
	var drivers []*testrun.Driver
	for _, t := range c.failing {
		if len(t.Lines) > 0 && !slices.Contains(drivers, t.driver) {
			drivers = append(drivers, t.driver)
		}
	}
	for _, driver := range drivers {
		if err := c.runNearby(ctx, driver, c.Budget.Seconds()*passingShare/float64(len(drivers))); err != nil {
			return err
		}
	}
	return nil
}

func (c *Case) runNearby(ctx context.Context, driver *testrun.Driver, seconds float64) error {
	const stage = "Running passing tests"
	c.ShowProgress(stage, 0, 0)
	listed, err := driver.List(ctx)
	if err != nil {
		return err
	}
	_, known := testsOf(driver, c.tests)
	others := slices.DeleteFunc(listed, func(t sdk.Test) bool {
		return known[t.ID] != nil && known[t.ID].Outcome != sdk.Passed || c.Hidden != nil && c.Hidden(t)
	})
	// A runner may find tests that it cannot list, such as the cases of a table.
	isListed := map[string]bool{}
	for _, t := range others {
		isListed[t.ID] = true
	}
	for _, t := range c.tests {
		if t.driver == driver && t.Outcome == sdk.Passed && !isListed[t.ID] {
			others = append(others, t.Result.Test)
		}
	}
	if len(others) == 0 {
		return nil
	}
	c.sortByNearness(others)
	plan := sdk.Plan{Tests: idsOf(others[:min(len(others), mostPassing)]), Coverage: true, TestSeconds: min(c.TestTimeout.Seconds(), max(seconds/3, 2)), TotalSeconds: seconds}
	reached := 0
	_, err = c.run(ctx, driver, plan, func(result sdk.Result) {
		reached++
		c.ShowProgress(stage, reached, len(plan.Tests))
		c.takeNearby(driver, known[result.ID], result)
	})
	if reached < len(others) {
		c.Note("%s: the spectrum has the %d nearest of %d other tests. A larger --budget reaches more.", driver.Name(), reached, len(others))
	}
	return err
}

func (c *Case) takeNearby(driver *testrun.Driver, t *test, result sdk.Result) {
	failed := testrun.IsFailure(result.Outcome)
	switch {
	case t == nil && failed:
		result.Lines = nil
		t = c.record(driver, result)
		t.Aside, t.Advice = report.NotChosen, notChosen
	case t == nil:
		t = c.record(driver, result)
	case result.Outcome == sdk.Failed:
		t.Aside, t.Advice = report.Flaky, "it failed when run again: it depends on chance, or on the tests before it"
	}
	if result.Outcome == sdk.Passed && t.ran == nil {
		t.Lines = result.Lines
		c.passing = append(c.passing, t)
		for s := range c.markRun(t) {
			s.passing++
		}
		t.Lines = nil // all of a large suite's would not fit in memory
	}
}

// sortByNearness puts first the tests that are likeliest to run the same code as the failing ones. The tests of a
// file stay together, as loading it is much of their cost.
func (c *Case) sortByNearness(tests []sdk.Test) {
	suspectStems, failingNames, ofFile := map[string]float64{}, wordSet{}, map[string]float64{}
	for _, s := range c.suspects {
		suspectStems[s.file.stem] += s.blame
	}
	for _, t := range c.failing {
		failingNames.add(t.ID)
	}
	for _, t := range tests {
		if _, done := ofFile[t.File]; done {
			continue
		}
		ofFile[t.File] = 0
		for _, failing := range c.failing {
			if failing.File == t.File {
				ofFile[t.File] = 4
			} else if path.Dir(failing.File) == path.Dir(t.File) {
				ofFile[t.File] = max(ofFile[t.File], 0.1)
			}
		}
		for word := range wordsOf(path.Base(t.File)) {
			ofFile[t.File] += suspectStems[word]
		}
	}
	ofName := map[string]float64{}
	for _, t := range tests {
		ofName[t.ID] = wordsOf(t.ID).shareIn(failingNames)
	}
	slices.SortStableFunc(tests, func(a, b sdk.Test) int {
		return cmp.Or(cmp.Compare(ofFile[b.File], ofFile[a.File]), cmp.Compare(a.File, b.File), cmp.Compare(ofName[b.ID], ofName[a.ID]))
	})
}
