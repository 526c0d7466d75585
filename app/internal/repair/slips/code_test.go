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

func TestCandidatesChangeOnlyTheLogicOfABody(t *testing.T) {
	w := Window{TextOf: func(int32) string { return " hi" }}
	for at := range len(function) {
		w.Tokens = append(w.Tokens, score.Token{
			Span: source.Span{Start: at, End: at + 1}, TokenScores: score.TokenScores{Surprisal: 3},
		})
	}
	code := codeOf(function)
	var edited []string
	for _, c := range code.Candidates(w) {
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
