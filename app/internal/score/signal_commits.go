package score

import (
	"fmt"
	"math"
)

func init() {
	Register(&Signal{
		Name: "commits", Meaning: "The past commits whose messages match the report", Order: 36, Needs: NeedsMatches,
		Features: []string{
			"function", // the root of how well those that changed its function match
			"file",     // the same, of its file
		},
		Compute: computeCommits, Reason: commitsReason,
	})
}

func computeCommits(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		set("function", math.Sqrt(facts.matchOf(i).Changed))
		set("file", math.Sqrt(facts.matchOf(i).FileChanged))
	}
}

func commitsReason(facts *Facts, candidate int) string {
	const leastWorthSaying = 0.25
	if match := facts.matchOf(candidate); match.Changed >= leastWorthSaying {
		return fmt.Sprintf("commit %.9s, whose message is like the report, changed lines here or nearby", match.Commit)
	}
	return ""
}
