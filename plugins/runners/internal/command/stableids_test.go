package command

import (
	"slices"
	"testing"

	"bugmap/plugins/sdk"
)

func TestAChangingNameKeepsItsFirstID(t *testing.T) {
	first := firstIDs{}
	stableMessage := func(ids ...string) []string {
		var cases []testCase
		for _, id := range ids {
			cases = append(cases, testCase{Result: sdk.Result{Test: sdk.Test{ID: id}}})
		}
		first.stabilize(cases)
		for i, c := range cases {
			ids[i] = c.ID
		}
		return ids
	}
	want := []string{
		"long[1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed]", "at 2026-01-02T03:04:05.678", "case 1", "case 2",
		"src/lib.rs - add (line 5)", "src/lib.rs - add (line 12)",
	}
	stableMessage(slices.Clone(want)...)
	got := stableMessage(
		"long[abcdefab-0c1e-4fff-aaaa-6ec0bd7f11c0]", "at 2026-01-02T03:04:09.001", "case 1", "case 2",
		"src/lib.rs - add (line 6)", "src/lib.rs - add (line 13)",
	)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := stableMessage("case 2", "case 1", "other"); !slices.Equal(got, []string{"case 2", "case 1", "other"}) {
		t.Errorf("names that are still there became %q", got)
	}
	if got := stableMessage("case 3"); got[0] != "case 3" {
		t.Errorf("a group of another size was followed: %q", got)
	}
}
