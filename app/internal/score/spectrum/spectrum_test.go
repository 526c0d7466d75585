package spectrum

import (
	"math"
	"testing"
)

func TestFormulas(t *testing.T) {
	some, only, none := Counts{2, 4, 2, 10}, Counts{3, 3, 0, 0}, Counts{0, 3, 5, 5}
	for formula, want := range map[Formula]float64{Ochiai: 0.5, Tarantula: 0.5 / 0.7, DStar: 0.5} {
		if got := formula.Score(some); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s gives %v, want %v", formula, got, want)
		}
		if formula.Score(only) != 1 || formula.Score(none) != 0 {
			t.Errorf("%s gives %v and %v at the extremes", formula, formula.Score(only), formula.Score(none))
		}
	}
}
