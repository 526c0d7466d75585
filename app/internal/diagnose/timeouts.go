package diagnose

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Many edits loop for ever, so an edit first gets little time. But a test that used to fail early may now go on to its
// slow part, and the machine may be busy. So edits that only ran out of time are run again, with more each time.
const timeoutGrowth = 5

// editedTimeout is for an edit's first run. A test that hangs now is given what the other tests take.
func (c *Case) editedTimeout(tests []*test) float64 {
	const least, leastIfHanging, slack = 0.2, 0.5, 5
	seconds := least
	for _, t := range tests {
		if t.Outcome != sdk.TimedOut {
			seconds = max(seconds, least+slack*t.Seconds)
			continue
		}
		for _, other := range c.passing {
			seconds = max(seconds, min(slack*other.Seconds, c.TestTimeout.Seconds()))
		}
		seconds = max(seconds, leastIfHanging)
	}
	return seconds
}

// results are how tests ended with an edit.
type results map[*test]sdk.Result

// timedOut gives the tests that ran out of time, or none if another failed.
func (r results) timedOut() []*test {
	var tests []*test
	for t, result := range r {
		if result.Outcome == sdk.TimedOut {
			tests = append(tests, t)
		} else if testrun.IsFailure(result.Outcome) {
			return nil
		}
	}
	return tests
}

// timeoutCause is what the stack at a timeout suggests.
type timeoutCause int

const (
	noTimeout   timeoutCause = iota
	endlessLoop              // the test was in the edited function, and no further than where it used to fail
	unknownCause
	slowTest // it had passed the line at which it used to fail, and was in no code of the project's
)

// timeout is what is known of an edit that only ran out of time.
type timeout struct {
	cause timeoutCause
	// seconds is what each test was allowed.
	seconds float64
}

// timeoutOf takes the least hopeful of the causes.
func (c *Case) timeoutOf(a *Attempt, ended results, allowed float64) timeout {
	tests := ended.timedOut()
	if len(tests) == 0 {
		return timeout{}
	}
	found := timeout{cause: slowTest, seconds: max(allowed, c.editedTimeout(tests))}
	for _, t := range tests {
		frames := ended[t].Frames
		further := c.isPastFailure(t, frames)
		switch {
		case further && c.isInTests(frames[0]):
		case !further && slices.ContainsFunc(frames, a.holds):
			found.cause = endlessLoop
		default:
			found.cause = min(found.cause, unknownCause)
		}
	}
	return found
}

// isPastFailure reports whether a stack is at a later line of a test than the one at which it fails with no edit.
func (c *Case) isPastFailure(t *test, frames []sdk.Frame) bool {
	failed, hasFailed := c.outermostInTests(t.Frames)
	reached, hasReached := c.outermostInTests(frames)
	return t.Outcome != sdk.TimedOut && hasFailed && hasReached && failed.File == reached.File && reached.Line > failed.Line
}

func (c *Case) outermostInTests(frames []sdk.Frame) (sdk.Frame, bool) {
	for _, frame := range slices.Backward(frames) {
		if c.isInTests(frame) {
			return frame, true
		}
	}
	return sdk.Frame{}, false
}

// holds reports whether a frame is in a function that the attempt edits.
func (a *Attempt) holds(frame sdk.Frame) bool {
	return slices.ContainsFunc(a.lines, func(s *suspect) bool {
		first, last := s.surroundings()
		return frame.File == s.file.Path && first <= frame.Line && frame.Line <= last
	})
}

// checkTimeout is for the second run of a patch whose tests only ran out of time.
func (c *Case) checkTimeout(ended results) float64 {
	tests := ended.timedOut()
	if slices.ContainsFunc(tests, func(t *test) bool { return t.passedAfterTimeout || c.isPastFailure(t, ended[t].Frames) }) {
		return c.TestTimeout.Seconds()
	}
	return min(max(10*c.editedTimeout(tests), c.Budget.Seconds()/4), c.TestTimeout.Seconds())
}

