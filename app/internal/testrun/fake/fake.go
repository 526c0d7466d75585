// Package fake has a runner and a clock for tests of the code that drives a project's tests. No process is started,
// and no time passes but what the tests are said to take.
package fake

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"time"

	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Suite is the name of a runner's one suite.
const Suite = "fake"

// Test gives its result from the files as they are. The runner fills in its ID.
type Test struct {
	ID  string
	Run func(files map[string]string) sdk.Result
}

// Runner stands in for a [testrun.Harness].
type Runner struct {
	Files map[string]string
	Tests []Test
	// Own, if set, is how the suite's own command ends. Isolation is what a check of that finds.
	Own       *testrun.OwnRun
	Isolation map[string]testrun.Isolation
	// Withheld are the environment variables that its tests are said not to get.
	Withheld []string
	// Plans has every plan that was run, and Edits every set of files that was put in place.
	Plans []sdk.Plan
	Edits []map[string]string

	edited  map[string]string
	elapsed time.Duration
}

// Now is the runner's clock.
func (r *Runner) Now() time.Time { return time.Unix(0, 0).Add(r.elapsed) }

// Project lists its files.
func (r *Runner) Project() testrun.Project {
	return testrun.Project{Root: "/project", Project: sdk.Project{Files: slices.Sorted(maps.Keys(r.Files))}}
}

// Suites gives the one suite, whose test files start with "test_".
func (r *Runner) Suites() []testrun.SuiteInfo {
	suite := testrun.SuiteInfo{Name: Suite, TestFiles: []string{"test_*"}}
	if r.Own != nil {
		suite.Own = &sdk.OwnCommand{Shown: []string{"make", "check"}}
	}
	return []testrun.SuiteInfo{suite}
}

// Original gives a file with no edit.
func (r *Runner) Original(file string) ([]byte, error) {
	text, exists := r.Files[file]
	if !exists {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

// Edit changes these files, and puts the others back.
func (r *Runner) Edit(contents map[string][]byte) error {
	r.edited = map[string]string{}
	for file, content := range contents {
		r.edited[file] = string(content)
	}
	if len(contents) > 0 {
		r.Edits = append(r.Edits, r.edited)
	}
	return nil
}

// List names every test.
func (r *Runner) List(context.Context, string) (tests []sdk.Test, err error) {
	for _, test := range r.Tests {
		tests = append(tests, sdk.Test{ID: test.ID})
	}
	return tests, nil
}

// Run follows a plan. A test that takes longer than it may keeps its frames, and times out.
func (r *Runner) Run(_ context.Context, _ string, plan sdk.Plan, watch func(sdk.Result)) (testrun.Run, error) {
	r.Plans = append(r.Plans, plan)
	files := maps.Clone(r.Files)
	maps.Copy(files, r.edited)
	for _, test := range r.Tests {
		if len(plan.Tests) > 0 && !slices.Contains(plan.Tests, test.ID) {
			continue
		}
		result := test.Run(files)
		result.ID = test.ID
		if !plan.Coverage {
			result.Lines = nil
		}
		if result.Seconds > plan.TestSeconds {
			result.Outcome = sdk.TimedOut
			result.Seconds = plan.TestSeconds
		}
		r.elapsed += time.Duration(result.Seconds * float64(time.Second))
		watch(result)
		if plan.StopAtFailure && testrun.IsFailure(result.Outcome) {
			break
		}
	}
	return testrun.Run{}, nil
}

// CheckIsolation gives Isolation.
func (r *Runner) CheckIsolation(context.Context, string, []sdk.Result, float64) (map[string]testrun.Isolation, error) {
	return r.Isolation, nil
}

// Withholds goes by Withheld.
func (r *Runner) Withholds(_, variable string) bool { return slices.Contains(r.Withheld, variable) }

// RunOwnCommand gives Own.
func (r *Runner) RunOwnCommand(context.Context, string, float64, []string) (testrun.OwnRun, error) {
	return *r.Own, nil
}
