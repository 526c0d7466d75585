package redtests

import (
	"testing"

	"bugmap/app/internal/score"
)

func TestAFitOfOneWeightKeepsTheOthers(t *testing.T) {
	shipped := score.Weights{"a": 0.3, "b": 5}
	rows := [][]float64{{1, 0}, {1, 0}, {1, 1}, {1, 1}}
	isRight := []bool{true, true, false, false}
	fitted := must(fitChance(must(startOf(shipped, nil, []string{"b"})), rows, isRight))
	if fitted["a"] != shipped["a"] || fitted["b"] >= 0 {
		t.Error(fitted)
	}
	if all := must(fitChance(must(startOf(shipped, nil, nil)), rows, isRight)); all["a"] == shipped["a"] {
		t.Error(all)
	}
	if _, err := startOf(shipped, nil, []string{"c"}); err == nil {
		t.Error("an unknown weight was taken")
	}
}
