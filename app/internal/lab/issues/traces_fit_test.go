package issues

import (
	"fmt"
	"strings"
	"testing"

	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
)

func TestAFitToTracesLearnsWhichFrameHasTheFault(t *testing.T) {
	file := source.New("a.py", []byte("a = b\na = b\n"))
	facts := score.Facts{
		Candidates: []score.Candidate{{Line: 1, Code: "a = b"}, {Line: 2, Code: "a = b", Function: 1}},
		Functions:  []score.Function{{File: file}, {File: file}},
		Stack:      []score.StackPlace{{Line: 1, Function: 1}, {Line: 2, Function: 2}},
		Tests:      &score.TestRuns{Formula: spectrum.Ochiai, Counts: make([]spectrum.Counts, 2)},
	}
	trials := []TraceTrial{{Repository: "elsewhere", Facts: facts}}
	for i := range 4 {
		trials = append(trials, TraceTrial{Repository: fmt.Sprint(i), Facts: facts, Faulty: []int{1}})
	}
	var table strings.Builder
	weights, err := FitTraces(trials, &table)
	if err != nil || weights["trace.depth"] <= 0 {
		t.Fatalf("got %v and %v", weights, err)
	}
	words := strings.Join(strings.Fields(table.String()), " ")
	for _, want := range []string{"4 of 5 traces", "the trace's order 0.0 100.0", "fitted 100.0 100.0"} {
		if !strings.Contains(words, want) {
			t.Errorf("%q is not in %q", want, words)
		}
	}
}
