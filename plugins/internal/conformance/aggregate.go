package conformance

import (
	"context"
	"fmt"
	"math"
	"strings"

	"bugmap/plugins/sdk"
)

// awkwardText has indentation, blank lines, comments alone and after code, a wide character, and no final line feed.
const awkwardText = "outer:\n    DOC\n\n\n    a = inner é; NOTE\n    ALONE\n    b"

func awkwardOutline() *sdk.Outline {
	find := func(part string) sdk.Span {
		start := strings.Index(awkwardText, part)
		return sdk.Span{Start: start, End: start + len(part)}
	}
	function := func(span sdk.Span) sdk.Function {
		return sdk.Function{Span: span, Kind: sdk.PlainFunction, Signature: span, Body: span}
	}
	statement := func(part string) sdk.Statement { return sdk.Statement{Span: find(part), Kind: sdk.Simple} }
	return &sdk.Outline{
		Functions:  []sdk.Function{function(find(awkwardText)), function(find("inner é"))},
		Statements: []sdk.Statement{statement("a = inner é;"), statement("é"), statement("b")},
		Blocks:     []sdk.Span{{Start: find("a =").Start, End: len(awkwardText)}, find("é")},
		Comments:   []sdk.Span{find("NOTE"), find("ALONE")},
		Docstrings: []sdk.Span{find("DOC")},
	}
}

// tokensOf cuts text with no regard for words, lines or characters, into tokens of 0 to 4 bytes with scores of both
// signs.
func tokensOf(text []byte) (tokens []sdk.Token) {
	for start := 0; start < len(text); {
		end := min(start+len(tokens)%5, len(text))
		tokens = append(
			tokens,
			sdk.Token{Span: sdk.Span{Start: start, End: end}, Score: math.Sin(float64(len(tokens)))},
		)
		start = end
	}
	return tokens
}

func (s subject) aggregates(ctx context.Context) error {
	outline, err := s.outline(ctx)
	if err != nil {
		return err
	}
	return aggregatesOver(ctx, s.plugin, s.text, outline)
}

func aggregatesOver(ctx context.Context, plugin Plugin, text []byte, outline *sdk.Outline) error {
	tokens := tokensOf(text)
	for _, unit := range []sdk.Unit{sdk.ByLine, sdk.ByStatement, sdk.ByBlock, sdk.ByFunction} {
		for _, reduction := range plugin.Manifest().Reductions {
			got, err := plugin.Aggregate(ctx, text, outline, tokens, unit, reduction)
			if err != nil {
				return err
			}
			reduce := reduction.Reducer()
			if reduce == nil {
				// Of a plugin's own reduction, only which tokens go where is known. NaN differs from no value.
				reduce = func([]float64) float64 { return math.NaN() }
			}
			want, err := sdk.Aggregate(text, outline, tokens, unit, reduce)
			if err == nil {
				err = sameScores(got, want)
			}
			if err != nil {
				return fmt.Errorf("%s by %s: %w", reduction, unit, err)
			}
		}
	}
	return nil
}

func sameScores(got, want []sdk.Score) error {
	if len(got) != len(want) {
		return fmt.Errorf("got %d scores, want %d", len(got), len(want))
	}
	for i, score := range got {
		if score.Index != want[i].Index || score.Tokens != want[i].Tokens ||
			math.Abs(score.Value-want[i].Value) > 1e-6 {
			return fmt.Errorf("got %+v, want %+v", score, want[i])
		}
	}
	return nil
}
