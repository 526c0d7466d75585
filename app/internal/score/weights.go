package score

import (
	_ "embed" // for the weights
	"encoding/json"
	"maps"
	"math"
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
	//go:embed weights/trace.json
	traceWeights []byte
	//go:embed weights/project.json
	projectWeights []byte
	//go:embed weights/issue.json
	issueWeights []byte
	//go:embed weights/like.json
	likeWeights []byte
)

var (
	// FailureWeights rank the lines that a failing test points to. docs/training.md says how they are fitted.
	FailureWeights = MustParse(failureWeights)
	// TraceWeights rank the lines of a stack trace's functions, with no failing test.
	TraceWeights = MustParse(traceWeights)
	// ProjectWeights rank the functions of a project, with no failure. They add to the log-odds that the model gives.
	// docs/training.md says how they are fitted.
	ProjectWeights = MustParse(projectWeights)
	// IssueWeights rank functions by a bug report. docs/training.md says how they are fitted.
	IssueWeights = MustParse(issueWeights)
	// LikeWeights rank lines by a known fault.
	LikeWeights = MustParse(likeWeights)
)

// issueBesideTests is what a report counts for beside failing tests, which share many of its words. It is set by
// judgement.
const issueBesideTests = 0.5

// WeightsFor gives the weights for the symptoms that some facts have.
func WeightsFor(facts *Facts) Weights {
	hasIssue := facts.Matches != nil
	hasExample := facts.Likenesses != nil
	hasFailure := len(facts.Tests.Failing) > 0
	weights := maps.Clone(FailureWeights)
	switch {
	case hasFailure:
	case hasIssue || hasExample:
		weights = FailureWeights.Of("changes")
	case slices.ContainsFunc(facts.Stack, func(place StackPlace) bool { return place.Function > 0 }):
		weights = FailureWeights.Of("changes")
		maps.Copy(weights, TraceWeights)
	}
	if hasExample {
		maps.Copy(weights, LikeWeights)
	}
	switch {
	case hasIssue && hasFailure:
		for name, weight := range IssueWeights {
			if !strings.HasPrefix(name, "form.") { // the failure's own weights cover that
				weights[name] = issueBesideTests * weight
			}
		}
		weights["line.odds"] = issueBesideTests
	case hasIssue:
		maps.Copy(weights, IssueWeights)
		weights["line.odds"] = 1
		weights["line.rivals"] = -1
	}
	return weights
}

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

// Chance is for the weights of a logistic regression.
func (w Weights) Chance(features Features) float64 { return 1 / (1 + math.Exp(-w.LogOdds()(features))) }

// Row gives the values of some names, in their order.
func (w Weights) Row(names []string) []float64 {
	row := make([]float64, len(names))
	for i, name := range names {
		row[i] = w[name]
	}
	return row
}

// Rounded is the reverse of [Weights.Row], to two decimals.
func Rounded(names []string, row []float64) Weights {
	weights := Weights{}
	for i, name := range names {
		weights[name] = round(row[i], 100) + 0 // adding 0 turns -0 into 0
	}
	return weights
}
