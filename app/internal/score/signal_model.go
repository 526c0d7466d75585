package score

import "math"

func init() {
	Register(&Signal{
		Name: "model", Meaning: "What the model makes of the code", Order: 0, Needs: NeedsReadings,
		Features: []string{
			"line",              // the log of its heat, against the mean of its function's candidates
			"function",          // the log of its function's suspicion
			"function_size",     // the log of how many candidates its function has
			"header",            // it is part of a signature
			"outside_functions", // it is in no function
		},
		Compute: computeModel,
	})
}

func computeModel(facts *Facts) func(int, Setter) {
	sizes := make([]float64, len(facts.Functions))
	heats := make([]float64, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		sizes[candidate.Function]++
		heats[candidate.Function] += heatOf(facts, i)
	}
	return func(i int, set Setter) {
		function := facts.Candidates[i].Function
		set("line", math.Log(0.02+heatOf(facts, i)*sizes[function]/heats[function]))
		if reading := facts.Readings[i]; reading != nil && reading.Suspicion > 0 {
			set("function", min(max(math.Log(reading.Suspicion), -3), 3))
		}
		set("function_size", math.Log(sizes[function]))
		set("header", flag(facts.Candidates[i].IsHeader))
		set("outside_functions", flag(facts.functionOf(i).IsOutside))
	}
}

// heatOf is the model's or, until it has read the line, the line's length, which is most of what it would say.
func heatOf(facts *Facts, candidate int) float64 {
	if reading := facts.Readings[candidate]; reading != nil {
		return reading.Heat() + 1e-12
	}
	return 1e-3 * float64(min(len(facts.Candidates[candidate].Code), 100))
}
