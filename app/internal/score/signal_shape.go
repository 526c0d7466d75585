package score

import "math"

func init() {
	Register(&Signal{
		Name: "shape", Meaning: "The length and the form of its function", Order: 50, Needs: NeedsContexts,
		Features: []string{
			// The log of how far it falls short of fewestLines. All the heat of an accessor falls on one line.
			"short",
			"long",              // the log of how far it exceeds usualLines
			"sprawl",            // the log of how many lines a typical statement has, which is high in a table
			"outside_functions", // it is imports, constants, declarations or a demonstration
		},
		Compute: computeShape,
	})
}

func computeShape(facts *Facts) func(int, Setter) {
	const fewestLines, usualLines = 8, 20
	return func(i int, set Setter) {
		part := facts.Contexts[facts.Candidates[i].Function].Part
		lines := float64(len(part.Lines))
		set("short", math.Log(min(lines/fewestLines, 1)))
		set("long", math.Log(max(lines/usualLines, 1)))
		set("sprawl", math.Log(part.Sprawl))
		set("outside_functions", flag(!part.IsFunction))
	}
}
