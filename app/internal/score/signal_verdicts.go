package score

import "strings"

// The weight is set and not fitted, as it depends on the writer: enough to part the spectrum's ties, and too little to
// outweigh an edit that passes.
func init() {
	Register(&Signal{
		Name: "verdicts", Meaning: "A writer’s opinion of its block, in a trace of a failing test", Order: 90,
		Needs: NeedsJudgements,
		Features: []string{
			// A wrong value spoils all that follows it, so the second block that is judged wrong counts half.
			"wrong",
		},
		Compute: computeVerdicts, Reason: verdictsReason,
	})
}

func computeVerdicts(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		if judgement := facts.Judgements[i]; judgement != nil && judgement.WrongAs > 0 {
			set("wrong", 1/float64(judgement.WrongAs))
		}
	}
}

func verdictsReason(facts *Facts, candidate int) string {
	judgement := facts.Judgements[candidate]
	if judgement == nil || judgement.Correct {
		return ""
	}
	return strings.TrimSuffix("the writer judges its block wrong: "+judgement.Explanation, ": ")
}
