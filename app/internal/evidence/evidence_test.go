package evidence

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestTokensBelongToTheLineOfTheirFirstCode(t *testing.T) {
	for _, c := range []struct {
		tokens []string
		lines  []int
	}{
		{[]string{"f(", "):\n", "x", "\n"}, []int{1, 1, 2, 2}},
		{[]string{"a", "\n\n", "b", "\n"}, []int{1, 1, 3, 3}},
		{[]string{"a", "\n   ", " b", "\n"}, []int{1, 1, 2, 2}},
		{[]string{"a", "\n\t}", "\n"}, []int{1, 2, 2}},
		{[]string{"a\n", "\xc3", "\xa9\n"}, []int{1, 2, 2}},
	} {
		file, at := source.New("f", []byte(strings.Join(c.tokens, ""))), 0
		var lines []int
		for _, token := range c.tokens {
			lines, at = append(lines, LineOf(file, source.Span{Start: at, End: at + len(token)})), at+len(token)
		}
		if !slices.Equal(lines, c.lines) {
			t.Errorf("%q are on lines %v, not %v", c.tokens, lines, c.lines)
		}
	}
}

// Random texts, saved in random ways and cut at random bytes, must agree with a count made byte by byte.
func TestByLineAgreesWithCountingNewlines(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"\n", "\n", "\r\n", " ", "\t", "x", "):", "é", "日", "\xe9"}
	for range 2000 {
		content := ""
		for range random.IntN(30) {
			content += pieces[random.IntN(len(pieces))]
		}
		file := source.New("f", []byte(content))
		text, want := file.Text, map[int]float64{}
		var tokens []Token
		for start := 0; start < len(text); {
			end := min(start+1+random.IntN(5), len(text))
			token := Token{source.Span{Start: start, End: end}, float32(1 + random.IntN(9))}
			anchor := start
			for i := end - 1; i >= start; i-- {
				if !strings.ContainsRune(" \t\n", rune(text[i])) {
					anchor = i
				}
			}
			if line := strings.Count(text[:anchor], "\n"); strings.Trim(strings.Split(text, "\n")[line], " \t") != "" {
				want[line+1] += float64(token.Surprisal)
			}
			tokens, start = append(tokens, token), end
		}

		lines := ByLine(file, tokens)
		wrong := func(l Line) bool { return l.Evidence.Surprisal != want[l.Line] || l.Score <= 0 || l.Score >= 1 }
		if len(lines) != len(want) || slices.ContainsFunc(lines, wrong) {
			t.Fatalf("%q as %v:\n got %v\nwant %v", text, tokens, lines, want)
		}
	}
}
