package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// likeness is how the patches of the two programs compare. Over several turns, the worst counts.
type likeness int

const (
	same likeness = iota
	neither
	sameFirst
	gained
	different
	lost
)

var likenesses = [...]string{
	"the same",
	"none in either",
	"the same first",
	"only after",
	"another first",
	"only before",
}

func likenessOf(before, after []string) likeness {
	switch {
	case len(before)+len(after) == 0:
		return neither
	case slices.Equal(before, after):
		return same
	case len(before) == 0:
		return gained
	case len(after) == 0:
		return lost
	case before[0] == after[0]:
		return sameFirst
	}
	return different
}

// row has the medians of one bug, in seconds.
type row struct {
	bug
	shown, ended [2]float64 // before and after
	patches      likeness
}

const heading = "      to the end     to a patch\n  before   after  before   after  patches"

func (r row) String() string {
	return fmt.Sprintf(
		"%8.2f%8.2f%8.2f%8.2f  %-15s %s",
		r.ended[0],
		r.ended[1],
		r.shown[0],
		r.shown[1],
		likenesses[r.patches],
		r.name(),
	)
}

func compare(b bug, before, after []run) row {
	r := row{bug: b}
	for side, runs := range [][]run{before, after} {
		r.shown[side], r.ended[side] = median(
			runs,
			func(r run) float64 { return r.shown },
		), median(
			runs,
			func(r run) float64 { return r.ended },
		)
	}
	for turn := range before {
		r.patches = max(r.patches, likenessOf(before[turn].patches, after[turn].patches))
	}
	return r
}

func median[T any](items []T, value func(T) float64) float64 {
	var values []float64
	for _, item := range items {
		values = append(values, value(item))
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// summarise gives each language's medians, over the bugs that both programs mend.
func summarise(rows []row) string {
	mended := map[string][]row{}
	for _, r := range rows {
		if r.patches == same || r.patches == sameFirst || r.patches == different {
			mended[r.Language] = append(mended[r.Language], r)
		}
	}
	var text strings.Builder
	for _, language := range slices.Sorted(maps.Keys(mended)) {
		var shown, ended [2]float64
		for side := range 2 {
			shown[side] = median(mended[language], func(r row) float64 { return r.shown[side] })
			ended[side] = median(mended[language], func(r row) float64 { return r.ended[side] })
		}
		fmt.Fprintf(
			&text,
			"%8.2f%8.2f%8.2f%8.2f  median of the %d in %s that both mend: %.2f of the time to the end, %.2f "+
				"to a patch\n",
			ended[0],
			ended[1],
			shown[0],
			shown[1],
			len(mended[language]),
			language,
			ended[1]/ended[0],
			shown[1]/shown[0],
		)
	}
	return text.String()
}
