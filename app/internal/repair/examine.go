package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// examine runs again the first test that fails in a check, and shows its failure to look while the copy still has the
// changed files. If they do not build, the failure has no ID, and its message is the tool's.
func (c *checker) examine(
	ctx context.Context,
	contents map[string][]byte,
	check Check,
	look func(diagnose.Failure) error,
) (err error) {
	if err := c.runner.Edit(contents); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, c.runner.Edit(nil)) }()
	red := slices.Concat(check.Failing, check.Broken)
	tests := c.facts.TestsWhere(func(test *diagnose.Test) bool { return slices.Contains(red, test.ID) })
	for _, test := range c.later {
		if slices.Contains(red, test.ID) {
			tests = append(tests, &diagnose.Test{Test: test})
		}
	}
	if len(tests) == 0 {
		return look(c.failureInSuite(check, red))
	}
	first := tests[0]
	failure := first.NewFailure(c.TestTimeout)
	plan := sdk.Plan{Tests: append(slices.Clone(failure.After), first.ID), TestSeconds: failure.TestSeconds}
	run, err := c.runPlan(ctx, first.Suite, plan, func(result sdk.Result) {
		if result.ID == first.ID {
			failure.Result = result
			failure.Assertion = c.facts.AssertionOf(result, c.runner.Original)
		}
	})
	if err != nil {
		return err
	}
	switch failure.Outcome {
	case "":
		failure.Outcome = sdk.Failed
		failure.Message = run.Broken
	case sdk.Passed:
		if inSuite := c.failureInSuite(check, []string{first.ID}); inSuite.ID != "" {
			failure = inSuite
			failure.Message += "\nIt passes alone, and fails after other tests."
		} else {
			failure.Message = "It does not fail alone, but no run of its whole suite passed it. Its tests may all be skipped."
		}
	case sdk.Skipped:
		failure.Message = strings.TrimSpace("It is skipped with the patch. " + failure.Message)
	case testrun.Vanished:
		failure.Message = "With the patch there is no such test, or its whole file is skipped."
	}
	return look(failure)
}

// failureInSuite gives how the first of some tests failed among all the others, or else how the build did.
func (c *checker) failureInSuite(check Check, ids []string) diagnose.Failure {
	for _, failure := range check.failures {
		if slices.Contains(ids, failure.ID) {
			failure.TestSeconds = c.TestTimeout.Seconds()
			failure.Assertion = c.facts.AssertionOf(failure.Result, c.runner.Original)
			return failure
		}
	}
	message := cmp.Or(check.buildOutput, strings.Join(ids, ", ")+" fails")
	return diagnose.Failure{Result: sdk.Result{Outcome: sdk.Failed, Message: message}}
}
