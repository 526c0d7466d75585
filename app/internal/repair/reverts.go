package repair

import (
	"cmp"
	"context"
	"slices"
)

// hunkOdds puts the reverts that wait in a line's queue before any guess.
const hunkOdds = 2

func (s *search) queueReverts() {
	for _, r := range s.facts.Reverts {
		a := &attempt{kind: revert, edits: r.Edits, odds: hunkOdds / float64(len(r.Edits))}
		for _, suspect := range r.Suspects {
			l := s.lines[suspect]
			a.lines = append(a.lines, l)
			l.queue = append(l.queue, a)
		}
		s.reverts = append(s.reverts, a)
	}
}

// tryReverts runs reverts before any other edit, until one passes. Those that do not fit in half of the budget wait in
// their lines' queues.
func (s *search) tryReverts(ctx context.Context) error {
	atBest := func(a *attempt) (plausibility float64) {
		for _, l := range a.lines {
			plausibility = max(plausibility, l.priority*a.odds)
		}
		return plausibility
	}
	reverts := slices.DeleteFunc(slices.Clone(s.reverts), (*attempt).hasRun)
	slices.SortStableFunc(reverts, func(a, b *attempt) int {
		return cmp.Or(cmp.Compare(atBest(b), atBest(a)), cmp.Compare(a.size(), b.size()))
	})
	reserved := s.deadline.Left() / 2
	for _, a := range reverts {
		if s.anyPasses() || s.deadline.Left() <= reserved {
			break
		}
		s.showProgress()
		isSeen, err := s.checkSeesEdits(ctx, a.lines[0])
		if err != nil {
			return err
		}
		if !isSeen {
			continue
		}
		if err := s.measurePace(ctx); err != nil {
			return err
		}
		if err := s.try(ctx, a); err != nil {
			return err
		}
		s.weigh()
		s.announce()
	}
	return nil
}
