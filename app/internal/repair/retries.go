package repair

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/plugins/sdk"
)

// A test that used to fail early may go on to its slow part with a good edit, and the machine may be busy. So edits
// that only ran out of time are run again, with so many times as long each time.
const timeoutGrowth = 5

// needsMoreTime reports whether an attempt only ran out of time, and has not had all that a test may take.
func (s *search) needsMoreTime(a *attempt) bool {
	return a.timeout.Cause != noTimeout && a.timeout.Seconds < s.TestTimeout.Seconds()
}

// timeForRetries is the part of the budget that the search leaves to edits that ran out of time.
func (s *search) timeForRetries() (reserved time.Duration) {
	for _, a := range s.attempts {
		if !s.needsMoreTime(a) {
			continue
		}
		if a.timeout.Cause == unknownCause {
			return s.Budget / 3
		}
		reserved = s.Budget / 10
	}
	return reserved
}

// retryTimeouts runs again the edits that only ran out of time, until one passes or the budget ends.
func (s *search) retryTimeouts(ctx context.Context) error {
	if err := s.retrySlowTests(ctx); err != nil {
		return err
	}
	for !s.anyPasses() {
		a, seconds := s.nextRetry()
		if a == nil {
			break
		}
		if err := s.retry(ctx, a, seconds); err != nil {
			return err
		}
	}
	return nil
}

// retrySlowTests gives the whole timeout to edits with which a test is most likely just slow. One such run may start
// when the budget has ended, if no edit has passed. Once one has, only more plausible ones are run.
func (s *search) retrySlowTests(ctx context.Context) error {
	for _, a := range byPlausibility(slices.Clone(s.attempts)) {
		if s.passes(a) {
			break
		}
		if a.timeout.Cause != slowTest || !s.needsMoreTime(a) {
			continue
		}
		if s.deadline.Left() <= 0 && (s.anyPasses() || s.hasOverrun) {
			break
		}
		err := s.retry(ctx, a, s.TestTimeout.Seconds())
		s.hasOverrun = s.deadline.Left() <= 0
		if err != nil || s.passes(a) {
			return err
		}
	}
	return nil
}

// nextRetry picks the attempt that is the most plausible for the time that it would take. It may be nil.
func (s *search) nextRetry() (best *attempt, seconds float64) {
	const loopDiscount = 0.1
	most := 0.0
	for _, a := range s.attempts {
		longer := min(timeoutGrowth*a.timeout.Seconds, s.TestTimeout.Seconds(), s.deadline.Left().Seconds())
		if !s.needsMoreTime(a) || longer <= a.timeout.Seconds {
			continue
		}
		worth := a.plausibility() / a.timeout.Seconds
		if a.timeout.Cause == endlessLoop {
			worth *= loopDiscount
		}
		if worth > most {
			best = a
			seconds = longer
			most = worth
		}
	}
	return best, seconds
}

func (s *search) retry(ctx context.Context, a *attempt, seconds float64) error {
	s.ShowProgress("Giving an edit more time", 0, 0)
	o, err := s.runAttempt(ctx, a, sdk.Plan{TestSeconds: seconds})
	if err != nil {
		return err
	}
	a.outcome = o
	a.after = s.Now().Sub(s.started)
	for _, test := range s.failing {
		if !slices.Contains(a.unfixed, test) {
			s.passedAfterTimeout[test] = true
		}
	}
	if s.passes(a) {
		err = s.takePassing(ctx, a)
	}
	s.weigh()
	s.announce()
	return err
}

// timeNotes say what the search had no time for, when no edit has passed.
func (s *search) timeNotes() []string {
	waiting := slices.DeleteFunc(slices.Clone(s.attempts), func(a *attempt) bool { return !s.needsMoreTime(a) })
	switch {
	case !s.outOfTime:
	case s.runner == nil:
		return []string{"Time ran out before the model had judged the likeliest edits. A larger --budget judges more."}
	case len(s.attempts) == 0:
		return []string{"Time ran out before any edit was tried. A larger --budget leaves time for them."}
	case len(waiting) > 0:
		return []string{fmt.Sprintf(
			"Time ran out with %s that may loop for ever, or only need longer. A larger --budget gives more time.",
			english.Plural(len(waiting), "edit", ""),
		)}
	}
	return nil
}
