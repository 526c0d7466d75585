package hindsight

import (
	"slices"
	"testing"
)

func TestFaultsAreDividedAmongTheirLinesAndTiesAveraged(t *testing.T) {
	scores, faults := []float64{1, 9, 5, 5, 5, 5, 0}, [][]int{{1}, {2}, {0}, {1, 6}, {1, 3}}
	if got, want := recallAtTop(scores, 2, faults), []float64{1, 0.25, 0, 0.5, 0.625}; !slices.Equal(got, want) {
		t.Errorf("the top two hold %v, not %v", got, want)
	}
}
