package scan

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// lineSums rolls up tokens as a scan does, in a real plugin, and returns the sum of each scored line.
func lineSums(t *testing.T, file *source.File, tokens []score.Token) map[int]float64 {
	t.Helper()
	s := &scan{
		Options: Options{
			Method:    score.Surprisal,
			Unit:      sdk.ByLine,
			Reduction: sdk.Sum,
			Notice:    func(message string) { t.Error(message) },
		},
		noticed: map[string]bool{},
	}
	scored, err := s.rollUp(t.Context(), &openFile{
		file: file, outline: &sdk.Outline{}, aggregator: host.ForReduction(sdk.Sum, nil),
		windows: []window{{Span: source.Span{End: len(file.Text)}}}, windowTokens: [][]score.Token{tokens},
	})
	if err != nil {
		t.Fatal(err)
	}
	sums := map[int]float64{}
	for _, line := range scored.Lines {
		sums[line.Line] = line.Evidence.Surprisal
	}
	return sums
}

func TestTokensBelongToTheLineOfTheirFirstCode(t *testing.T) {
	for _, c := range []struct {
		tokens []string
		counts map[int]float64
	}{
		{[]string{"f(", "):\n", "x", "\n"}, map[int]float64{1: 2, 2: 2}},
		{[]string{"a", "\n\n", "b", "\n"}, map[int]float64{1: 2, 3: 2}},
		{[]string{"a", "\n   ", " b", "\n"}, map[int]float64{1: 2, 2: 2}},
		{[]string{"a", "\n\t}", "\n"}, map[int]float64{1: 1, 2: 2}},
		{[]string{"a\n", "\xc3", "\xa9\n"}, map[int]float64{1: 1, 2: 2}},
	} {
		var tokens []score.Token
		at := 0
		for _, token := range c.tokens {
			tokens = append(
				tokens,
				score.Token{
					Span:        source.Span{Start: at, End: at + len(token)},
					TokenScores: score.TokenScores{Surprisal: 1},
				},
			)
			at += len(token)
		}
		if got := lineSums(t, source.New("f", []byte(strings.Join(c.tokens, ""))), tokens); !maps.Equal(got, c.counts) {
			t.Errorf("%q: tokens by line are %v, not %v", c.tokens, got, c.counts)
		}
	}
}

// Random texts, saved in random ways and cut at random bytes, must agree with a count made byte by byte.
func TestAlignmentAgreesWithCountingNewlines(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"\n", "\n", "\r\n", " ", "\t", "x", "):", "é", "日", "\xe9"}
	for range 500 {
		content := ""
		for range 1 + random.IntN(30) {
			content += pieces[random.IntN(len(pieces))]
		}
		file := source.New("f", []byte(content))
		text, want := file.Text, map[int]float64{}
		var tokens []score.Token
		for start := 0; start < len(text); {
			end := min(start+1+random.IntN(5), len(text))
			token := score.Token{
				Span:        source.Span{Start: start, End: end},
				TokenScores: score.TokenScores{Surprisal: float32(1 + random.IntN(9))},
			}
			anchor := start + max(slices.IndexFunc([]byte(text[start:end]), func(b byte) bool { return b > ' ' }), 0)
			if line := strings.Count(text[:anchor], "\n"); strings.Trim(strings.Split(text, "\n")[line], " \t") != "" {
				want[line+1] += float64(token.Surprisal)
			}
			tokens, start = append(tokens, token), end
		}
		if got := lineSums(t, file, tokens); !maps.Equal(got, want) {
			t.Fatalf("%q as %v:\n got %v\nwant %v", text, tokens, got, want)
		}
	}
}
