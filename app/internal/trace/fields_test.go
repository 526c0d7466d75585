package trace

import (
	"strings"
	"testing"

	"bugmap/app/internal/report"
)

func TestAChangeIsNarrowedToItsField(t *testing.T) {
	for _, c := range [][3]string{
		{"Account(owner='a, b)', balance=5)", "Account(owner='a, b)', balance=7)", "v.balance 5 7"},
		{"Till{sales=1, cash=5}", "Till{sales=2, cash=8}", "v.sales 1 2|v.cash 5 8"},
		{"Till { #cash: 2 }", "Till { #cash: 7 }", "v.#cash 2 7"},
		{"&p.A[int]{b: p.B{n: 1, m: []int{1, 2}}}", "&p.A[int]{b: p.B{n: 3, m: []int{1, 2}}}", "v.b.n 1 3"},
		{"[1, 2]", "[1, 3]", "v [1, 2] [1, 3]"},
		{"A(n=1)", "B(n=2)", "v A(n=1) B(n=2)"},
		{"A(n=1)", "A(n=1, m=2)", "v A(n=1) A(n=1, m=2)"},
		{"A(n=1, m=B(k=1)", "A(n=2, m=B(k=1)", "v A(n=1, m=B(k=1) A(n=2, m=B(k=1)"},
	} {
		var got []string
		for _, field := range changedFields(Variable{Name: "v", Before: c[0], After: c[1], Changed: true}) {
			got = append(got, field.Name+" "+field.Before+" "+field.After)
		}
		if strings.Join(got, "|") != c[2] {
			t.Errorf("%s to %s gives %q", c[0], c[1], got)
		}
	}
}

func TestAnObjectIsShownWholeOnlyOnceUnlessAllIsAskedFor(t *testing.T) {
	const before, after = "Cart(owner='Ann', total=0)", "Cart(owner='Ann', total=3)"
	traced := Trace{Entries: []Entry{
		{Number: 1, Variables: []Variable{{Name: "self", Before: before, After: after, Changed: true}}},
		{Number: 2, Variables: []Variable{{Name: "self", Before: after, After: after}}},
	}}
	for all, wholes := range map[bool]int{false: 1, true: 3} {
		var out strings.Builder
		if err := traced.WriteText(&out, report.Terminal{}, all); err != nil {
			t.Fatal(err)
		}
		if strings.Count(out.String(), "Ann") != wholes ||
			strings.Contains(out.String(), "* self.total = 0 → 3") == all {
			t.Errorf("with all %v:\n%s", all, &out)
		}
	}
}

func TestAChangeInTheMiddleOfALongValueIsShown(t *testing.T) {
	side := strings.Repeat("0, ", 40)
	changed := Variable{Name: "cells", Before: "[" + side + "7, " + side + "]", After: "[" + side + "8, " + side + "]"}
	changed.Changed = true
	traced := Trace{Entries: []Entry{{Number: 1, Variables: []Variable{changed}}}}
	var out strings.Builder
	if err := traced.WriteText(&out, report.Terminal{}, false); err != nil {
		t.Fatal(err)
	}
	before, after, _ := strings.Cut(out.String(), " → ")
	if !strings.Contains(before, "0, 7, 0") || !strings.Contains(after, "0, 8, 0") {
		t.Error(out.String())
	}
}
