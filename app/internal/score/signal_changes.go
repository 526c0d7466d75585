package score

import "math"

func init() {
	Register(&Signal{
		Name: "changes", Meaning: "Whether it changed since the passing commit", Order: 30,
		Needs: NeedsChanges | NeedsEdits | NeedsTests,
		Features: []string{
			"changed",       // it differs from the passing commit
			"breaks",        // it is in the fewest changed hunks that make the tests fail
			"revert_passes", // the share of the failing tests that a revert passes, less the more lines that reverts
		},
		Compute: computeChanges, Reason: changesReason,
	})
}

func computeChanges(facts *Facts) func(int, Setter) {
	failing := float64(len(facts.Tests.Failing))
	passes := make([]float64, len(facts.Candidates))
	best := 0.0
	for i, results := range facts.Edits {
		// What a revert breaks does not count: taking a change back may well undo what other tests ask for.
		for _, edit := range results.Helpful {
			if edit.IsRevert {
				passes[i] = max(passes[i], float64(edit.Fixed)/failing/math.Pow(float64(edit.Lines), 0.25))
			}
		}
		best = max(best, passes[i])
	}
	return func(i int, set Setter) {
		// A new function cannot be taken back while it is called, and the revert of its call does not clear it.
		if facts.Changes[i].IsNew && facts.Tests.Counts[i].Failing > 0 {
			passes[i] = best
		}
		set("changed", flag(facts.Changes[i].Differs))
		set("breaks", flag(facts.Changes[i].Breaks))
		set("revert_passes", passes[i])
	}
}

func changesReason(facts *Facts, candidate int) string {
	switch change := facts.Changes[candidate]; {
	case change.Breaks:
		return "changed since the passing commit, in a hunk that makes them fail"
	case change.Differs:
		return "changed since the passing commit"
	}
	return ""
}
