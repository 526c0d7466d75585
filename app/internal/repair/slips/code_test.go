package slips

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

const function = "def f(low, high):\n    if not low < 1:  # a < b\n        return \"x < y\" + low\n"

func codeOf(text string) *Code {
	spanOf := func(part string) sdk.Span {
		return sdk.Span{Start: strings.Index(text, part), End: strings.Index(text, part) + len(part)}
	}
	body := sdk.Span{Start: strings.Index(text, "if"), End: len(text)}
	return NewCode(source.New("", []byte(text)), &sdk.Outline{
		Functions: []sdk.Function{{Span: sdk.Span{End: len(text)}, Body: body}},
		Comments:  []sdk.Span{spanOf("# a < b")},
	})
}

func TestOnlyOneTokenOfLogicMakesAOneTokenFix(t *testing.T) {
	for _, c := range []struct {
		old, replacement string
		want             bool
	}{
		{"low < 1", "low <= 1", true},
		{"not low", "low", true},
		{"+ low", "+ -low", true},
		{"+ low", "+ high", true},
		{"low < 1", "high <= 1", false},
		{"low < 1", "low  <  1", false},
		{"a < b", "a > b", false},
		{"x < y", "x > y", false},
		{"f(low", "g(low", false},
	} {
		at, isOneToken := OneTokenChange(function, strings.Replace(function, c.old, c.replacement, 1))
		if got := isOneToken && codeOf(function).IsInLogic(at); got != c.want {
			t.Errorf("%q to %q gives %v", c.old, c.replacement, got)
		}
	}
}

func surprisingWindow(text string) Window {
	w := Window{TextOf: func(int32) string { return " hi" }}
	for at := range len(text) {
		w.Tokens = append(w.Tokens, score.Token{
			Span: source.Span{Start: at, End: at + 1}, TokenScores: score.TokenScores{Surprisal: 3},
		})
	}
	return w
}

func TestCandidatesChangeOnlyTheLogicOfABody(t *testing.T) {
	var edited []string
	for _, c := range codeOf(function).Candidates(surprisingWindow(function)) {
		text := function[:c.Start] + c.Replacement + function[c.End:]
		edited = append(edited, text)
		if !strings.HasPrefix(text, "def f(low, high):") || !strings.Contains(text, "# a < b") ||
			!strings.Contains(text, `"x < y"`) {
			t.Errorf("a candidate makes %q", text)
		}
	}
	for _, change := range [][2]string{{"low < 1", "low <= 1"}, {"not low", "low"}, {"+ low", "+ high"}, {"< 1", "< 0"}} {
		if !slices.Contains(edited, strings.Replace(function, change[0], change[1], 1)) {
			t.Errorf("no candidate changes %q to %q", change[0], change[1])
		}
	}
}

func TestANumberIsOnlyEverOffByOne(t *testing.T) {
	text := strings.Replace(function, "< 1", "< 8", 1)
	var numbers []string
	for _, c := range codeOf(text).Candidates(surprisingWindow(text)) {
		if text[c.Start:c.End] == "8" {
			numbers = append(numbers, c.Replacement)
		}
	}
	if !slices.Equal(numbers, []string{"9", "7"}) {
		t.Errorf("8 may become %q", numbers)
	}
}
