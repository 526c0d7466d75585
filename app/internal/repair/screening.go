package repair

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

const (
	// A batch has at most batchEdits, in batchBytes of functions, as each edit is built in a copy of its function.
	batchEdits = 128
	batchBytes = 128 << 10
	// batchDrafts is how many functions' edits are listed ahead of their turn for one batch.
	batchDrafts = 6
	// leastBatch edits pay for a batch, which most often takes two builds.
	leastBatch = 3
)

// shortcut is the state of one runner's way to [sdk.Screening] edits. It is nil until it is made ready.
type shortcut struct {
	// closed means that a test ended otherwise through it, with no edit.
	closed bool
	// batch has the attempts that the runner was told of.
	batch map[*attempt]bool
	// confirmed has the tests that are known to end the same through it.
	confirmed map[*diagnose.Test]bool
}

func (s *shortcut) isOpen() bool { return s != nil && !s.closed }

// batches reports whether a suite's edits are built together, so that one costs no more than its tests.
func (t *tester) batches(suite string) bool {
	isBatched := slices.ContainsFunc(t.facts.Suites, func(info testrun.SuiteInfo) bool {
		return info.Name == suite && info.Shortcut == sdk.Batched
	})
	return isBatched && (t.shortcuts[suite] == nil || t.shortcuts[suite].isOpen())
}

// splice is the attempt as one change to the file's own bytes.
func (a *attempt) splice() sdk.Splice {
	path := a.file().Path
	content := a.file().Content
	edited := a.contents()[path]
	start, end := 0, len(content)
	for start < min(len(content), len(edited)) && content[start] == edited[start] {
		start++
	}
	for ; start < min(end, len(edited)) && content[end-1] == edited[len(edited)-1]; end-- {
		edited = edited[:len(edited)-1]
	}
	return sdk.Splice{File: path, Start: start, End: end, Replacement: edited[start:]}
}

// prepareShortcuts has each runner that needs to prepare its shortcut for an attempt, and for those that are likely to
// follow it and are at least as plausible as floor.
func (s *search) prepareShortcuts(ctx context.Context, a *attempt, floor float64) error {
	for _, suite := range s.facts.Suites {
		known := s.shortcuts[suite.Name]
		isSettled := known != nil && (known.closed || suite.Shortcut != sdk.Batched || known.batch[a])
		if suite.Shortcut == "" || isSettled || len(diagnose.InSuite(suite.Name, s.failing)) == 0 {
			continue
		}
		if err := s.prepareShortcut(ctx, suite, a, floor); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) prepareShortcut(ctx context.Context, suite testrun.SuiteInfo, a *attempt, floor float64) error {
	own := &shortcut{batch: map[*attempt]bool{}, confirmed: map[*diagnose.Test]bool{}}
	screening := &sdk.Screening{}
	if suite.Shortcut == sdk.Batched {
		upcoming, err := s.upcoming(ctx, a, floor)
		if err != nil || len(upcoming) < leastBatch {
			return err
		}
		for _, next := range upcoming {
			own.batch[next] = true
			screening.Upcoming = append(screening.Upcoming, next.splice())
		}
	}
	s.shortcuts[suite.Name] = own
	tests := diagnose.InSuite(suite.Name, s.failing)
	if err := s.controlRun(ctx, suite.Name, tests, screening); err != nil {
		return err
	}
	// Runs that come from one process may leave each other something.
	if suite.Shortcut == sdk.Swapped && own.isOpen() {
		return s.controlRun(ctx, suite.Name, tests, &sdk.Screening{Again: true})
	}
	return nil
}

// controlRun runs tests through a shortcut with no edit, and closes it if they do not end as they did.
func (t *tester) controlRun(ctx context.Context, suite string, tests []*diagnose.Test, screening *sdk.Screening) error {
	if err := t.runner.Edit(nil); err != nil {
		return err
	}
	own := t.shortcuts[suite]
	plan := sdk.Plan{
		Tests: diagnose.IDsOf(tests), Screening: screening,
		TestSeconds: t.editedTimeout(tests), TotalSeconds: t.pace.Seconds()*1.5 + 0.2,
	}
	byID := diagnose.ByID(tests)
	var differing *diagnose.Test
	run, err := t.runPlan(ctx, suite, plan, func(result sdk.Result) {
		test := byID[result.ID]
		if test != nil && test.EndsAsBefore(result) {
			own.confirmed[test] = true
		} else {
			differing = cmp.Or(differing, test)
		}
	})
	own.closed = run.Screened && (differing != nil || run.Broken != "")
	if !own.closed {
		return err
	}
	t.notes.Add("%s: %s ends otherwise when edits share a build or a process, so each has its own.",
		suite, cmp.Or(differing, tests[0]).ID)
	t.pace = 0
	return cmp.Or(err, t.measurePace(ctx))
}

// confirmBroken reports whether tests that an edit broke were broken by it, and not by a shortcut.
func (t *tester) confirmBroken(ctx context.Context, broken []*diagnose.Test) (isSound bool, err error) {
	for suite, own := range t.shortcuts {
		doubtful := slices.DeleteFunc(diagnose.InSuite(suite, broken), func(test *diagnose.Test) bool {
			return own.confirmed[test]
		})
		if !own.isOpen() || len(doubtful) == 0 {
			continue
		}
		err := t.controlRun(ctx, suite, doubtful, &sdk.Screening{Again: true})
		if err != nil || own.closed {
			return false, err
		}
	}
	return true, nil
}

// upcoming guesses the attempts from this one on, as the queues stand. It leaves them as they are.
func (s *search) upcoming(ctx context.Context, first *attempt, floor float64) ([]*attempt, error) {
	for drafts := 0; ; drafts++ {
		waiting, undrafted := s.waiting()
		batch := []*attempt{first}
		room := batchBytes
		for _, a := range byPlausibility(waiting) {
			room -= a.file().LinesSpan(s.facts.Surroundings(a.lines[0].suspect)).Len()
			if room < 0 || len(batch) == batchEdits || a.plausibility() < floor {
				floor = max(floor, a.plausibility())
				break
			}
			batch = append(batch, a)
		}
		if undrafted == nil || drafts == batchDrafts || undrafted.priority*unlistedOdds < floor {
			return batch, nil
		}
		if err := s.draft(ctx, undrafted); err != nil {
			return nil, err
		}
	}
}

// waiting gives the edits that are known and not run, and the best line whose edits could be drafted next, or nil.
func (s *search) waiting() (attempts []*attempt, undrafted *line) {
	for _, l := range s.lines {
		if s.ignoresEdits(l.file) {
			continue
		}
		attempts = append(attempts, l.queue...)
		if !l.listed {
			attempts = append(attempts, l.singles...)
		}
		if !l.drafted && !s.reader.Awaits(l.suspect) && (undrafted == nil || l.priority > undrafted.priority) {
			undrafted = l
		}
	}
	return slices.DeleteFunc(attempts, (*attempt).hasRun), undrafted
}
