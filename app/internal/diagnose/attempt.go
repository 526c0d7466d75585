package diagnose

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// The kinds of edit that the host adds to the plugins'.
const (
	Revert   sdk.EditKind = "revert"         // of what changed since the passing commit
	Expected sdk.EditKind = "expected_token" // what the reader expected in place of a surprising token
	Pair     sdk.EditKind = "pair"           // two edits, of which the first passes only some tests
)

// Attempt is a change to one file, and what the tests made of it.
type Attempt struct {
	Kind sdk.EditKind
	// Gain is how many nats likelier the reader finds the code with it, or nil if it was not asked.
	Gain *float64
	// Fixed counts the failing tests that pass with it. Broke counts the passing ones that fail, of those Checked.
	Fixed, Broke, Checked int
	// Number is its place among those that were run, from 1, and After is the time from the start of the case.
	Number int
	After  time.Duration

	lines []*suspect
	edits []source.Edit
	// odds is the chance that it is the fix if its line is the fault, before the reader has judged it.
	odds   float64
	judged bool
	// built means that tests could run with it, and moved that one of them failed in another way.
	built, moved bool
	// unfixed are the failing tests that still fail.
	unfixed []*test
	broken  []*test
	timeout timeout
}

// File gives the file as it is, its own bytes, and the edits to its text.
func (a *Attempt) File() (*source.File, []byte, []source.Edit) {
	return a.lines[0].file.File, a.lines[0].file.content, a.edits
}

// Line is the suspect line that the attempt belongs to.
func (a *Attempt) Line() int { return a.lines[0].line }

// Reject records that more tests fail with it than were first run.
func (a *Attempt) Reject(failures int) {
	a.Broke, a.Checked = a.Broke+max(failures, 1), a.Checked+max(failures, 1)
}

// The reader's gain is typicalGain for an edit picked blindly. A nat of it is worth gainWeight in log-odds.
const typicalGain, gainWeight = -5.0, 0.25

// weight is odds with the reader's judgement.
func (a *Attempt) weight() float64 {
	if a.Gain == nil || a.Kind == Revert {
		return a.odds
	}
	return a.odds * math.Exp(gainWeight*min(max(*a.Gain-typicalGain, -10), 15))
}

// Plausibility ranks attempts by all but their own test results.
func (a *Attempt) Plausibility() float64 { return a.lines[0].promise * a.weight() }

// ByPlausibility sorts attempts in place, the most plausible first, and returns them. Reverts that have passed a failing
// test come before all guesses, the smallest first.
func ByPlausibility(attempts []*Attempt) []*Attempt {
	slices.SortStableFunc(attempts, func(a, b *Attempt) int {
		return cmp.Or(cmp.Compare(a.revertSize(), b.revertSize()), cmp.Compare(b.Plausibility(), a.Plausibility()))
	})
	return attempts
}

func (a *Attempt) revertSize() int {
	if a.Kind != Revert || a.Fixed == 0 {
		return math.MaxInt
	}
	return a.size()
}

// Passes reports whether an attempt passed every test that was run with it.
func (c *Case) Passes(a *Attempt) bool { return a.Fixed == len(c.failing) && a.Broke == 0 }

// helpOf is the share of the failing tests that an attempt passes, less for each passing one that it breaks.
func (c *Case) helpOf(a *Attempt) float64 {
	return float64(a.Fixed) / float64(len(c.failing)) * (1 - float64(a.Broke)/float64(max(a.Checked, 1)))
}

// Apply makes an attempt in the rig's copy, or with nil puts the copy back as it was.
func (c *Case) Apply(a *Attempt) error {
	if a == nil {
		return c.rig.Edit(nil)
	}
	file, content, edits := a.File()
	return c.rig.Edit(map[string][]byte{file.Path: source.Splice(content, edits...)})
}

// try runs the failing tests on an attempt and, if any passes, the passing tests that run its lines.
func (c *Case) try(ctx context.Context, a *Attempt) error {
	c.attempts = append(c.attempts, a)
	a.Number = len(c.attempts)
	defer func() { a.After = time.Since(c.started) }()
	for {
		if err := c.runAttempt(ctx, a, sdk.Plan{Screening: &sdk.Screening{Edit: new(a.splice())}}); err != nil {
			return err
		}
		if sound, err := c.vouchFor(ctx, a.broken); sound || err != nil {
			return err
		}
	}
}

// runAttempt takes the Screening and the TestSeconds of a plan.
func (c *Case) runAttempt(ctx context.Context, a *Attempt, plan sdk.Plan) error {
	a.Fixed, a.Broke, a.Checked, a.broken, a.unfixed, a.built, a.moved = 0, 0, 0, nil, slices.Clone(c.failing), false, false
	if err := c.Apply(a); err != nil {
		return err
	}
	ended := results{}
	defer func() { a.timeout = c.timeoutOf(a, ended, plan.TestSeconds) }()
	if err := c.runFailingWith(ctx, a, plan, ended); err != nil || a.Fixed == 0 {
		return err
	}
	return c.runPassingWith(ctx, a, plan, ended)
}

