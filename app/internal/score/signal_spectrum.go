package score

import (
	"fmt"
	"math"
)

func init() {
	Register(&Signal{
		Name: "spectrum", Meaning: "Which tests run it", Order: 10, Needs: NeedsTests,
		Features: []string{
			"line",          // the log of the formula's score, against the best line's
			"function",      // the same, of its function's best line
			"best",          // no line has a better score
			"failing_share", // the share of the failing tests that ran it
			"never_passing", // no passing test ran it, though some were run
		},
		Compute: computeSpectrum, Reason: spectrumReason,
	})
}

func computeSpectrum(facts *Facts) func(int, Setter) {
	tests := facts.Tests
	best := 0.0
	bestOfFunction := make([]float64, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		score := tests.Formula.Score(tests.Counts[i])
		best = max(best, score)
		bestOfFunction[candidate.Function] = max(bestOfFunction[candidate.Function], score)
	}
	againstBest := func(score float64) float64 { return math.Log(0.05 + score/max(best, 1e-9)) }
	return func(i int, set Setter) {
		counts := tests.Counts[i]
		score := tests.Formula.Score(counts)
		set("line", againstBest(score))
		set("function", againstBest(bestOfFunction[facts.Candidates[i].Function]))
		set("best", flag(score == best))
		set("failing_share", float64(counts.Failing)/float64(max(counts.OfFailing, 1)))
		set("never_passing", flag(counts.OfPassing > 0 && counts.Passing == 0 && counts.Failing > 0))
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
