package slips

import (
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

const sample = "def count(rows, limit):\n    total = 0\n    for row in rows:\n        if row < limit:\n            total += 7\n    return total\n"

func editOf(kind sdk.EditKind, old, replacement string) sdk.Edit {
	start := strings.LastIndex(sample, old)
	return sdk.Edit{Span: sdk.Span{Start: start, End: start + len(old)}, Kind: kind, Replacement: []byte(replacement)}
}

func TestCommonSlipsHaveBetterOdds(t *testing.T) {
	for _, pair := range [][2]sdk.Edit{
		{editOf(sdk.SwapOperator, "<", "<="), editOf(sdk.SwapOperator, "<", "!=")},
		{editOf(sdk.SwapConstant, "7", "8"), editOf(sdk.SwapConstant, "7", "0")},
	} {
		if likely, unlikely := Odds(sample, pair[0]), Odds(sample, pair[1]); likely <= unlikely {
			t.Errorf("%s has odds of %g, and %s of %g", pair[0].Replacement, likely, pair[1].Replacement, unlikely)
		}
	}
}

func TestAnUnknownKindGetsTheDefault(t *testing.T) {
	if odds := Odds(sample, editOf("swap_recipe", "row", "x")); odds != unknownKindOdds {
		t.Errorf("got %g", odds)
	}
}

func TestEverySpanHasOdds(t *testing.T) {
	const text = "a <= é\xff( \n\n-1 "
	for start := range len(text) + 1 {
		for end := start; end <= len(text); end++ {
			for _, replacement := range []string{"", " ", "a", "a <", text} {
				edit := sdk.Edit{
					Span:        sdk.Span{Start: start, End: end},
					Kind:        sdk.SwapVariable,
					Replacement: []byte(replacement),
				}
				if odds := Odds(text, edit); !(0 < odds && odds < 1) {
					t.Fatalf("%+v has odds of %g", edit, odds)
				}
			}
		}
	}
}

func BenchmarkOdds(b *testing.B) {
	text, edit := sample+strings.Repeat(sample, 1000), editOf(sdk.SwapVariable, "limit", "total")
	for b.Loop() {
		Odds(text, edit)
	}
}
