package diagnose

import (
	"cmp"
	"context"
	"slices"

	"bugmap/app/internal/source"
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
	closed    bool
	announced map[*Attempt]bool
	// vouched has the tests that are known to end the same through it.
	vouched map[*test]bool
}

func (s *shortcut) isOpen() bool { return s != nil && !s.closed }

// batches reports whether a suite's edits are built together, so that one costs no more than its tests.
func (c *Case) batches(driver *testrun.Driver) bool {
	return driver.Shortcut == sdk.Batched && (c.shortcuts[driver] == nil || c.shortcuts[driver].isOpen())
}

// splice is the attempt as one change to the file's own bytes.
func (a *Attempt) splice() sdk.Splice {
	file, content, edits := a.File()
	edited := source.Splice(content, edits...)
	start, end := 0, len(content)
	for start < min(len(content), len(edited)) && content[start] == edited[start] {
		start++
	}
	for ; start < min(end, len(edited)) && content[end-1] == edited[len(edited)-1]; end-- {
		edited = edited[:len(edited)-1]
	}
	return sdk.Splice{File: file.Path, Start: start, End: end, Replacement: edited[start:]}
}

// getReady has each runner that needs to prepare its shortcut for an attempt, and for those that are likely to follow
// it and are at least as plausible as floor.
func (c *Case) getReady(ctx context.Context, a *Attempt, floor float64) error {
	for _, driver := range c.rig.Drivers {
		known, tests := c.shortcuts[driver], runBy(driver, c.failing)
		if driver.Shortcut == "" || len(tests) == 0 || known != nil && (known.closed || driver.Shortcut != sdk.Batched || known.announced[a]) {
			continue
		}
		s, screening := &shortcut{announced: map[*Attempt]bool{}, vouched: map[*test]bool{}}, &sdk.Screening{}
		if driver.Shortcut == sdk.Batched {
			upcoming, err := c.upcoming(ctx, a, floor)
			if err != nil {
				return err
			}
			if len(upcoming) < leastBatch {
				continue
			}
			for _, next := range upcoming {
				s.announced[next], screening.Upcoming = true, append(screening.Upcoming, next.splice())
			}
		}
		c.shortcuts[driver] = s
		if err := c.control(ctx, driver, tests, screening); err != nil {
			return err
		}
		// Runs that come from one process may leave each other something.
		if driver.Shortcut == sdk.Swapped && s.isOpen() {
			if err := c.control(ctx, driver, tests, &sdk.Screening{Again: true}); err != nil {
				return err
			}
		}
	}
	return nil
}

func runBy(driver *testrun.Driver, tests []*test) []*test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.driver != driver })
}

// control runs tests through a shortcut with no edit, and closes it if they do not end as they did.
func (c *Case) control(ctx context.Context, driver *testrun.Driver, tests []*test, screening *sdk.Screening) error {
	if err := c.Apply(nil); err != nil {
		return err
	}
	s := c.shortcuts[driver]
	plan := sdk.Plan{Screening: screening, TestSeconds: c.editedTimeout(tests), TotalSeconds: c.pace.Seconds()*1.5 + 0.2}
	ids, byID := testsOf(driver, tests)
	plan.Tests = ids
	var odd *test
	run, err := c.run(ctx, driver, plan, func(result sdk.Result) {
		if t := byID[result.ID]; t != nil && t.endsAsBefore(result) {
			s.vouched[t] = true
		} else {
			odd = cmp.Or(odd, t)
		}
	})
	if s.closed = run.Screened && (odd != nil || run.Broken != ""); s.closed {
		c.Note("%s: %s ends otherwise when edits share a build or a process, so each has its own.", driver.Name(), cmp.Or(odd, tests[0]).ID)
		c.pace = 0
		return cmp.Or(err, c.measurePace(ctx))
	}
	return err
}

// vouchFor reports whether tests that an edit broke were broken by it, and not by a shortcut.
func (c *Case) vouchFor(ctx context.Context, broken []*test) (sound bool, err error) {
	for driver, s := range c.shortcuts {
		doubtful := slices.DeleteFunc(runBy(driver, broken), func(t *test) bool { return s.vouched[t] })
		if !s.isOpen() || len(doubtful) == 0 {
			continue
		}
		if err := c.control(ctx, driver, doubtful, &sdk.Screening{Again: true}); err != nil || s.closed {
			return false, err
		}
	}
	return true, nil
}

// upcoming guesses the attempts from this one on, as the queues stand. It leaves them as they are.
func (c *Case) upcoming(ctx context.Context, first *Attempt, floor float64) ([]*Attempt, error) {
	for drafts := 0; ; drafts++ {
		var waiting []*Attempt
		var undrafted *suspect
		for _, s := range c.suspects {
			if s.file.canary == ignoresEdits {
				continue
			}
			if waiting = append(waiting, s.queue...); !s.listed {
				waiting = append(waiting, s.singles...)
			}
			if !s.drafted && !c.awaitsReading(s) && (undrafted == nil || s.promise > undrafted.promise) {
				undrafted = s
			}
		}
		batch, room := []*Attempt{first}, batchBytes
		for _, a := range ByPlausibility(waiting) {
			from, to := a.lines[0].surroundings()
			if room -= a.lines[0].file.LinesSpan(from, to).Len(); room < 0 || len(batch) == batchEdits || a.Plausibility() < floor {
				floor = max(floor, a.Plausibility())
				break
			}
			if a.Number == 0 {
				batch = append(batch, a)
			}
		}
		if undrafted == nil || drafts == batchDrafts || undrafted.promise*unlistedOdds < floor {
			return batch, nil
		}
		if err := c.draft(ctx, undrafted); err != nil {
			return nil, err
		}
	}
}
