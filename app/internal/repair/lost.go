package repair

import (
	"context"
	"slices"

	"bugmap/app/internal/report"
	"bugmap/plugins/sdk"
)

// A change can also silence a test: it is then skipped, or no longer exists. This file finds such tests.

// unreported gives the tests that passed before, and that a whole run with a change skipped or did not mention. A change
// may rename tests whose IDs hold its values, so none is missing from a file that has as many new ones.
func unreported(known map[string]report.Test, results []sdk.Result) (ids []string) {
	outcomes := map[string]sdk.Outcome{}
	newInFile := map[string]int{}
	for _, result := range results {
		outcomes[result.ID] = result.Outcome
		if _, isKnown := known[result.ID]; !isKnown {
			newInFile[result.File]++
		}
	}
	missingInFile := map[string][]string{}
	for id, before := range known {
		if before.Outcome != sdk.Passed {
			continue
		}
		switch outcomes[id] {
		case sdk.Skipped:
			ids = append(ids, id)
		case "":
			missingInFile[before.File] = append(missingInFile[before.File], id)
		}
	}
	for file, missing := range missingInFile {
		if len(missing) > newInFile[file] {
			ids = append(ids, missing...)
		}
	}
	slices.Sort(ids)
	return ids
}

// confirmLost gives those of some tests that do not pass with a change and do without it, when they are asked for by
// name. That leaves out a test that is skipped by chance, or whose ID differs from run to run.
func (c *checker) confirmLost(
	ctx context.Context,
	suite string,
	ids []string,
	contents map[string][]byte,
) ([]string, error) {
	passWith, err := c.passingOf(ctx, suite, ids, contents)
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(passWith, id) })
	return c.passingOf(ctx, suite, rest, nil)
}

func (c *checker) passingOf(
	ctx context.Context,
	suite string,
	ids []string,
	contents map[string][]byte,
) (passing []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if err := c.runner.Edit(contents); err != nil {
		return nil, err
	}
	_, err = c.runPlan(ctx, suite, sdk.Plan{Tests: ids, TestSeconds: c.TestTimeout.Seconds()}, func(result sdk.Result) {
		if result.Outcome == sdk.Passed && slices.Contains(ids, result.ID) {
			passing = append(passing, result.ID)
		}
	})
	return passing, err
}
