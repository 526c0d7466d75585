package score

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/source"
)

// tied has a function for each line of code, or a definition if it starts in capitals. One failing test ran them all.
func tied(test FailingTest, lines ...string) Facts {
	const gap = 10
	file := source.New("a.py", []byte(strings.Join(lines, strings.Repeat("\n", gap))))
	facts := Facts{Tests: &TestRuns{Formula: spectrum.Ochiai, Failing: []FailingTest{test}}}
	for i, line := range lines {
		code, _, _ := strings.Cut(line, "#")
		candidate := Candidate{Line: 1 + gap*i, Code: code, Function: i}
		if line[0] < 'a' {
			candidate.Defines = line[:1]
		}
		facts.Candidates = append(facts.Candidates, candidate)
		facts.Functions = append(facts.Functions, Function{File: file, Text: line})
		facts.Tests.Counts = append(facts.Tests.Counts, spectrum.Counts{Failing: 1, OfFailing: 1})
	}
	return facts
}

func TestWhatTheSpectrumCannotTellApartIsPartedBy(t *testing.T) {
	for signal, facts := range map[string]Facts{
		"names":       tied(FailingTest{Name: "test_escaped_quotes"}, "a = b # trim", "a = c # escaping a quote", "a = d"),
		"definitions": tied(FailingTest{Code: `unit("kg")`}, "A = 'mm'", "B = 'kg'", "C = 'km'"),
		"syntax":      tied(FailingTest{}, "a = b", "a = b[n - 1]", "a = c"),
	} {
		probabilities := Rank(facts, FailureWeights.Of(signal)).Probabilities()
		if best(probabilities) != 1 {
			t.Errorf("%s: %v", signal, probabilities)
		}
	}
}

func TestTiesShareTheirMeanRank(t *testing.T) {
	rankOf := ranksAmong([]float64{0.5, 0, 1, 0.5})
	if got := []float64{rankOf(1), rankOf(0.5), rankOf(0)}; !slices.Equal(got, []float64{1, 2.5, 4}) {
		t.Error(got)
	}
}

func TestOnlyAClearLeadIsAStrongSuspect(t *testing.T) {
	facts := tied(FailingTest{}, "a = b", "a = c", "a = d")
	facts.Functions[1].Name = "Cart.total"
	guess := Rank(facts, FailureWeights).Confidence(false)
	if guess.Strong || !strings.HasPrefix(guess.Summary, "No strong suspect: the tests do not tell 3 lines apart.") {
		t.Errorf("%+v", guess)
	}
	facts.Changes = []Change{{}, {Differs: true, Breaks: true}, {}}
	facts.Edits = make([]EditResults, 3)
	if sure := Rank(
		facts,
		FailureWeights,
	).Confidence(false); sure.Summary != "One strong suspect (about 95%): Cart.total." {
		t.Errorf("%+v", sure)
	}
}

func TestALikelyEditThatPassesPutsEvenAConstantFirst(t *testing.T) {
	facts := tied(FailingTest{Name: "test_count_of_days"}, "D = 24 * M", "count = int(days[:-1])", "total += count * 2")
	facts.Functions[0].IsOutside = true
	facts.Tests.Counts[0].Failing = 0
	facts.Readings = make([]*Line, 3)
	passing := HelpfulEdit{TriedEdit: TriedEdit{Fixed: 1}, Checked: 2, Odds: 0.3}
	facts.Edits = []EditResults{{Tried: 20, Moved: 20, Helpful: []HelpfulEdit{passing}}, {Tried: 20}, {Tried: 20}}
	if probabilities := Rank(facts, FailureWeights).Probabilities(); best(probabilities) != 0 {
		t.Error(probabilities)
	}
}

