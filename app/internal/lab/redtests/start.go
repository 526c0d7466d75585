package redtests

import (
	"fmt"
	"maps"
	"slices"

	"bugmap/app/internal/score"
)

// start is where a fit begins. It has the prior of each named weight, and whether the weight stays there.
type start struct {
	names   []string
	prior   []float64
	isFixed []bool
}

// startOf begins a fit of the weights that shipped has, from their priors. If only names some of them, the others keep
// their shipped values, and so what they learnt from bugs that the store lacks.
func startOf(shipped, priors score.Weights, only []string) (start, error) {
	s := start{names: slices.Sorted(maps.Keys(shipped))}
	for _, name := range only {
		if !slices.Contains(s.names, name) {
			return start{}, fmt.Errorf("there is no weight %q among %q", name, s.names)
		}
	}
	s.prior = priors.Row(s.names)
	s.isFixed = make([]bool, len(s.names))
	for i, name := range s.names {
		if len(only) > 0 && !slices.Contains(only, name) {
			s.prior[i] = shipped[name]
			s.isFixed[i] = true
		}
	}
	return s, nil
}
