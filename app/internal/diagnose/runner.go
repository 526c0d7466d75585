package diagnose

import (
	"context"
	"slices"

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
		for _, group := range groupByEarlier(InSuite(suite.Name, tests)) {
			if err := r.runGroup(ctx, group, planFor(group), take); err != nil {
				return err
			}
		}
	}
	return nil
}

// groupByEarlier puts together the tests that need no others before them. Each of the rest is a group of its own.
func groupByEarlier(tests []*Test) (groups [][]*Test) {
	var free []*Test
	for _, t := range tests {
		if t.After == nil {
			free = append(free, t)
		} else {
			groups = append(groups, []*Test{t})
		}
	}
	if len(free) > 0 {
		groups = slices.Insert(groups, 0, free)
	}
	return groups
}

// runGroup first runs the tests that the group needs before it. If one of those no longer gets as far as it did, a
// pass says nothing, and is left out.
func (r TestRunner) runGroup(ctx context.Context, group []*Test, plan sdk.Plan, take func(*Test, sdk.Result)) error {
	earlier := group[0].After
	plan.Tests = append(idsOfResults(earlier), IDsOf(group)...)
	if earlier != nil {
		plan.StopAtFailure = false
		plan.TotalSeconds = 0
		plan.TestSeconds += 5 * secondsOf(earlier)
	}
	byID := ByID(group)
	isPrepared := true
	_, err := r.Run(ctx, group[0].Suite, plan, func(result sdk.Result) {
		i := slices.IndexFunc(earlier, func(before sdk.Result) bool { return before.ID == result.ID })
		if i >= 0 && result.Outcome != sdk.Passed && result.Outcome != earlier[i].Outcome {
			isPrepared = false
		}
		test := byID[result.ID]
		if test != nil && (isPrepared || result.Outcome != sdk.Passed) {
			take(test, result)
		}
	})
	return err
}
