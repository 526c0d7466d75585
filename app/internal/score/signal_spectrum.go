package score

import (
	"fmt"
	"math"
	"slices"
)

func init() {
	Register(&Signal{
		Name: "spectrum", Meaning: "Which tests run it", Order: 10, Needs: NeedsTests,
		Features: []string{
			"line",          // the log of the formula's score, against the best line's
			"function",      // the same, of its function's best line
			"best",          // no line has a better score
			"rank",          // the log of its mean rank by that score
			"function_rank", // the same, of its function among the functions
			"failing_share", // the share of the failing tests that ran it
			"function_runs", // the log of how many passing tests ran its function
			"never_passing", // no passing test ran it, though some were run
		},
		Compute: computeSpectrum, Reason: spectrumReason,
	})
}

func computeSpectrum(facts *Facts) func(int, Setter) {
	tests := facts.Tests
	best := 0.0
	bestOfFunction := make([]float64, len(facts.Functions))
	runsOfFunction := make([]int, len(facts.Functions))
	scores := make([]float64, len(facts.Candidates))
	for i, candidate := range facts.Candidates {
		score := tests.Formula.Score(tests.Counts[i])
		scores[i] = score
		best = max(best, score)
		bestOfFunction[candidate.Function] = max(bestOfFunction[candidate.Function], score)
		runsOfFunction[candidate.Function] = max(runsOfFunction[candidate.Function], tests.Counts[i].Passing)
	}
	againstBest := func(score float64) float64 { return math.Log(0.05 + score/max(best, 1e-9)) }
	rankOfLine := ranksAmong(scores)
	rankOfFunction := ranksAmong(bestOfFunction)
	return func(i int, set Setter) {
		counts := tests.Counts[i]
		score := scores[i]
		set("line", againstBest(score))
		set("function", againstBest(bestOfFunction[facts.Candidates[i].Function]))
		set("best", flag(score == best))
		set("rank", math.Log(rankOfLine(score)))
		set("function_rank", math.Log(rankOfFunction(bestOfFunction[facts.Candidates[i].Function])))
		set("failing_share", counts.FailingShare())
		set("function_runs", math.Log1p(float64(runsOfFunction[facts.Candidates[i].Function])))
		set("never_passing", flag(counts.OfPassing > 0 && counts.Passing == 0 && counts.Failing > 0))
	}
}

// ranksAmong gives a function that finds the rank of one of the scores, from 1 for the highest, with ties averaged.
func ranksAmong(scores []float64) func(float64) float64 {
	sorted := slices.Sorted(slices.Values(scores))
	return func(score float64) float64 {
		below, _ := slices.BinarySearch(sorted, score)
		notAbove, _ := slices.BinarySearch(sorted, math.Nextafter(score, math.Inf(1)))
		return float64(len(sorted)-notAbove) + float64(notAbove-below+1)/2
	}
}

func spectrumReason(facts *Facts, candidate int) string {
	c := facts.Tests.Counts[candidate]
	switch {
	case c.Failing > 0:
		return fmt.Sprintf(
			"run by %d of %d failing tests and %d of %d passing",
			c.Failing,
			c.OfFailing,
			c.Passing,
			c.OfPassing,
		)
	case c.OfFailing > 0:
		return "no failing test was seen to run it"
	}
	return ""
}
