package stats

import (
	"math"
	"testing"
)

func TestTheFitFindsTheOddsAndKeepsAFixedWeight(t *testing.T) {
	// The second candidate is right three times as often as the first.
	rows := [][]float64{{0, 0}, {1, 1}}
	choices := []Choice{{rows, [][]int{{0}}, 100}, {rows, [][]int{{1}}, 300}}
	weights, err := FitSoftmax(choices, []float64{0, 0.5}, []bool{false, true}, 100)
	if err != nil || math.Abs(weights[0]+0.5-math.Log(3)) > 0.01 || weights[1] != 0.5 {
		t.Error(weights, err)
	}
}
