package diagnose

import (
	"testing"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
)

func TestAnEditIsToldInWholeWords(t *testing.T) {
	for _, c := range [][3]string{
		{"if a < b:", "if a <= b:", "`<` to `<=`"},
		{"f(subtotal)", "f(total)", "`subtotal` to `total`"},
		{"n = size", "n = size - 1", "adding `- 1`"},
		{"x = abs(y)", "x = y", "`abs(y)` to `y`"},
		{"if not done:", "if done:", "dropping `not`"},
	} {
		edit := widen(c[0], source.Edit{Span: source.Span{End: len(c[0])}, Replacement: c[1]}.Narrow(c[0]))
		if got := describe(&evidence.TriedEdit{Old: c[0][edit.Start:edit.End], New: edit.Replacement}); got != c[2] {
			t.Errorf("%q to %q is told as %s", c[0], c[1], got)
		}
	}
}
