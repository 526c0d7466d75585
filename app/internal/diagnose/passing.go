package diagnose

import (
	"cmp"
	"context"
	"path"
	"slices"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

const (
	// passingShare is the part of the budget that passing tests may take.
	passingShare = 0.3
	mostPassing  = 2000
)

// NotChosen gives the record of a test that fails, and that the command does not select.
func NotChosen(suite string, result sdk.Result) report.Test {
	result.Lines = nil
	return report.Test{
		Suite:  suite,
		Result: result,
		Aside:  report.NotChosen,
		Advice: "the command does not select it, so it is no evidence",
	}
}

// AddPassing gives new facts, with the coverage of the tests nearest to the failing ones, whether or not the command
// selects them. Probabilities are the suspects' so far. With an error too, the facts have all that ran until then.
func AddPassing(
	ctx context.Context,
	facts *Facts,
	runner Runner,
	probabilities []float64,
	options Options,
) (*Facts, error) {
	extended := *facts
	extended.Tests = slices.Clone(facts.Tests)
	extended.Passing = slices.Clone(facts.Passing)
	c := &collector{
		Options: options.WithDefaults(), runner: runner, facts: &extended,
		notes: slices.Clone(facts.Notes), routineNotes: slices.Clone(facts.RoutineNotes),
	}
	var suites []string
	for _, t := range facts.TestsAt(facts.Failing) {
		if len(t.Lines) > 0 && !slices.Contains(suites, t.Suite) {
			suites = append(suites, t.Suite)
		}
	}
	for _, suite := range suites {
		seconds := c.Budget.Seconds() * passingShare / float64(len(suites))
		if err := c.runNearby(ctx, suite, probabilities, seconds); err != nil {
			return c.finish(), err
		}
	}
	extended.HasPassing = true
	return c.finish(), nil
}

func (c *collector) runNearby(ctx context.Context, suite string, probabilities []float64, seconds float64) error {
	const stage = "Running passing tests"
	c.ShowProgress(stage, 0, 0)
	known := map[string]int{}
	for i, t := range c.facts.Tests {
		if t.Suite == suite {
			known[t.ID] = i
		}
	}
	others, err := c.otherTests(ctx, suite, known)
	if err != nil || len(others) == 0 {
		return err
	}
	c.sortByNearness(others, probabilities)
	plan := sdk.Plan{
		Coverage:     true,
		TestSeconds:  min(c.TestTimeout.Seconds(), max(seconds/3, 2)),
		TotalSeconds: seconds,
	}
	for _, test := range others[:min(len(others), mostPassing)] {
		plan.Tests = append(plan.Tests, test.ID)
	}
	reached := 0
	_, err = c.run(ctx, suite, plan, func(result sdk.Result) {
		reached++
		c.ShowProgress(stage, reached, len(plan.Tests))
		c.takeNearby(suite, known, result)
	})
	if reached < len(others) {
		c.routineNotes.Add("%s: the spectrum has the %d nearest of %d other tests. A larger --budget reaches more.",
			suite, reached, len(others))
	}
	return err
}

// otherTests gives those of a suite that passed, or have not run.
func (c *collector) otherTests(ctx context.Context, suite string, known map[string]int) (others []sdk.Test, err error) {
	listed, err := c.runner.List(ctx, suite)
	isListed := map[string]bool{}
	for _, test := range listed {
		index, hasRun := known[test.ID]
		isHidden := c.Hidden != nil && c.Hidden(test)
		if !isHidden && (!hasRun || c.facts.Tests[index].Outcome == sdk.Passed) {
			others = append(others, test)
			isListed[test.ID] = true
		}
	}
	// A runner may find tests that it cannot list, such as the cases of a table.
	for _, t := range c.facts.Tests {
		if t.Suite == suite && t.Outcome == sdk.Passed && !isListed[t.ID] {
			others = append(others, t.Result.Test)
		}
	}
	isPartOfFailure := func(test sdk.Test) bool { return c.facts.leadsToFailure(suite, test.ID) }
	return slices.DeleteFunc(others, isPartOfFailure), err
}

func (c *collector) takeNearby(suite string, known map[string]int, result sdk.Result) {
	index, hasRun := known[result.ID]
	switch {
	case !hasRun && testrun.IsFailure(result.Outcome):
		index = c.record(NotChosen(suite, result))
	case !hasRun:
		index = c.record(report.Test{Suite: suite, Result: result})
	case result.Outcome == sdk.Failed:
		c.facts.Tests[index].Aside = report.Flaky
		c.facts.Tests[index].Advice = "it failed when run again: it depends on chance, or on the tests before it"
	}
	known[result.ID] = index
	if result.Outcome == sdk.Passed && !slices.Contains(c.facts.Passing, index) {
		c.facts.Passing = append(c.facts.Passing, index)
		c.facts.Tests[index].Ran = c.facts.suspectsRun(result)
		c.facts.Tests[index].Lines = nil // all of a large suite's would not fit in memory
	}
}

// sortByNearness puts first the tests that are likeliest to run the same code as the failing ones. The tests of a
// file stay together, as loading it is much of their cost.
func (c *collector) sortByNearness(tests []sdk.Test, probabilities []float64) {
	ofStem := map[string]float64{}
	for i, s := range c.facts.Suspects {
		ofStem[source.Stem(s.Path)] += probabilities[i]
	}
	failing := c.facts.TestsAt(c.facts.Failing)
	failingNames := source.Words{}
	failingNames.Add(IDsOf(failing)...)
	ofFile := map[string]float64{}
	ofName := map[string]float64{}
	for _, t := range tests {
		ofName[t.ID] = source.WordsOf(t.ID).ShareIn(failingNames)
		if _, isDone := ofFile[t.File]; !isDone {
			ofFile[t.File] = nearnessOfFile(t.File, failing, ofStem)
		}
	}
	slices.SortStableFunc(tests, func(a, b sdk.Test) int {
		return cmp.Or(
			cmp.Compare(ofFile[b.File], ofFile[a.File]),
			cmp.Compare(a.File, b.File),
			cmp.Compare(ofName[b.ID], ofName[a.ID]),
		)
	})
}

// nearnessOfFile takes the probability that the fault is in a file, by the stem of its name.
func nearnessOfFile(file string, failing []*Test, ofStem map[string]float64) (nearness float64) {
	const sameFile, sameFolder = 4, 0.1
	for _, t := range failing {
		if t.File == file {
			nearness = sameFile
		} else if path.Dir(t.File) == path.Dir(file) {
			nearness = max(nearness, sameFolder)
		}
	}
	for word := range source.WordsOf(path.Base(file)) {
		nearness += ofStem[word]
	}
	return nearness
}
