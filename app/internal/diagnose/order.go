package diagnose

import (
	"context"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// A test that passes when run again may fail for what an earlier test leaves behind, such as a shared default or a cache.
// This file looks for those earlier tests.

const (
	// orderTime is when to start no more runs of that search, in one suite.
	orderTime = 20 * time.Second
	// mostEarlier is how many tests may have to run before a failing one, for it to be evidence.
	mostEarlier = 8
)

// orderSearch is the search in one suite. It finds nothing after an error, or past its deadline.
type orderSearch struct {
	*collector
	deadline time.Time
	err      error
	// latest has the earlier tests that were last found, as one test often breaks many.
	latest []sdk.Result
}

// followOrder makes evidence of the followed tests of a suite that fail only after certain others.
func (c *collector) followOrder(ctx context.Context, suite string, tests []*Test) error {
	s := &orderSearch{collector: c, deadline: c.Now().Add(orderTime)}
	for _, t := range tests {
		if t.Aside == report.Flaky {
			s.follow(ctx, t)
		}
	}
	if s.latest == nil {
		return s.err
	}
	// The rest may have failed again only because they ran together.
	for _, t := range tests {
		if t.Aside == "" && t.After == nil && t.Outcome == sdk.Failed && s.passesAlone(ctx, t) {
			t.takeSecondRun(sdk.Result{Outcome: sdk.Passed})
			s.follow(ctx, t)
		}
	}
	c.tellOfOrder(suite, tests)
	return s.err
}

func (c *collector) tellOfOrder(suite string, tests []*Test) {
	first := tests[slices.IndexFunc(tests, func(t *Test) bool { return t.After != nil })]
	c.facts.Doubts.Add(
		"%s passes alone and fails after %s, so they count as one test. Look for code that keeps "+
			"something between them, or for a test that does not clean up.",
		first.ID,
		strings.Join(idsOfResults(first.After), ", "),
	)
	// A shortcut is checked with the failing tests alone.
	c.facts.Suites = slices.Clone(c.facts.Suites)
	for i := range c.facts.Suites {
		if c.facts.Suites[i].Name == suite {
			c.facts.Suites[i].Shortcut = ""
		}
	}
}

func (s *orderSearch) follow(ctx context.Context, t *Test) {
	s.ShowProgress("Looking for the tests that break "+t.ID, 0, 0)
	earlier := s.narrow(ctx, t, s.breakingTests(ctx, t))
	if len(earlier) == 0 || len(earlier) > mostEarlier || !s.isByOrder(ctx, t, earlier) {
		return
	}
	lines := sdk.Lines{}
	s.runAfter(ctx, t, earlier, true, func(result sdk.Result) {
		if result.ID == t.ID {
			t.Steady = testrun.Symptom(result) == testrun.Symptom(t.Result)
		}
		for file, more := range result.Lines {
			lines[file] = append(lines[file], more...)
		}
	})
	s.latest = earlier
	t.After = earlier
	t.Lines = lines
	t.Aside = ""
	t.Advice = ""
}

// breakingTests gives some tests after which one fails, or none.
func (s *orderSearch) breakingTests(ctx context.Context, t *Test) []sdk.Result {
	all := s.testsBefore(t)
	inFile := slices.DeleteFunc(slices.Clone(all), func(other sdk.Result) bool { return other.File != t.File })
	latest := slices.DeleteFunc(slices.Clone(all), func(other sdk.Result) bool { return !holds(s.latest, other.ID) })
	guesses := [][]sdk.Result{latest, inFile}
	if len(all) > len(inFile) {
		guesses = append(guesses, all)
	}
	for _, guess := range guesses {
		if len(guess) > 0 && secondsOf(guess) <= QuickSuite.Seconds() && s.failsAfter(ctx, t, guess) {
			return guess
		}
	}
	return nil
}

// testsBefore gives those that ran to their end before a test, in the first run.
func (s *orderSearch) testsBefore(t *Test) (earlier []sdk.Result) {
	for _, other := range s.facts.Tests {
		if other.Suite != t.Suite {
			continue
		}
		if other.ID == t.ID {
			break
		}
		if other.Outcome == sdk.Passed || other.Outcome == sdk.Failed {
			earlier = append(
				earlier,
				sdk.Result{Test: other.Result.Test, Outcome: other.Outcome, Seconds: other.Seconds},
			)
		}
	}
	return earlier
}

// narrow halves the earlier tests for as long as one half is enough.
func (s *orderSearch) narrow(ctx context.Context, t *Test, earlier []sdk.Result) []sdk.Result {
	for len(earlier) > 1 {
		middle := len(earlier) / 2
		switch {
		case s.failsAfter(ctx, t, earlier[middle:]):
			earlier = earlier[middle:]
		case s.failsAfter(ctx, t, earlier[:middle]):
			earlier = earlier[:middle]
		default:
			return earlier
		}
	}
	return earlier
}

// isByOrder tells order from chance.
func (s *orderSearch) isByOrder(ctx context.Context, t *Test, earlier []sdk.Result) bool {
	const rounds = 2
	for range rounds {
		if !s.passesAlone(ctx, t) || !s.failsAfter(ctx, t, earlier) {
			return false
		}
	}
	return true
}

func (s *orderSearch) passesAlone(ctx context.Context, t *Test) bool {
	return s.resultAfter(ctx, t, nil).Outcome == sdk.Passed
}

// failsAfter does not compare messages, as fewer tests before it may leave other values behind.
func (s *orderSearch) failsAfter(ctx context.Context, t *Test, earlier []sdk.Result) bool {
	return s.resultAfter(ctx, t, earlier).Outcome == t.Outcome
}

func (s *orderSearch) resultAfter(ctx context.Context, t *Test, earlier []sdk.Result) (ended sdk.Result) {
	if s.Now().After(s.deadline) {
		s.notes.Add("%s: time ran out in the search for tests that make later ones fail.", t.Suite)
		return ended
	}
	s.runAfter(ctx, t, earlier, false, func(result sdk.Result) {
		if result.ID == t.ID {
			ended = result
		}
	})
	return ended
}

func (s *orderSearch) runAfter(
	ctx context.Context,
	t *Test,
	earlier []sdk.Result,
	coverage bool,
	take func(sdk.Result),
) {
	if s.err != nil {
		return
	}
	plan := sdk.Plan{
		Tests:       append(idsOfResults(earlier), t.ID),
		Coverage:    coverage,
		TestSeconds: CoveredTimeout([]*Test{t}, s.TestTimeout) + 10*secondsOf(earlier),
	}
	var run testrun.Run
	run, s.err = s.run(ctx, t.Suite, plan, take)
	s.addLoaded(run.Loaded)
}

func idsOfResults(results []sdk.Result) (ids []string) {
	for _, result := range results {
		ids = append(ids, result.ID)
	}
	return ids
}

func holds(results []sdk.Result, id string) bool {
	return slices.ContainsFunc(results, func(result sdk.Result) bool { return result.ID == id })
}

func secondsOf(results []sdk.Result) (seconds float64) {
	for _, result := range results {
		seconds += result.Seconds
	}
	return seconds
}

// leadsToFailure reports whether a failing test has to run after this one.
func (f *Facts) leadsToFailure(suite, id string) bool {
	return slices.ContainsFunc(f.Failing, func(index int) bool {
		t := &f.Tests[index]
		return t.Suite == suite && holds(t.After, id)
	})
}
