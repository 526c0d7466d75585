package diagnose

import (
	"context"

	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// PlanRunner runs the tests of a suite, by its name, on a copy of a project.
type PlanRunner interface {
	Run(ctx context.Context, suite string, plan sdk.Plan, watch func(sdk.Result)) (testrun.Run, error)
}

// Runner is all that collecting facts needs of a project's tests. [testrun.Harness] is the real one.
type Runner interface {
	PlanRunner
	Suites() []testrun.SuiteInfo
	// Original gives a file with no edit.
	Original(file string) ([]byte, error)
	// Edit gives these files of the copy these contents, and puts every other file back as it was.
	Edit(contents map[string][]byte) error
	List(ctx context.Context, suite string) ([]sdk.Test, error)
	CheckIsolation(
		ctx context.Context,
		suite string,
		failures []sdk.Result,
		testSeconds float64,
	) (map[string]testrun.Isolation, error)
	// Withholds reports whether the user has an environment variable that a suite's tests do not get.
	Withholds(suite, variable string) bool
	RunOwnCommand(ctx context.Context, suite string, seconds float64, restore []string) (testrun.OwnRun, error)
}

// TestRunner leaves out the results of hidden tests, and keeps the runners' notes.
type TestRunner struct {
	Runner PlanRunner
	// Hidden may be nil.
	Hidden func(sdk.Test) bool
	Notes  *Notes
}

// Run hands each result to take as it comes.
func (r TestRunner) Run(ctx context.Context, suite string, plan sdk.Plan, take func(sdk.Result)) (testrun.Run, error) {
	run, err := r.Runner.Run(ctx, suite, plan, func(result sdk.Result) {
		if r.Hidden == nil || !r.Hidden(result.Test) {
			take(result)
		}
	})
	for _, note := range run.Notes {
		r.Notes.Add("%s: %s", suite, note)
	}
	return run, err
}

// RunTests runs tests of any of some suites, a suite at a time. PlanFor gives the plan for those of one, but for their IDs.
func (r TestRunner) RunTests(
	ctx context.Context,
	suites []testrun.SuiteInfo,
	tests []*Test,
	planFor func(own []*Test) sdk.Plan,
	take func(*Test, sdk.Result),
) error {
	for _, suite := range suites {
		own := InSuite(suite.Name, tests)
		if len(own) == 0 {
			continue
		}
		plan := planFor(own)
		plan.Tests = IDsOf(own)
		byID := ByID(own)
		_, err := r.Run(ctx, suite.Name, plan, func(result sdk.Result) {
			if test := byID[result.ID]; test != nil {
				take(test, result)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
