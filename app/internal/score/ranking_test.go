package score

import (
	"math"
	"slices"
	"testing"

	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
)

// threeLines are of one function. A failing test ran them all, and a passing one the first two.
func threeLines() Facts {
	shared := spectrum.Counts{
		Failing:   1,
		OfFailing: 1,
		Passing:   1,
		OfPassing: 1,
	}
	alone := spectrum.Counts{
		Failing:   1,
		OfFailing: 1,
		OfPassing: 1,
	}
	return Facts{
		Candidates: []Candidate{{Line: 1, Code: "a = 1"}, {Line: 2, Code: "b = 2"}, {Line: 3, Code: "c = 3"}},
		Functions:  []Function{{File: source.New("a.py", []byte("a = 1\nb = 2\nc = 3\n"))}},
		Tests: &TestRuns{
			Formula: spectrum.Ochiai,
			Failing: []FailingTest{{}},
			Counts:  []spectrum.Counts{shared, shared, alone},
		},
		Stack:    make([]StackPlace, 3),
		Changes:  make([]Change, 3),
		Readings: make([]*Line, 3),
		Edits:    make([]EditResults, 3),
	}
}

func best(probabilities []float64) int { return slices.Index(probabilities, slices.Max(probabilities)) }

func TestEveryWeightIsOfARegisteredFeatureAndTheReverse(t *testing.T) {
	var features []string
	for _, signal := range signals {
		for _, feature := range signal.Features {
			features = append(features, signal.weightName(feature))
		}
	}
	weighed := []string{"line.odds", "line.rivals"} // WeightsFor sets these
	for _, weights := range []Weights{FailureWeights, TraceWeights, ProjectWeights, IssueWeights, LikeWeights} {
		for name := range weights {
			weighed = append(weighed, name)
		}
	}
	slices.Sort(features)
	weighed = slices.Compact(slices.Sorted(slices.Values(weighed)))
	if !slices.Equal(features, weighed) {
		t.Errorf("the features are %q\nand the weights %q", features, weighed)
	}
}

func TestAnUpdateLeavesTheEarlierRankingAsItWas(t *testing.T) {
	facts := threeLines()
	before := Rank(facts, FailureWeights)
	facts.Edits = []EditResults{
		{Tried: 1, Moved: 1, Helpful: []HelpfulEdit{{TriedEdit: TriedEdit{Old: "1", New: "0", Fixed: 1}, Odds: 0.1}}},
		{},
		{},
	}
	after := before.Update(facts, NeedsEdits)
	if best(before.Probabilities()) != 2 || best(after.Probabilities()) != 0 {
		t.Errorf("%v, and then %v", before.Probabilities(), after.Probabilities())
	}
	if whole := Rank(facts, FailureWeights); !slices.Equal(after.Probabilities(), whole.Probabilities()) {
		t.Errorf("an update gives %v, and a new ranking %v", after.Probabilities(), whole.Probabilities())
	}
	if want := "run by 1 of 1 failing tests and 1 of 1 passing; `1` to `0` passes them all"; after.Reason(0) != want {
		t.Errorf("the reason is %q", after.Reason(0))
	}
}

func TestRecordedFeaturesGiveTheSameLogOdds(t *testing.T) {
	ranking := Rank(threeLines(), FailureWeights)
	for i := range 3 {
		if got := FailureWeights.LogOdds()(ranking.Features(i)); math.Abs(got-ranking.LogOdds(i)) > 1e-3 {
			t.Errorf("candidate %d: %v, want %v", i, got, ranking.LogOdds(i))
		}
	}
}

func TestASignalIsLeftOutUntilItsFactsAreKnown(t *testing.T) {
	facts := threeLines()
	before := Rank(facts, FailureWeights)
	facts.Judgements = []*JudgedLine{nil, {WrongAs: 2}, nil}
	after := before.Update(facts, NeedsJudgements)
	if _, isThere := before.Contributions(1)["verdicts"]; isThere ||
		math.Abs(after.LogOdds(1)-before.LogOdds(1)-0.5) > 1e-9 {
		t.Errorf("%v, and then %v", before.Contributions(1), after.Contributions(1))
	}
}

func TestATraceAlonePutsItsInnermostLineFirstAndNearLinesNext(t *testing.T) {
	facts := threeLines()
	facts.Tests.Failing = nil
	file := source.New("a.py", slices.Repeat([]byte("a = b\n"), 30))
	facts.Functions = []Function{{File: file}, {File: file}}
	facts.Candidates = []Candidate{{Line: 1}, {Line: 9}, {Line: 10}, {Line: 30, Function: 1}}
	for i := range facts.Candidates {
		facts.Candidates[i].Code = "a = b"
	}
	facts.Stack = []StackPlace{{Function: 1}, {Function: 1}, {Line: 1, Function: 1}, {Line: 4, Function: 4}}
	facts.Changes = make([]Change, 4)
	facts.Readings = make([]*Line, 4)
	facts.Edits = nil
	got := Rank(facts, WeightsFor(&facts)).Probabilities()
	if got[2] <= got[1] || got[1] <= got[0] || got[1] <= got[3] {
		t.Errorf("got %v", got)
	}
}
