package repair

import (
	"testing"

	"bugmap/app/internal/source"
)

func TestAQuotedEditClosesItsBrackets(t *testing.T) {
	const text = "round(total() * 2)"
	narrow := source.Edit{Span: source.Span{Start: 6, End: 12}, Replacement: "(total() + 1"}
	edit := closeBrackets(text, narrow)
	if old := text[edit.Start:edit.End]; old != "total()" || edit.Replacement != "(total() + 1)" {
		t.Errorf("%q to %q", old, edit.Replacement)
	}
}
