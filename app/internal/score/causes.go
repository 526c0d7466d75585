package score

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A function cannot be why a test fails that never runs it. So several failing tests may need several faults.

// Cause is the likeliest function for some failing tests that run none of the earlier ones.
type Cause struct {
	Path string `json:"path"`
	// Function is empty for code outside functions.
	Function string `json:"function,omitempty"`
	// Tests counts those of them that run it.
	Tests int `json:"tests"`
}

// functionsRun tells, for each failing test that has coverage, which functions it may have run. Code that no test was
// seen to run, as a constant is, may bear on any of them.
func (f *Facts) functionsRun() (tests [][]bool) {
	isSeen := make([]bool, len(f.Functions))
	for _, test := range f.Tests.Failing {
		ran := make([]bool, len(f.Functions))
		for _, candidate := range test.Ran {
			function := f.Candidates[candidate].Function
			ran[function] = true
			isSeen[function] = !f.Functions[function].IsOutside
		}
		if len(test.Ran) > 0 {
			tests = append(tests, ran)
		}
	}
	for _, ran := range tests {
		for function := range ran {
			ran[function] = ran[function] || !isSeen[function]
		}
	}
	return tests
}

// sharesAmong keeps the shares of the functions that some tests ran, and scales them to add up to 1.
func sharesAmong(shares []float64, tests [][]bool) []float64 {
	kept := make([]float64, len(shares))
	for function, share := range shares {
		if slices.ContainsFunc(tests, func(ran []bool) bool { return ran[function] }) {
			kept[function] = share
		}
	}
	floats.Scale(1/floats.Sum(kept), kept)
	return kept
}

func splitBy(function int, tests [][]bool) (running, others [][]bool) {
	for _, ran := range tests {
		if ran[function] {
			running = append(running, ran)
		} else {
			others = append(others, ran)
		}
	}
	return running, others
}

// commonCause gives the likeliest function that all the failing tests run, if it rivals the likeliest one for some of
// them. One fault there is likelier than two elsewhere. Edits do not count, as one test alone is easily passed by luck.
func (r *Ranking) commonCause(all, some [][]bool) (function int, isFound bool) {
	among := sharesAmong(r.FunctionShares(HelpfulEditFeatures...), some)
	least := RivalShare * floats.Max(among)
	for function := range among {
		if slices.ContainsFunc(all, func(ran []bool) bool { return !ran[function] }) {
			among[function] = 0
		}
	}
	function = floats.MaxIdx(among)
	return function, among[function] >= least
}

// separateTests gives the failing tests that run a function, if the others may have a fault of their own, or else nil.
func (r *Ranking) separateTests(function int) [][]bool {
	tests := r.Facts.functionsRun()
	running, others := splitBy(function, tests)
	if len(others) == 0 {
		return nil
	}
	if _, hasCommonCause := r.commonCause(tests, others); hasCommonCause {
		return nil
	}
	return running
}

// otherCauses accounts for the failing tests that never run the first function.
func (r *Ranking) otherCauses(shares []float64) (causes []Cause) {
	tests := r.Facts.functionsRun()
	_, left := splitBy(floats.MaxIdx(shares), tests)
	for len(left) > 0 {
		next, isCommon := r.commonCause(tests, left)
		if !isCommon {
			next = floats.MaxIdx(sharesAmong(shares, left))
		}
		running, others := splitBy(next, left)
		if len(running) == 0 {
			break
		}
		function := r.Facts.Functions[next]
		causes = append(causes, Cause{function.File.Path, function.Name, len(running)})
		left = others
	}
	return causes
}
