package repair

import (
	"slices"
	"testing"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
)

func TestAPatternGainsOrLosesWhatTheFailingTestHas(t *testing.T) {
	failing := []*diagnose.Test{{Code: `parse("select a? from(b)")`}}
	for code, want := range map[string]string{
		`r'(CASE|IN)\b'`: `r'(CASE|IN|FROM)\b'`,
		`r'\d(x|y)'`:     `r'\d(x|y|s)'`,
		`r'\d[xy]'`:      `r'\d[xys]'`,
		`r'[+?@]+'`:      `r'[+@]+'`,
		`r'[^\(a-z]+'`:   `r'[^a-z]+'`,
	} {
		f := &diagnose.File{File: source.New("a.py", []byte(code))}
		var got []string
		for _, edit := range patternEdits(f, source.Span{End: len(code)}, failing) {
			got = append(got, string(f.Splice(edit.Edit)))
		}
		if !slices.Contains(got, want) {
			t.Errorf("%s gives %q", code, got)
		}
	}
}
