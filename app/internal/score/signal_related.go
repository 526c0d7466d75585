package score

import (
	"fmt"
	"math"
)

func init() {
	Register(&Signal{
		Name: "related", Meaning: "The callers and the tests that match the report", Order: 34, Needs: NeedsMatches,
		Features: []string{
			"called", // the root of how much the functions that match the report use it
			"tested", // how well the tests of its file match the report
		},
		Compute: computeRelated, Reason: relatedReason,
	})
}

func computeRelated(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		set("called", math.Sqrt(facts.matchOf(i).Called))
		set("tested", facts.matchOf(i).Tested)
	}
}

func relatedReason(facts *Facts, candidate int) string {
	const leastWorthSaying = 0.1
	if match := facts.matchOf(candidate); match.Called >= leastWorthSaying && match.Caller != "" {
		return fmt.Sprintf("`%s`, which matches the report, seems to call its function", match.Caller)
	}
	return ""
}
