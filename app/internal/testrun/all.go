package testrun

import (
	"context"
	"slices"

	"bugmap/app/internal/score/spectrum"
	"bugmap/plugins/sdk"
)

// Ran is a test's result, and the name of its suite.
type Ran struct {
	Suite string
	sdk.Result
}

// Is reports whether two results are of one test.
func (r Ran) Is(other Ran) bool { return r.Suite == other.Suite && r.ID == other.ID }

// Runs reports whether the test's coverage has a line.
func (r Ran) Runs(file string, line int) bool {
	_, found := slices.BinarySearch(r.Lines[file], line)
	return found
}

// Results are those of all the suites of a harness.
type Results struct {
	Tests []Ran
	// Broken is the output of a suite that did not build or load.
	Broken string
}

// Failures gives the tests that ran and did not pass.
func (r Results) Failures() []Ran {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(t Ran) bool { return !IsFailure(t.Outcome) })
}

// Passed reports whether a test is among the results, and passed.
func (r Results) Passed(test Ran) bool {
	return slices.ContainsFunc(r.Tests, func(t Ran) bool { return t.Is(test) && t.Outcome == sdk.Passed })
}

// PassedAll reports whether each of these tests passed.
func (r Results) PassedAll(tests []Ran) bool {
	return !slices.ContainsFunc(tests, func(t Ran) bool { return !r.Passed(t) })
}

// RunWith gives files these contents, as [Harness.Edit] does, and runs tests again. With none, it runs what the suites'
// commands select.
func (h *Harness) RunWith(
	ctx context.Context,
	contents map[string][]byte,
	tests []Ran,
	plan sdk.Plan,
) (results Results, err error) {
	if err := h.Edit(contents); err != nil {
		return results, err
	}
	for _, driver := range h.Drivers {
		plan.Tests = nil
		for _, test := range tests {
			if test.Suite == driver.Name() {
				plan.Tests = append(plan.Tests, test.ID)
			}
		}
		if len(tests) > 0 && len(plan.Tests) == 0 {
			continue
		}
		run, err := driver.Run(ctx, plan, nil)
		for _, result := range run.Results {
			results.Tests = append(results.Tests, Ran{driver.Name(), result})
		}
		if results.Broken += run.Broken; err != nil {
			return results, err
		}
	}
	return results, nil
}

// Spectra counts the failing and the passing tests that ran each line of a file.
func Spectra(tests []Ran, file string) map[int]spectrum.Counts {
	var all spectrum.Counts
	spectra := map[int]spectrum.Counts{}
	for _, test := range tests {
		failing, passing := 0, 0
		if IsFailure(test.Outcome) {
			failing = 1
		} else if test.Outcome == sdk.Passed {
			passing = 1
		}
		all.OfFailing += failing
		all.OfPassing += passing
		for _, line := range test.Lines[file] {
			spectra[line] = spectrum.Counts{
				Failing: spectra[line].Failing + failing,
				Passing: spectra[line].Passing + passing,
			}
		}
	}
	for line, counts := range spectra {
		counts.OfFailing = all.OfFailing
		counts.OfPassing = all.OfPassing
		spectra[line] = counts
	}
	return spectra
}
