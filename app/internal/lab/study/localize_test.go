package study

import (
	"slices"
	"testing"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/score"
)

func TestARegisteredSignalIsALocalizer(t *testing.T) {
	defer score.Register(&score.Signal{Name: "novel", Needs: score.NeedsEdits, Features: []string{"size"}})()
	score.FailureWeights["novel.size"] = 2
	defer delete(score.FailureWeights, "novel.size")
	if !slices.Contains(Localizers(), "novel") || !NeedsReader("novel") || NeedsReader("names") {
		t.Fatalf("the localizers are %v", Localizers())
	}
	line := tested.Line{Features: map[string]float64{"novel.size": 3, "trace.line": 1}}
	if got := tested.ScoreBy("novel")(line); got != 6 {
		t.Errorf("it scores %v", got)
	}
}
