package repair

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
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

// tryReverts runs reverts before any other edit, until one passes and no part of it is left to try. Those that do not
// fit in half of the budget wait in their lines' queues.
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
		if s.deadline.Left() <= reserved {
			break
		}
		isBeside := func(other *attempt) bool { return s.passes(other) && !a.isPartOf(other) }
		if slices.ContainsFunc(s.attempts, isBeside) {
			continue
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

// takesBackLessThan reports whether a revert is of only some of the lines of another.
func (a *attempt) takesBackLessThan(whole *attempt) bool {
	if a.kind != revert || whole.kind != revert || len(a.edits) != 1 {
		return false
	}
	holdsIt := func(edit source.Edit) bool { return sdk.Span(edit.Span).Holds(sdk.Span(a.edits[0].Span)) }
	return a.size() < whole.size() && slices.ContainsFunc(whole.edits, holdsIt)
}

// restoredLines counts the lines of code that a revert puts back.
func (a *attempt) restoredLines() (count int) {
	for _, edit := range a.edits {
		count += len(codeLines(edit.Replacement))
	}
	return count
}

// countVanished counts as broken the passing tests that gave no result with a revert. Taking back one half of a change,
// such as a rename, often keeps their files from loading.
func (o *outcome) countVanished(tests []*diagnose.Test, ended results) {
	for _, test := range tests {
		if ended[test].Outcome == "" {
			o.checked++
			o.broke++
		}
	}
}
