package repair

import (
	"context"
	"maps"
	"slices"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Saved is what a session has found, for another to go on from. encoding/gob can store it.
type Saved struct {
	Facts            *diagnose.Facts
	Readings         diagnose.StoredReadings
	Attempts         []SavedAttempt
	Untried          int
	HasUntriedRivals bool
	// SeesEdits is by path. PassedAfterTimeout has indexes of tests.
	SeesEdits          map[string]bool
	PassedAfterTimeout []int
}

// SavedAttempt is an edit that was run. It names suspects and tests by their indexes in the facts.
type SavedAttempt struct {
	Kind                    sdk.EditKind
	Suspects                []int
	Edits                   []source.Edit
	Odds                    float64
	Gain                    *float64
	After                   time.Duration
	Fixed, Broke, Checked   int
	FixedByBase             int
	Built, Moved            bool
	IsUnrelated, IsRejected bool
	Unfixed, Broken         []int
	Timeout                 timeout
}

// HasPassingEdit reports whether an edit passed every test that was run with it.
func (s *Saved) HasPassingEdit() bool {
	return slices.ContainsFunc(
		s.Attempts,
		func(a SavedAttempt) bool {
			return a.Fixed == len(s.Facts.Failing) && a.Broke == 0 && a.Kind != trialExit
		},
	)
}

// Save gives nil if there is nothing to go on from: no test fails, or the passing tests have not all run.
func (s *Session) Save() *Saved {
	if len(s.facts.Failing) == 0 || !s.facts.HasPassing || s.interrupted {
		return nil
	}
	indexOf := map[*diagnose.Test]int{}
	for i := range s.facts.Tests {
		indexOf[&s.facts.Tests[i]] = i
	}
	indexes := func(tests []*diagnose.Test) (found []int) {
		for _, test := range tests {
			found = append(found, indexOf[test])
		}
		return found
	}
	saved := &Saved{
		Facts:              s.facts,
		Readings:           diagnose.StoreReadings(s.reader.Readings()),
		Untried:            s.search.untried(),
		HasUntriedRivals:   s.search.hasUntriedRivals,
		SeesEdits:          s.search.seesEdits,
		PassedAfterTimeout: indexes(slices.Collect(maps.Keys(s.search.passedAfterTimeout))),
	}
	for _, a := range s.search.attempts {
		own := SavedAttempt{
			Kind: a.kind, Edits: a.edits, Odds: a.odds, Gain: a.gain, After: a.after, FixedByBase: a.fixedByBase,
			Fixed: a.fixed, Broke: a.broke, Checked: a.checked, Built: a.built, Moved: a.moved,
			Unfixed: indexes(a.unfixed), Broken: indexes(a.broken), Timeout: a.timeout, IsUnrelated: a.isUnrelated,
			IsRejected: a.isRejected,
		}
		for _, l := range a.lines {
			own.Suspects = append(own.Suspects, l.suspect)
		}
		saved.Attempts = append(saved.Attempts, own)
	}
	return saved
}

// Resume goes on from a session on the same project and options. It first runs the failing tests again, and gives nil
// if one does not end as it did: they may depend on something outside the project.
func Resume(ctx context.Context, saved *Saved, harness *testrun.Harness, options Options) (*Session, error) {
	s := newSession(harness, options)
	s.adopt(saved.Facts, saved.Readings.Restore(saved.Facts))
	s.options.ShowProgress("Running the failing tests again", 0, 0)
	failAsBefore, err := s.search.failAsBefore(ctx)
	if !failAsBefore || err != nil {
		return nil, err
	}
	s.search.restore(saved)
	s.hasSearched = true
	s.notes.Add("This goes on from the last run of the tests, as nothing has changed. " +
		"--fresh starts anew, as does running the tests again in the app.")
	if options.Watch != nil {
		for _, test := range saved.Facts.Tests {
			options.Watch(test.Test)
		}
	}
	return s, nil
}

func (t *tester) failAsBefore(ctx context.Context) (bool, error) {
	same := 0
	plan := sdk.Plan{TestSeconds: diagnose.CoveredTimeout(t.failing, t.TestTimeout)}
	err := t.runTests(ctx, t.failing, plan, func(test *diagnose.Test, result sdk.Result) {
		if result.Outcome == test.Outcome {
			same++
		}
	})
	return same == len(t.failing), err
}

func (s *search) restore(saved *Saved) {
	reverts := map[string]*attempt{}
	for _, a := range s.reverts {
		reverts[a.key()] = a
	}
	for _, own := range saved.Attempts {
		a := &attempt{kind: own.Kind, edits: own.Edits, odds: own.Odds, fixedByBase: own.FixedByBase}
		for _, suspect := range own.Suspects {
			a.lines = append(a.lines, s.lines[suspect])
		}
		if queued := reverts[a.key()]; queued != nil && a.kind == revert {
			a = queued
		}
		a.gain = own.Gain
		a.judged = true
		s.markHiding(a)
		a.isUnrelated = own.IsUnrelated
		a.isRejected = own.IsRejected
		a.number = len(s.attempts) + 1
		a.after = own.After
		a.outcome = outcome{
			fixed: own.Fixed, broke: own.Broke, checked: own.Checked, built: own.Built, moved: own.Moved,
			unfixed: s.facts.TestsAt(own.Unfixed), broken: s.facts.TestsAt(own.Broken), timeout: own.Timeout,
		}
		s.attempts = append(s.attempts, a)
		s.earlier[a.key()] = a
	}
	s.untriedEarlier = saved.Untried
	s.hasUntriedRivals = saved.HasUntriedRivals
	for _, path := range slices.Sorted(maps.Keys(saved.SeesEdits)) {
		s.seesEdits[path] = saved.SeesEdits[path]
		s.noteIfIgnored(path)
	}
	for _, test := range s.facts.TestsAt(saved.PassedAfterTimeout) {
		s.passedAfterTimeout[test] = true
	}
}

// orEarlier gives the attempt of a stored run in place of a new one that is the same.
func (s *search) orEarlier(a *attempt) *attempt {
	if len(s.earlier) == 0 {
		return a
	}
	if earlier := s.earlier[a.key()]; earlier != nil {
		return earlier
	}
	return a
}
