package repair

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
)

const (
	// mostBases is how many edits get a second one. Each adds pairsPerLine edits to each line's queue.
	mostBases    = 8
	pairsPerLine = 12
	// completingOdds multiplies the odds of a pair whose second edit, alone, passes a test that the first does not.
	completingOdds = 21
)

// mayBeBase reports whether an edit passes some failing tests and breaks nothing, and there is room for its pairs.
func (s *search) mayBeBase(a *attempt) bool {
	passesSome := a.fixed > 0 && a.broke == 0 && len(a.unfixed) > 0
	hasRoom := len(s.bases) < mostBases && !slices.Contains(s.bases, a)
	return passesSome && hasRoom && a.kind != pair && a.kind != trialExit && s.Order != SourceOrder
}

// queuePairs follows up such an edit with a second one, where the tests that still fail run.
func (s *search) queuePairs(base *attempt) {
	if !s.mayBeBase(base) {
		return
	}
	s.bases = append(s.bases, base)
	s.queueSamePlaces(base)
	// This is about the chance that the base is one half of the fix.
	credence := float64(base.fixed) / float64(len(s.failing)) * min(10*base.weight(), 0.5)
	for _, suspect := range base.file().SuspectsIn(1, base.file().LineCount()) {
		l := s.lines[suspect]
		if !l.listed || !slices.ContainsFunc(base.unfixed, l.isRunBy) {
			continue
		}
		var pairs []*attempt
		for _, second := range l.singles {
			if second.kind == trialExit || overlap(base.edits, second.edits) {
				continue
			}
			both := &attempt{
				kind: pair, fixedByBase: base.fixed, lines: slices.Compact(append([]*line{l}, base.lines...)),
				edits: slices.Concat(second.edits, base.edits), odds: credence * second.weight(), judged: true,
				isUnrelated: base.isUnrelated,
			}
			if completes(base, second) {
				both.odds *= completingOdds
			}
			pairs = append(pairs, s.orEarlier(both))
		}
		slices.SortStableFunc(pairs, func(a, b *attempt) int { return cmp.Compare(b.odds, a.odds) })
		l.queue = append(l.queue, pairs[:min(len(pairs), pairsPerLine)]...)
		s.sortQueue(l)
	}
}

// queueEarlierPairs follows up the edits of a stored run, in the functions of their files that it had come to.
func (s *search) queueEarlierPairs(ctx context.Context) error {
	for _, base := range s.attempts {
		if s.earlier[base.key()] == nil || !s.mayBeBase(base) {
			continue
		}
		for _, other := range s.attempts {
			if other.file() != base.file() {
				continue
			}
			if err := s.list(ctx, other.lines[0]); err != nil {
				return err
			}
		}
		s.queuePairs(base)
	}
	return nil
}

// isPartOf reports whether an attempt has some of another's edits, and no more.
func (a *attempt) isPartOf(whole *attempt) bool {
	isForeign := func(edit source.Edit) bool { return !slices.Contains(whole.edits, edit) }
	hasFewerEdits := len(a.edits) < len(whole.edits) && !slices.ContainsFunc(a.edits, isForeign)
	return a.file() == whole.file() && (hasFewerEdits || a.takesBackLessThan(whole))
}

// markExcess marks each attempt that passes with only some of its edits too. What the rest do, no test asks for.
func (s *search) markExcess() {
	passing := slices.DeleteFunc(slices.Clone(s.attempts), func(a *attempt) bool { return !s.passes(a) })
	for _, whole := range passing {
		whole.hasExcess = slices.ContainsFunc(passing, func(a *attempt) bool { return a.isPartOf(whole) })
	}
}

// hastenSecondEdit has the second edit of a pair that passes tried alone, as the first has been.
func (s *search) hastenSecondEdit(a *attempt) {
	const urgency = 1e4
	if a.kind == pair {
		s.hasten(a.lines[0], urgency, func(half *attempt) bool { return slices.Equal(half.edits, a.edits[:1]) })
	}
}

func completes(first, second *attempt) bool {
	return second.fixed > 0 && slices.ContainsFunc(first.unfixed, func(test *diagnose.Test) bool {
		return !slices.Contains(second.unfixed, test)
	})
}

func overlap(some, others []source.Edit) bool {
	return slices.ContainsFunc(some, func(a source.Edit) bool {
		return slices.ContainsFunc(others, func(b source.Edit) bool { return a.Start <= b.End && b.Start <= a.End })
	})
}
