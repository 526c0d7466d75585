package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// unlocks has, for each arm, the tasks from one number up to another at which the second of two attempts passes.
type unlocks map[Arm][2]int

func logOf(t *testing.T, writers map[string]unlocks) *Log {
	t.Helper()
	l := &Log{design: &Design{Attempts: 2}, tasks: map[Key]Task{}, attempts: map[Key]map[Arm][]Attempt{}}
	for name, passing := range writers {
		for i := range 40 {
			key := Key{name, fmt.Sprint(i)}
			err := l.take(entry{Task: &Task{Key: key, Family: familyOf(name)}})
			for _, arm := range arms {
				second := Attempt{Key: key, Arm: arm, Number: 1, Outcome: Unparsed, Tokens: 10 + i}
				if passing[arm][0] <= i && i < passing[arm][1] {
					second.Outcome, second.Program = Passed, "b"
				}
				err = cmp.Or(
					err,
					l.take(entry{Attempt: &Attempt{Key: key, Arm: arm, Outcome: NoOp, Tokens: 5, Program: "a"}}),
					l.take(entry{Attempt: &second}),
				)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return l
}

var helped = unlocks{Localized: {0, 12}, Placebo: {11, 13}, Blind: {0, 4}}

func TestTheFiguresOfAWriter(t *testing.T) {
	g := logOf(t, map[string]unlocks{"qwen": helped}).Report().Groups[0]
	localized, placebo := g.Arms[1], g.Comparisons[0]
	for name, pair := range map[string][2]float64{
		"success": {localized.Success.Mean, 12.0 / 80}, "unlocked": {localized.UnlockedShare.Mean, 12.0 / 40}, "tokens": {localized.Tokens, (5 + 29.5) / 2},
		"no-op": {localized.NoOp, 0.5}, "distinct": {localized.Distinct, 52.0 / 80}, "unparsed": {localized.Unparsed, 28.0 / 80},
		"lead": {placebo.Lead.Mean, 10.0 / 80}, "p": {placebo.P, 0.00634765625}, "adjusted": {placebo.Adjusted, 2 * 0.00634765625},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s is %v, not %v", name, pair[0], pair[1])
		}
	}
	if want := []Point{{26, 1.0 / 40}, {27, 2.0 / 40}, {54, 2.0 / 40}}; !slices.Equal(g.Arms[2].Curve, want) {
		t.Errorf("the placebo's curve is %v", g.Arms[2].Curve)
	}
}

func TestTheRuleForAWin(t *testing.T) {
	for name, c := range map[string]struct {
		second   string
		passing  unlocks
		families int
	}{
		"two families":    {"meta-llama/Llama-3.2-1B", helped, 2},
		"one family":      {"qwen2.5-coder:7b", helped, 1},
		"behind blind":    {"llama", unlocks{Localized: {0, 12}, Blind: {0, 12}}, 1},
		"not significant": {"llama", unlocks{Localized: {0, 5}}, 1},
		"placebo ahead":   {"llama", unlocks{Localized: {0, 1}, Placebo: {0, 20}}, 1},
	} {
		r := logOf(t, map[string]unlocks{"Qwen/Qwen2.5-Coder-0.5B": helped, c.second: c.passing}).Report()
		if len(r.Families) != c.families || r.Win != (c.families == 2) || len(r.Groups) != 3 ||
			r.Groups[2].Tasks != 80 {
			t.Errorf("%s: %s", name, r.Conclusion())
		}
	}
	small := &Report{Groups: []Group{{Writer: "w", Tasks: 1, Comparisons: []Comparison{{Wins: 30}, {}}}}}
	small.Groups[0].Comparisons[0].Lead.Mean, small.Groups[0].Comparisons[1].Lead.Mean = 0.049, 0.049
	if small.conclude(); small.Groups[0].MeetsRule {
		t.Error("a lead of under five points meets the rule")
	}
}

func TestAPoolOfLikeWritersIsNoSurerThanOne(t *testing.T) {
	groups := logOf(t, map[string]unlocks{"a": helped, "b": helped}).Report().Groups
	if one, pool := groups[0].Comparisons[0], groups[2].Comparisons[0]; pool.Lead != one.Lead ||
		pool.Wins != 2*one.Wins {
		t.Errorf("%+v\n%+v", one, pool)
	}
}

func TestPooledSuccessIsTheShareOfAllAttempts(t *testing.T) {
	l := logOf(t, map[string]unlocks{"a": helped, "b": helped})
	for i := 12; i < 40; i++ { // b has only the tasks that it unlocks
		delete(l.tasks, Key{"b", fmt.Sprint(i)})
	}
	if got, want := l.Report().Groups[2].Arms[1].Success.Mean, 24.0/104; math.Abs(got-want) > 1e-9 {
		t.Errorf("it is %v, not %v", got, want)
	}
}

func TestAWritersNameStaysTextOnThePage(t *testing.T) {
	var page strings.Builder
	if err := logOf(t, map[string]unlocks{"<script>alert(1)</script>": helped}).Report().WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); strings.Contains(text, "<script") || !strings.Contains(text, "&lt;script&gt;") ||
		strings.Contains(text, "ZgotmplZ") ||
		strings.Contains(text, "NaN") {
		t.Error(text)
	}
}

func TestALogOfVersionOneOpens(t *testing.T) {
	l, err := ReadLog("testdata/study.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	if r := l.Report(); len(r.Groups) != 3 || r.Groups[2].Tasks != 3 || r.Groups[2].Arms[1].Unlocked != 3 ||
		len(r.Groups[2].LeftOut) != 2 {
		t.Errorf("%+v", r)
	}
}
