package diagnose

import (
	"slices"
	"testing"
)

func TestANoteThatTwoRunsGiveIsListedOnce(t *testing.T) {
	ranking := Ranking{Facts: &Facts{Notes: Notes{"one test is slow", "100% ran"}}}
	ranking.Summary.Notes = Notes{"one test is slow", "two edits passed"}
	if got := ranking.Limits(); !slices.Equal(got, []string{"one test is slow", "100% ran", "two edits passed"}) {
		t.Errorf("the limits are %q", got)
	}
}
