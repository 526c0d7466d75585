package diagnose

import (
	"cmp"
	"slices"

	"bugmap/app/internal/source"
)

const (
	// mostBases is how many edits get a second one. Each adds pairsPerLine edits to each line's queue.
	mostBases    = 8
	pairsPerLine = 12
)

// queuePairs follows up an edit that passes some failing tests and breaks nothing, with a second edit where the
// other tests still run.
func (c *Case) queuePairs(base *Attempt) {
	if base.Fixed == 0 || base.Broke > 0 || len(base.unfixed) == 0 || base.Kind == Pair || c.bases == mostBases || c.Order == SourceOrder {
		return
	}
	c.bases++
	// This is about the chance that the base is one half of the fix.
	credence := c.helpOf(base) * min(10*base.weight(), 0.5)
	for _, s := range base.lines[0].file.suspects {
		if s == nil || !s.listed || !slices.ContainsFunc(base.unfixed, func(t *test) bool { return t.ran[s] }) {
			continue
		}
		var pairs []*Attempt
		for _, second := range s.singles {
			if !overlap(base.edits, second.edits) {
				pairs = append(pairs, &Attempt{
					Kind: Pair, lines: slices.Compact(append([]*suspect{s}, base.lines...)), edits: slices.Concat(second.edits, base.edits),
					odds: credence * second.weight() * (1 + 20*flag(completes(base, second))), judged: true,
				})
			}
		}
		slices.SortStableFunc(pairs, func(a, b *Attempt) int { return cmp.Compare(b.odds, a.odds) })
		s.queue = append(s.queue, pairs[:min(len(pairs), pairsPerLine)]...)
		c.sortQueue(s)
	}
}

// completes reports whether the second edit, alone, passes a test that the first does not.
func completes(first, second *Attempt) bool {
	return second.Fixed > 0 && slices.ContainsFunc(first.unfixed, func(t *test) bool { return !slices.Contains(second.unfixed, t) })
}

func overlap(some, others []source.Edit) bool {
	return slices.ContainsFunc(some, func(a source.Edit) bool {
		return slices.ContainsFunc(others, func(b source.Edit) bool { return a.Start <= b.End && b.Start <= a.End })
	})
}
