// Package slips estimates how likely each small mistake is. [Odds] orders the edits that tests will check, and a
// [Finder] picks, with no test, the few that are worth showing. It reads words and symbols, and parses no language.
// It imports source, score and the plugins' sdk.
package slips

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"

	"bugmap/plugins/sdk"
)

//go:embed weights.json
var weightsFile []byte

var fitted = sync.OnceValue(func() (weights Weights) {
	if err := json.Unmarshal(weightsFile, &weights); err != nil {
		panic("slips: the embedded weights are damaged: " + err.Error())
	}
	return weights
})

// unknownKindOdds is about those of the average built-in edit.
const unknownKindOdds = 0.005

// Odds estimates the chance that an edit of text is the fix, given that its line is the faulty one.
func Odds(text string, edit sdk.Edit) float64 {
	weights := fitted()
	if _, known := weights[string(edit.Kind)]; !known {
		return unknownKindOdds
	}
	return weights.Odds(Features(text, edit))
}

// Weights are a logistic model: what each feature adds to the log-odds.
type Weights map[string]float64

// Odds gives the chance of an edit that has these features.
func (w Weights) Odds(features []string) float64 {
	sum := 0.0
	for _, feature := range features {
		sum += w[feature]
	}
	return 1 / (1 + math.Exp(-sum))
}