func (c *Case) runFailingWith(ctx context.Context, a *Attempt, plan sdk.Plan, ended results) error {
	take := func(t *test, result sdk.Result) {
		ended[t] = result
		a.built = true
		if result.Outcome == sdk.Passed {
			a.Fixed++
			a.unfixed = slices.DeleteFunc(a.unfixed, func(other *test) bool { return other == t })
		}
		a.moved = a.moved || !t.endsAsBefore(result)
	}
	notRun := func(tests []*test) []*test {
		return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return ended[t].Outcome != "" })
	}
	// A few tests are all run, as an edit that passes only some of them says much. The time ends that at a hang.
	targets := a.testsThatRun(c.failing)
	few := within(targets, max(c.pace.Seconds()/2, 0.1), 12)
	timed := plan
	timed.TotalSeconds = c.pace.Seconds()*1.5 + 0.2
	if err := c.runEdited(ctx, few, timed, take); err != nil {
		return err
	}
	if a.Fixed == len(ended) && (a.built || len(few) == 0) {
		untilFailure := plan
		untilFailure.StopAtFailure = true
		if err := c.runEdited(ctx, notRun(targets), untilFailure, take); err != nil {
			return err
		}
	}
	if a.Fixed == 0 || a.Fixed < len(ended) {
		return nil
	}
	// Code that runs once in a process, such as a cache or a static initialiser, is seen by only the first test.
	return c.runEdited(ctx, notRun(c.failing), plan, take)
}

func (c *Case) runPassingWith(ctx context.Context, a *Attempt, plan sdk.Plan, ended results) error {
	seconds := max(c.pace.Seconds(), 0.3)
	if a.Fixed == len(c.failing) {
		seconds = max(seconds, c.Budget.Seconds()/20)
	}
	plan.TotalSeconds = c.pace.Seconds() + seconds
	return c.runEdited(ctx, within(a.testsThatRun(c.passing), seconds, 300), plan, func(t *test, result sdk.Result) {
		ended[t] = result
		a.Checked++
		if testrun.IsFailure(result.Outcome) {
			a.Broke++
			a.broken = append(a.broken, t)
		}
	})
}

// testsThatRun picks the tests that an attempt may affect. Any may, if no failing test is seen to run its lines.
func (a *Attempt) testsThatRun(tests []*test) []*test {
	unseen := slices.ContainsFunc(a.lines, func(s *suspect) bool { return s.failing == 0 })
	return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool {
		return !unseen && !slices.ContainsFunc(a.lines, func(s *suspect) bool { return t.ran[s] })
	})
}

// within gives the first test, and those after it that fit in a time and a count.
func within(tests []*test, seconds float64, most int) (fitting []*test) {
	for i, t := range tests {
		if i == 0 || t.Seconds <= seconds && len(fitting) < most {
			fitting, seconds = append(fitting, t), seconds-t.Seconds
		}
	}
	return fitting
}

func (c *Case) runEdited(ctx context.Context, tests []*test, plan sdk.Plan, hear func(*test, sdk.Result)) error {
	plan.TestSeconds = max(plan.TestSeconds, c.editedTimeout(tests))
	for _, driver := range c.rig.Drivers {
		plan := plan
		if !c.shortcuts[driver].isOpen() {
			plan.Screening = nil
		}
		var byID map[string]*test
		if plan.Tests, byID = testsOf(driver, tests); len(byID) == 0 {
			continue
		}
		if _, err := c.run(ctx, driver, plan, func(result sdk.Result) {
			if t := byID[result.ID]; t != nil {
				hear(t, result)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// trials is what edits have shown of one line.
type trials struct {
	// queue has the edits yet to run, the likeliest first. It has the plugin's once it is listed.
	queue  []*Attempt
	listed bool
	// singles has all of the plugin's and the reader's, run or not, once it is drafted.
	singles []*Attempt
	drafted bool
	// tried counts the edits that built, and moved those that changed how a test ends.
	tried, moved int
	// helpful has the edits that passed a failing test.
	helpful []*Attempt
}

func (c *Case) credit(a *Attempt) {
	for _, s := range a.lines {
		s.tried, s.moved = s.tried+int(flag(a.built)), s.moved+int(flag(a.moved))
		if a.Fixed > 0 {
			s.helpful = append(s.helpful, a)
		}
	}
}

func (c *Case) bestOf(s *suspect) *Attempt {
	if len(s.helpful) == 0 {
		return nil
	}
	return slices.MaxFunc(s.helpful, func(a, b *Attempt) int {
		return cmp.Or(cmp.Compare(c.helpOf(a), c.helpOf(b)), cmp.Compare(a.weight(), b.weight()))
	})
}
