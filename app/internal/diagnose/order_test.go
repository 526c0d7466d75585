package diagnose

import (
	"context"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/fake"
	"bugmap/plugins/sdk"
)

// leakyRunner has tests that share a flag, which each run starts without.
type leakyRunner struct {
	*fake.Runner
	isDirty bool
}

func (r *leakyRunner) Run(
	ctx context.Context,
	suite string,
	plan sdk.Plan,
	watch func(sdk.Result),
) (testrun.Run, error) {
	r.isDirty = false
	return r.Runner.Run(ctx, suite, plan, watch)
}

// newLeakyRunner has a test that sets the flag, unless an edit breaks it, and two that fail if it is set and then set it.
func newLeakyRunner() *leakyRunner {
	r := &leakyRunner{}
	leaks := fake.Test{ID: "leaks", Run: func(files map[string]string) sdk.Result {
		r.isDirty = files["grades.py"] == grades
		if !r.isDirty {
			return sdk.Result{Outcome: sdk.Failed}
		}
		return sdk.Result{Outcome: sdk.Passed, Lines: sdk.Lines{"grades.py": {4}}}
	}}
	suffers := func(map[string]string) sdk.Result {
		result := sdk.Result{Outcome: sdk.Passed, Lines: sdk.Lines{"grades.py": {5}}}
		if r.isDirty {
			result.Outcome = sdk.Failed
		}
		r.isDirty = true
		return result
	}
	r.Runner = newRunner(
		always("a", sdk.Passed, 3), leaks, always("b", sdk.Passed, 3), always("c", sdk.Passed, 3),
		fake.Test{ID: "first", Run: suffers}, fake.Test{ID: "second", Run: suffers},
	)
	return r
}

func TestATestThatFailsAfterAnotherIsEvidenceWithIt(t *testing.T) {
	runner := newLeakyRunner()
	options := optionsFor(runner.Runner)
	facts := must(Collect(t.Context(), runner.Project(), runner, options))
	failing := facts.TestsAt(facts.Failing)
	if !slices.Equal(IDsOf(failing), []string{"first", "second"}) ||
		!slices.Equal(suspectLines(facts), []int{2, 4, 5}) {
		t.Fatalf("%v fail, in lines %v", IDsOf(failing), suspectLines(facts))
	}
	if len(facts.Doubts) != 1 || !strings.HasPrefix(facts.Doubts[0], "first passes alone and fails after leaks,") {
		t.Errorf("doubts: %q", facts.Doubts)
	}
	facts = must(AddPassing(t.Context(), facts, runner, make([]float64, len(facts.Suspects)), options))
	if got := IDsOf(facts.TestsAt(facts.Passing)); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("the passing tests are %v", got)
	}

	outcomes := func() (ended []sdk.Outcome) {
		planFor := func([]*Test) sdk.Plan { return sdk.Plan{TestSeconds: 1} }
		take := func(_ *Test, result sdk.Result) { ended = append(ended, result.Outcome) }
		must(
			0,
			TestRunner{Runner: runner, Notes: new(Notes)}.RunTests(t.Context(), facts.Suites, failing, planFor, take),
		)
		return ended
	}
	if got := outcomes(); !slices.Equal(got, []sdk.Outcome{sdk.Failed, sdk.Failed}) {
		t.Errorf("with no edit: %v", got)
	}
	must(0, runner.Edit(map[string][]byte{"grades.py": nil}))
	if got := outcomes(); len(got) > 0 {
		t.Errorf("with an edit that breaks the earlier test: %v", got)
	}
}

func TestChanceIsNotTakenForOrder(t *testing.T) {
	outcomes := []sdk.Outcome{sdk.Failed, sdk.Passed, sdk.Failed, sdk.Passed, sdk.Failed, sdk.Failed}
	runner := newRunner(always("a", sdk.Passed, 3), fake.Test{ID: "dice", Run: func(map[string]string) sdk.Result {
		outcome := outcomes[0]
		outcomes = outcomes[1:]
		return sdk.Result{Outcome: outcome}
	}})
	facts := collect(t, runner)
	if facts.Tests[1].Aside != report.Flaky || len(facts.Failing) > 0 {
		t.Errorf("got %+v", facts.Tests[1])
	}
}