// needsMoreTime reports whether an attempt only ran out of time, and has not had all that a test may take.
func (c *Case) needsMoreTime(a *Attempt) bool {
	return a.timeout.cause != noTimeout && a.timeout.seconds < c.TestTimeout.Seconds()
}

// timeForRetries is the part of the budget that the search leaves to edits that ran out of time.
func (c *Case) timeForRetries() (reserved time.Duration) {
	for _, a := range c.attempts {
		if !c.needsMoreTime(a) {
			continue
		}
		if a.timeout.cause == unknownCause {
			return c.Budget / 3
		}
		reserved = c.Budget / 10
	}
	return reserved
}

// retrySlowTests gives the whole timeout to edits with which a test is most likely just slow, however little is left
// of the budget. Once an edit passes, only more plausible ones are run, and only within the budget.
func (c *Case) retrySlowTests(ctx context.Context) error {
	const mostPastBudget = 1
	pastBudget := 0
	for _, a := range ByPlausibility(slices.Clone(c.attempts)) {
		if c.Passes(a) {
			break
		}
		if a.timeout.cause != slowTest || !c.needsMoreTime(a) {
			continue
		}
		if c.Left() <= 0 {
			pastBudget++
		}
		if pastBudget > mostPastBudget || pastBudget > 0 && c.anyPasses() {
			break
		}
		if err := c.retry(ctx, a, c.TestTimeout.Seconds()); err != nil || c.Passes(a) {
			return err
		}
	}
	return nil
}

// retryTimeouts runs again the edits that only ran out of time, until one passes or the budget ends.
func (c *Case) retryTimeouts(ctx context.Context) error {
	if err := c.retrySlowTests(ctx); err != nil {
		return err
	}
	for !c.anyPasses() {
		a, seconds := c.nextRetry()
		if a == nil {
			break
		}
		if err := c.retry(ctx, a, seconds); err != nil {
			return err
		}
	}
	return nil
}

// nextRetry picks the attempt that is the most plausible for the time that it would take. It may be nil.
func (c *Case) nextRetry() (best *Attempt, seconds float64) {
	const loopDiscount = 0.1
	most := 0.0
	for _, a := range c.attempts {
		longer := min(timeoutGrowth*a.timeout.seconds, c.TestTimeout.Seconds(), c.Left().Seconds())
		if !c.needsMoreTime(a) || longer <= a.timeout.seconds {
			continue
		}
		worth := a.Plausibility() / a.timeout.seconds
		if a.timeout.cause == endlessLoop {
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

func (c *Case) retry(ctx context.Context, a *Attempt, seconds float64) error {
	c.ShowProgress("Giving an edit more time", 0, 0)
	again := *a
	if err := c.runAttempt(ctx, &again, sdk.Plan{TestSeconds: seconds}); err != nil {
		return err
	}
	wasHelpful := a.Fixed > 0
	again.After = time.Since(c.started)
	*a = again
	if a.Fixed > 0 && !wasHelpful {
		for _, s := range a.lines {
			s.helpful = append(s.helpful, a)
		}
	}
	for _, t := range c.failing {
		t.passedAfterTimeout = cmp.Or(t.passedAfterTimeout, !slices.Contains(a.unfixed, t))
	}
	if !c.Passes(a) {
		return nil
	}
	err := c.announce(ctx, a)
	c.rank()
	return err
}

// timeNotes say what the search had no time for, when no edit has passed.
func (c *Case) timeNotes() (notes []string) {
	if !c.outOfTime {
		return nil
	}
	if c.rig == nil {
		return []string{"Time ran out before the model had judged the likeliest edits. A larger --budget judges more."}
	}
	if len(c.attempts) == 0 {
		return []string{"Time ran out before any edit was tried. A larger --budget leaves time for them."}
	}
	waiting := slices.DeleteFunc(slices.Clone(c.attempts), func(a *Attempt) bool { return !c.needsMoreTime(a) })
	if len(waiting) > 0 {
		notes = append(notes, "Time ran out with "+english.Plural(len(waiting), "edit", "")+" that may loop for ever, or only need longer. A larger --budget gives more time.")
	}
	return notes
}
