package main

import (
	"strings"
	"testing"
)

func TestOnlyBugsThatBothMendAreInTheMedians(t *testing.T) {
	a, b, gopher := []string{"a"}, []string{"b"}, bug{Language: "go"}
	rows := []row{
		compare(
			gopher,
			[]run{{8, 8, a}, {90, 90, a}, {10, 10, a}},
			[]run{{1, 2, a}, {1, 3, []string{"a", "b"}}, {1, 4, a}},
		),
		compare(gopher, []run{{30, 30, a}}, []run{{3, 7, b}}),
		compare(gopher, []run{{60, 60, nil}}, []run{{1, 1, a}}),
		compare(gopher, []run{{60, 60, a}, {60, 60, a}}, []run{{1, 1, nil}, {1, 1, a}}),
		compare(gopher, []run{{60, 60, nil}}, []run{{1, 1, nil}}),
	}
	for i, want := range []likeness{sameFirst, different, gained, lost, neither} {
		if rows[i].patches != want {
			t.Errorf("got %v, want %s", rows[i], likenesses[want])
		}
	}
	want := "20.00 5.00 20.00 2.00 median of the 2 in go that both mend: 0.25 of the time to the end, 0.10 to a patch"
	if got := strings.Join(strings.Fields(summarise(rows)), " "); got != want {
		t.Errorf("got %q", got)
	}
}