func TestAFormatterCountsForLessUnlessATestUsesIt(t *testing.T) {
	for why, c := range map[string]struct {
		test      FailingTest
		passing   int
		frame     int
		isDemoted bool
	}{
		"nothing uses it":        {test: FailingTest{Name: "TestShare", Code: `t.Errorf("%v", got)`}, isDemoted: true},
		"the test calls it":      {test: FailingTest{Name: "TestShare", Code: `got := a.String()`}},
		"the test is named so":   {test: FailingTest{Name: "Test_string_of_zero"}},
		"a passing test runs it": {passing: 1},
		"it crashed":             {frame: 1},
	} {
		facts := tied(c.test, "a = b", "a = c")
		facts.Functions[1].Name = "Amount.String"
		facts.Functions[1].FormatterUses = []string{".String()"}
		facts.Tests.Counts[1].Passing = c.passing
		facts.Stack = []StackPlace{{}, {Function: c.frame}}
		ranking := Rank(facts, FailureWeights.Of("formatting"))
		if isDemoted := ranking.LogOdds(1) < ranking.LogOdds(0); isDemoted != c.isDemoted ||
			(ranking.Reason(1) != "") != c.isDemoted {
			t.Errorf("%s: %v, %q", why, ranking.Probabilities(), ranking.Reason(1))
		}
	}
}

func TestAnEditThatPassesMakesUpForCoverageThatMissedItsLine(t *testing.T) {
	facts := tied(FailingTest{}, "A = b", "B = c")
	facts.Tests.Counts[1].Failing = 0
	passing := EditResults{Tried: 1, Moved: 1, Helpful: []HelpfulEdit{{TriedEdit: TriedEdit{Fixed: 1}, Odds: 0.02}}}
	facts.Edits = []EditResults{passing, passing}
	if ranking := Rank(facts, FailureWeights.Of("edits")); ranking.LogOdds(1) < ranking.LogOdds(0)+1 {
		t.Errorf("%v", ranking.Probabilities())
	}
}

// passedBy has one edit of the first of three tied functions pass the failing test.
func passedBy(edit HelpfulEdit) *Ranking {
	facts := tied(FailingTest{}, "a = clean(b)", "a = c", "a = d")
	facts.Functions[2].Name = "Form.clean"
	edit.Fixed = 1
	edit.Odds = 0.02
	return Rank(facts.WithEdits([]EditResults{{Tried: 1, Helpful: []HelpfulEdit{edit}}, {}, {}}), FailureWeights)
}

func TestAnEditWithAWarningMakesNoStrongSuspect(t *testing.T) {
	plain, warned := passedBy(HelpfulEdit{}), passedBy(HelpfulEdit{Warning: "it deletes a check"})
	if !plain.Confidence(false).Strong || warned.Confidence(false).Strong {
		t.Errorf("without: %+v\nwith: %+v", plain.Confidence(false), warned.Confidence(false))
	}
	if best(warned.Probabilities()) != 0 ||
		!strings.HasSuffix(warned.Reason(0), "passes them all, but it deletes a check") {
		t.Errorf("%v, as %s", warned.Probabilities(), warned.Reason(0))
	}
}

func TestAFunctionIsSuspectedIfAnEditPassesByNotCallingIt(t *testing.T) {
	for replacement, isRaised := range map[string]bool{"b": true, "clean(b + 1)": false} {
		shares := passedBy(HelpfulEdit{TriedEdit: TriedEdit{Old: "clean(b)", New: replacement}}).FunctionShares()
		if (shares[2] > 5*shares[1]) != isRaised {
			t.Errorf("with %s, the shares are %v", replacement, shares)
		}
	}
}

func TestALineThatWordsAMessageCountsForLess(t *testing.T) {
	facts := tied(FailingTest{}, `log("reading the flags")`, `a = b["x"] + c + d["y"]`, "log(`no such flag`)")
	if probabilities := Rank(facts, FailureWeights).Probabilities(); best(probabilities) != 1 {
		t.Error(probabilities)
	}
}

func TestALeadIsLessSureWhereTheTestCrashes(t *testing.T) {
	facts := tied(FailingTest{}, "a = b[n - 1]", "a = c", "a = d")
	weights := FailureWeights.Of("syntax")
	asserted := Rank(facts, weights).Confidence(false).Probability
	facts.Stack = []StackPlace{{2, 2}, {1, 1}, {}}
	elsewhere := Rank(facts, weights).Confidence(false).Probability
	facts.Stack = []StackPlace{{1, 1}, {2, 2}, {}}
	crashed := Rank(facts, weights).Confidence(false).Probability
	if elsewhere != asserted || crashed >= asserted {
		t.Error(asserted, elsewhere, crashed)
	}
}
