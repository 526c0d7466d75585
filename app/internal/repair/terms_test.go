package repair

import (
	"slices"
	"testing"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func TestNegatingACondition(t *testing.T) {
	for _, c := range [][3]string{
		{"not ", "x is None", "x is not None"},
		{"not ", "x not in rows", "x in rows"},
		{"not ", "not x", "x"},
		{"not ", "len(x) > 1", "len(x) <= 1"},
		{"not ", "any(a == b for a in x)", "not any(a == b for a in x)"},
		{"not ", "x.startswith(' in ')", "not x.startswith(' in ')"},
		{"!", "a !== b", "a === b"},
		{"!", "key in rows", "!(key in rows)"},
		{"!", "x instanceof Row", "!(x instanceof Row)"},
		{"!", "rows.isEmpty()", "!rows.isEmpty()"},
	} {
		if got := (templater{Templates: sdk.Templates{Not: c[0]}}).negated(c[1]); got != c[2] {
			t.Errorf("%q gives %q", c[1], got)
		}
	}
}

func TestOnlyWholeOperandsAreBorrowed(t *testing.T) {
	for condition, want := range map[string][]string{
		"(a != null && (b.ok() || f(c)))": {"a != null", "b.ok()", "f(c)"},
		"x == 'this or that' and y":       {"y"},
		"(ready)":                         {"ready"},
		"f(a,":                            nil,
	} {
		if got := wholeOperands(condition); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", condition, got)
		}
	}
}

func TestChangesOfAPattern(t *testing.T) {
	for pattern, wanted := range map[string][]string{
		`-?\d*E\d+`:  {`-?\d+E\d+`, `-\d*E\d+`, `-?\d*E\d+$`, `-?\d*?E\d+`},
		`^(?:a)[b-]`: {`^(?:a)?[b-]`, `^(?:a)[b#-]`, `^(?:a)[b\]-]`, `(?:a)[b-]`},
		`\\w+ \\d`:   {`\\w+\\s+\\d`, `\\w+ \\d\\b`, `\\w+ \\d+`},
	} {
		var changed []string
		for _, change := range changesOf(pattern, []string{`"#"`, `"]"`}) {
			changed = append(changed, pattern[:change.Start]+change.Replacement+pattern[change.End:])
		}
		for _, want := range wanted {
			if !slices.Contains(changed, want) {
				t.Errorf("%s is not among %q", want, changed)
			}
		}
	}
}

func TestAValueIsWrittenAsItsSeriesIs(t *testing.T) {
	failing := []*diagnose.Test{{Code: `check("drop; table")`}}
	for code, want := range map[string]string{
		`case ',', '\n':`:                `',', '\n', ';'`,
		`if kind in ("CREATE", "ALTER")`: `"CREATE", "ALTER", "DROP"`,
		`log("one", "two")`:              "",
	} {
		got := ""
		if edits := valueEdits(source.New("a", []byte(code)), source.Span{End: len(code)}, failing); len(edits) > 0 {
			got = edits[0].Replacement
		}
		if got != want {
			t.Errorf("%s gives %s", code, got)
		}
	}
}
