package score

import (
	_ "embed" // for the weights
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Features are a candidate's numbers, by SIGNAL.FEATURE. One that is missing is 0.
type Features map[string]float64

// Weights say what a unit of each feature adds to a line's log-odds, by SIGNAL.FEATURE.
type Weights map[string]float64

var (
	//go:embed weights/failure.json
	failureWeights []byte
	//go:embed weights/project.json
	projectWeights []byte
)

var (
	// FailureWeights rank the lines that a failing test or a stack trace points to. docs/training.md says how they
	// are fitted.
	FailureWeights = MustParse(failureWeights)
	// ProjectWeights rank the functions of a project, with no failure. They add to the log-odds that the model gives.
	// docs/audit.md says how they were chosen.
	ProjectWeights = MustParse(projectWeights)
)

// MustParse reads weights that are part of the program.
func MustParse(text []byte) (weights Weights) {
	if err := json.Unmarshal(text, &weights); err != nil {
		panic(err)
	}
	return weights
}

// Signals lists the registered signals that have any weight, in their order.
func (w Weights) Signals() []*Signal {
	return slices.DeleteFunc(slices.Clone(signals), func(signal *Signal) bool {
		return !slices.ContainsFunc(signal.Features, func(feature string) bool {
			_, isWeighed := w[signal.weightName(feature)]
			return isWeighed
		})
	})
}

// Meanings says, by name, what each of its signals goes by.
func (w Weights) Meanings() map[string]string {
	meanings := map[string]string{}
	for _, signal := range w.Signals() {
		meanings[signal.Name] = signal.Meaning
	}
	return meanings
}

// Of keeps the weights of one signal.
func (w Weights) Of(signal string) Weights {
	own := maps.Clone(w)
	maps.DeleteFunc(own, func(name string, _ float64) bool { return !strings.HasPrefix(name, signal+".") })
	return own
}

// LogOdds gives a function that weighs recorded features. It adds them in a fixed order, so equal features tie exactly.
func (w Weights) LogOdds() func(Features) float64 {
	names := slices.Sorted(maps.Keys(w))
	return func(features Features) (sum float64) {
		for _, name := range names {
			sum += w[name] * features[name]
		}
		return sum
	}
}
