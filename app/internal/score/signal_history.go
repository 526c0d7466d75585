package score

import "math"

func init() {
	Register(&Signal{
		Name: "history", Meaning: "How often the code around it has changed", Order: 70, Needs: NeedsContexts,
		Features: []string{"churn"}, // the log of how many commits changed it
		Compute:  computeHistory,
	})
}

func computeHistory(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		context := facts.Contexts[facts.Candidates[i].Function]
		// Tests and generated code change with all that they follow.
		if context.Role == "" {
			set("churn", math.Log1p(context.Churn))
		}
	}
}
