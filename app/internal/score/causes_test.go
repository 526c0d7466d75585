package score

import (
	"slices"
	"strings"
	"testing"
)

// threeFunctions ranks a over b over c, by their places in a trace. Each list has the functions that a failing test ran.
func threeFunctions(ran ...[]int) Facts {
	facts := tied(FailingTest{}, "x = a", "x = b", "x = c")
	facts.Tests.Failing = nil
	for _, own := range ran {
		facts.Tests.Failing = append(facts.Tests.Failing, FailingTest{Ran: own})
	}
	for i, name := range []string{"a", "b", "c"} {
		facts.Functions[i].Name = name
	}
	facts.Stack = []StackPlace{{1, 1}, {2, 2}, {3, 3}}
	return facts
}

func TestFailingTestsThatNeverRunTheFirstFunctionGetTheirOwn(t *testing.T) {
	for _, c := range []struct {
		ran  [][]int
		want []Cause
	}{
		{[][]int{{0, 1}, {0, 2}}, nil},
		{[][]int{{0, 1}, {2}, {2}}, []Cause{{"a.py", "c", 2}}},
		{[][]int{{0}, {1, 2}, {2}}, []Cause{{"a.py", "b", 1}, {"a.py", "c", 1}}},
		{[][]int{{0, 2}, {1, 2}}, []Cause{{"a.py", "c", 1}}},
		{[][]int{{0, 1, 2}, nil}, nil},
	} {
		confidence := Rank(threeFunctions(c.ran...), FailureWeights).Confidence(false)
		if !slices.Equal(confidence.Others, c.want) ||
			strings.Contains(confidence.Summary, "look also") != (c.want != nil) {
			t.Errorf("%v: %+v", c.ran, confidence)
		}
	}
}

func TestAFunctionOfAnotherFailureIsNoRival(t *testing.T) {
	together := Rank(threeFunctions([]int{0, 1, 2}, []int{0, 1, 2}), FailureWeights).Confidence(false)
	apart := Rank(threeFunctions([]int{0}, []int{1, 2}), FailureWeights).Confidence(false)
	if !apart.Strong || apart.Probability <= together.Probability {
		t.Errorf("%+v apart, and %+v together", apart, together)
	}
}

func TestAPassingEditIsSurerWhereOtherEvidenceAgrees(t *testing.T) {
	withEditIn := func(function int) *Confidence {
		facts := threeFunctions([]int{0, 1, 2})
		facts.Edits = make([]EditResults, 3)
		facts.Edits[function] = EditResults{
			Tried:   1,
			Helpful: []HelpfulEdit{{TriedEdit: TriedEdit{Fixed: 1}, Lines: 1, Checked: 9, Odds: 0.1}},
		}
		return Rank(facts, FailureWeights).Confidence(false)
	}
	agreed := withEditIn(0)
	alone := withEditIn(2)
	if !agreed.Strong || !strings.HasSuffix(alone.Summary, ": c.") || alone.Probability > agreed.Probability-0.1 {
		t.Errorf("%+v, and alone %+v", agreed, alone)
	}
}

func TestAPairOfEditsInTwoFunctionsDoesNotClearTheFunctionThatAllRun(t *testing.T) {
	facts := threeFunctions([]int{0, 2}, []int{1, 2})
	facts.Stack = nil
	lucky := EditResults{Tried: 1, Helpful: []HelpfulEdit{{TriedEdit: TriedEdit{Fixed: 2}, Lines: 2, Odds: 0.1}}}
	facts.Edits = []EditResults{lucky, lucky, {}}
	confidence := Rank(facts, FailureWeights).Confidence(false)
	if confidence.Strong || !slices.Equal(confidence.Others, []Cause{{"a.py", "c", 1}}) {
		t.Errorf("%+v", confidence)
	}
}

func TestADoubtLeavesNoStrongSuspect(t *testing.T) {
	ranking := Rank(threeFunctions([]int{0}, []int{1, 2}), FailureWeights)
	if doubted := ranking.Confidence(true); doubted.Strong || strings.Contains(doubted.Summary, "%") {
		t.Errorf("%+v", doubted)
	}
}
