package score

import "math"

// A probe learns from pairs of a fixed function and another of its file, which is often trivial. So it tells functions
// apart more sharply than their later fixes do, and this signal's weight takes a part of that back.
func init() {
	Register(&Signal{
		Name: "heat", Meaning: "How far the model's view of a whole function holds across a project", Order: 45,
		Needs: NeedsContexts,
		Features: []string{
			"mean", // the log of its lines' mean heat, over usualHeat
		},
		Compute: computeHeat,
	})
}

const (
	// usualHeat sets the level of all scores, and not their order. At this one, a few findings in a hundred reach 0.5.
	usualHeat = 0.2
	// leastHeat keeps the log finite.
	leastHeat = 1e-6
)

func computeHeat(facts *Facts) func(int, Setter) {
	return func(i int, set Setter) {
		set("mean", math.Log(max(facts.Contexts[facts.Candidates[i].Function].Heat, leastHeat)/usualHeat))
	}
}
