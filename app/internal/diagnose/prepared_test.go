package diagnose

import (
	"context"
	"slices"
	"testing"

	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/fake"
	"bugmap/plugins/sdk"
)

type loadingRunner struct {
	*fake.Runner
	loaded sdk.Lines
}

func (r loadingRunner) Run(
	ctx context.Context,
	suite string,
	plan sdk.Plan,
	watch func(sdk.Result),
) (testrun.Run, error) {
	run, err := r.Runner.Run(ctx, suite, plan, watch)
	run.Loaded = r.loaded
	return run, err
}

const rates = `# A function on one line counts when it is called.
def step(n): return n + 2
def build():
    return step(0)
def other():
    return 1
def cases():
    return [3]
RATE = build()
UNUSED = other()
def price(n):
    return RATE * n
def label():
    return 'a'
`

func TestFunctionsThatMadeAValueOnImportCountAsRun(t *testing.T) {
	const testCode = "CASES = cases()\ndef test_price():\n    assert price(1) == 1\ndef test_label():\n    assert label() in CASES\n"
	test := func(id string, outcome sdk.Outcome, line int) fake.Test {
		return fake.Test{ID: id, Run: func(map[string]string) sdk.Result {
			return sdk.Result{
				Test:    sdk.Test{File: "test_rates.py"},
				Outcome: outcome,
				Lines:   sdk.Lines{"rates.py": {line}},
			}
		}}
	}
	for name, c := range map[string]struct {
		failing, passing         fake.Test
		failingRuns, passingRuns []int
	}{
		"through a constant": {
			test("test_price", sdk.Failed, 12), test("test_label", sdk.Passed, 14), []int{2, 3, 4, 11, 12}, nil,
		},
		"through a constant that both read": {
			test("test_price", sdk.Failed, 12), test("test_more", sdk.Passed, 12), []int{2, 3, 4, 11, 12}, []int{2, 3, 4, 11, 12},
		},
		"through the test's file": {
			test("test_label", sdk.Failed, 14), test("test_price", sdk.Passed, 12), []int{7, 8, 13, 14}, []int{7, 8},
		},
	} {
		runner := loadingRunner{
			&fake.Runner{
				Files: map[string]string{"rates.py": rates, "test_rates.py": testCode},
				Tests: []fake.Test{c.failing, c.passing},
			},
			sdk.Lines{"rates.py": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13}, "test_rates.py": {1, 2, 4}},
		}
		options := optionsFor(runner.Runner)
		facts := must(Collect(t.Context(), runner.Project(), runner, options))
		facts = must(AddPassing(t.Context(), facts, runner, make([]float64, len(facts.Suspects)), options))
		for i, want := range [][]int{c.failingRuns, c.passingRuns} {
			var got []int
			for _, suspect := range facts.Tests[i].Ran {
				got = append(got, facts.Suspects[suspect].Line)
			}
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Errorf("%s: %s runs %v, want %v", name, facts.Tests[i].ID, got, want)
			}
		}
	}
}
