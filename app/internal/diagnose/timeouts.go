package diagnose

import (
	"context"
	"slices"
	"time"

	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// mostSecondChances is how many edits that only ran out of time are run again, when none has passed.
const mostSecondChances = 3

// secondChanceTime is the part of the budget that those may take.
func (c *Case) secondChanceTime() time.Duration { return c.Budget / 10 }

// editedTimeout is short, as many edits loop for ever. A test that hangs now is given what the other tests take.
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

// patientTimeout is for a second chance. The machine may have been busy, or a test that used to fail early may now go on
// to its slow part.
func (c *Case) patientTimeout(tests []*test) float64 {
	return min(10*c.editedTimeout(tests), c.TestTimeout.Seconds())
}

// outcomes are how tests ended with an edit.
type outcomes map[*test]sdk.Outcome

// late gives the tests that ran out of time, or none if another failed.
func (o outcomes) late() (late []*test) {
	for t, outcome := range o {
		if outcome == sdk.TimedOut {
			late = append(late, t)
		} else if testrun.IsFailure(outcome) {
			return nil
		}
	}
	return late
}

func (c *Case) giveSecondChances(ctx context.Context) error {
	waiting := slices.DeleteFunc(slices.Clone(c.attempts), func(a *Attempt) bool { return len(a.late) == 0 })
	started := time.Now()
	for i, a := range ByPlausibility(waiting) {
		if i == mostSecondChances || c.Left() <= 0 || time.Since(started) > c.secondChanceTime() {
			break
		}
		c.showSearch()
		again := *a
		if err := c.runAttempt(ctx, &again, sdk.Plan{TestSeconds: c.patientTimeout(a.late)}); err != nil {
			return err
		}
		if a.late = nil; !c.Passes(&again) {
			continue
		}
		if a.Fixed == 0 { // else its first run has been credited as helpful
			for _, s := range a.lines {
				s.helpful = append(s.helpful, a)
			}
		}
		again.After = time.Since(c.started)
		*a = again
		err := c.welcome(ctx, a)
		c.rank()
		return err
	}
	return nil
}
