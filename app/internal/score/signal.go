package score

import (
	"cmp"
	"fmt"
	"slices"
)

// Signal is one kind of evidence on lines. Each is one file, which registers it, and some entries in the weights.
type Signal struct {
	// Name is its key in reports, and starts the names of its weights. Meaning tells users what it goes by.
	Name, Meaning string
	// Order places its reason among the others, the lowest first.
	Order int
	// Needs are the facts that it reads, besides the candidates and their functions. It is left out until they are
	// all known, and computed again only when one of them changes.
	Needs Need
	// Features name the numbers that it gives each candidate. The weight of one is called NAME.FEATURE.
	Features []string
	// Compute gives a function that sets the features of a candidate. They start at 0.
	Compute func(facts *Facts) func(candidate int, set Setter)
	// Reason, which may be nil, says in a clause what the signal found in a candidate, or gives "".
	Reason func(facts *Facts, candidate int) string
}

// Setter gives one of a signal's features its value.
type Setter func(feature string, value float64)

var signals []*Signal

// Register adds a signal to every ranking that has weights for it. It must not run beside one, so call it from init.
// The function that it returns takes the signal out again.
func Register(signal *Signal) (remove func()) {
	if slices.ContainsFunc(signals, func(other *Signal) bool { return other.Name == signal.Name }) {
		panic(fmt.Sprintf("two signals are called %q", signal.Name))
	}
	signals = append(signals, signal)
	slices.SortFunc(signals, func(a, b *Signal) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Name, b.Name))
	})
	return func() {
		signals = slices.DeleteFunc(signals, func(other *Signal) bool { return other == signal })
	}
}

func (s *Signal) weightName(feature string) string { return s.Name + "." + feature }

// flag is the value of a feature that holds or does not.
func flag(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
