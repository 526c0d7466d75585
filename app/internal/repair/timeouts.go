package repair

import (
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// editedTimeout is for an edit's first run. It is short, as many edits loop for ever. A test that hangs now is given
// what the other tests take.
func (t *tester) editedTimeout(tests []*diagnose.Test) float64 {
	const least, leastIfHanging, slack = 0.2, 0.5, 5
	seconds := least
	for _, test := range tests {
		if test.Outcome != sdk.TimedOut {
			seconds = max(seconds, least+slack*test.Seconds)
			continue
		}
		for _, other := range t.passing {
			seconds = max(seconds, min(slack*other.Seconds, t.TestTimeout.Seconds()))
		}
		seconds = max(seconds, leastIfHanging)
	}
	return seconds
}

// timedOut gives the tests that ran out of time, or none if another failed.
func (r results) timedOut() []*diagnose.Test {
	var tests []*diagnose.Test
	for test, result := range r {
		if result.Outcome == sdk.TimedOut {
			tests = append(tests, test)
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
	Cause timeoutCause
	// Seconds is what each test was allowed.
	Seconds float64
}

// timeoutOf takes the least hopeful of the causes.
func (t *tester) timeoutOf(a *attempt, ended results, allowed float64) timeout {
	tests := ended.timedOut()
	if len(tests) == 0 {
		return timeout{}
	}
	found := timeout{Cause: slowTest, Seconds: max(allowed, t.editedTimeout(tests))}
	for _, test := range tests {
		frames := ended[test].Frames
		further := t.isPastFailure(test, frames)
		switch {
		case further && t.facts.IsInTests(frames[0]):
		case !further && slices.ContainsFunc(frames, func(frame sdk.Frame) bool { return t.isEditedBy(a, frame) }):
			found.Cause = endlessLoop
		default:
			found.Cause = min(found.Cause, unknownCause)
		}
	}
	return found
}

// isPastFailure reports whether a stack is at a later line of a test than the one at which it fails with no edit.
func (t *tester) isPastFailure(test *diagnose.Test, frames []sdk.Frame) bool {
	failed, hasFailed := t.outermostInTests(test.Frames)
	reached, hasReached := t.outermostInTests(frames)
	return test.Outcome != sdk.TimedOut && hasFailed && hasReached && failed.File == reached.File &&
		reached.Line > failed.Line
}

func (t *tester) outermostInTests(frames []sdk.Frame) (sdk.Frame, bool) {
	for _, frame := range slices.Backward(frames) {
		if t.facts.IsInTests(frame) {
			return frame, true
		}
	}
	return sdk.Frame{}, false
}

// isEditedBy reports whether a frame is in a function that an attempt edits.
func (t *tester) isEditedBy(a *attempt, frame sdk.Frame) bool {
	return slices.ContainsFunc(a.lines, func(l *line) bool {
		first, last := t.facts.Surroundings(l.suspect)
		return frame.File == l.file.Path && first <= frame.Line && frame.Line <= last
	})
}

// checkTimeout is for the second run of a patch whose tests only ran out of time.
func (t *tester) checkTimeout(ended results) float64 {
	tests := ended.timedOut()
	isSlow := func(test *diagnose.Test) bool {
		return t.passedAfterTimeout[test] || t.isPastFailure(test, ended[test].Frames)
	}
	if slices.ContainsFunc(tests, isSlow) {
		return t.TestTimeout.Seconds()
	}
	return min(max(10*t.editedTimeout(tests), t.Budget.Seconds()/4), t.TestTimeout.Seconds())
}
