package repair

import (
	"context"
	"slices"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Runner is all that trying edits needs of a project's tests. [testrun.Harness] is the real one.
type Runner interface {
	diagnose.PlanRunner
	// Edit gives these files of the copy these contents, and puts every other file back as it was.
	Edit(contents map[string][]byte) error
	// Original gives a file with no edit.
	Original(file string) ([]byte, error)
	RunOwnCommand(ctx context.Context, suite string, seconds float64, restore []string) (testrun.OwnRun, error)
}

// tester runs the tests of some facts on edited code. The search and the checker share one.
type tester struct {
	Options
	facts  *diagnose.Facts
	runner Runner // nil if nothing is to run
	notes  *diagnose.Notes
	// failing and passing are the tests that are evidence.
	failing, passing []*diagnose.Test
	// pace is how long the failing tests take, with the build that an edit needs.
	pace time.Duration
	// shortcuts are by suite.
	shortcuts map[string]*shortcut
	// passedAfterTimeout has the tests that an edit has passed when given more time than at first.
	passedAfterTimeout map[*diagnose.Test]bool
}

func newTester(facts *diagnose.Facts, runner Runner, options Options, notes *diagnose.Notes) *tester {
	return &tester{
		Options: options, facts: facts, runner: runner, notes: notes,
		failing: facts.TestsAt(facts.Failing), passing: facts.TestsAt(facts.Passing),
		shortcuts: map[string]*shortcut{}, passedAfterTimeout: map[*diagnose.Test]bool{},
	}
}

// results are how tests ended with an edit.
type results map[*diagnose.Test]sdk.Result

func (t *tester) testRunner() diagnose.TestRunner {
	return diagnose.TestRunner{Runner: t.runner, Hidden: t.Hidden, Notes: t.notes}
}

func (t *tester) runPlan(ctx context.Context, suite string, plan sdk.Plan, take func(sdk.Result)) (testrun.Run, error) {
	return t.testRunner().Run(ctx, suite, plan, take)
}

// runTests runs tests of any suites on the copy as it is.
func (t *tester) runTests(
	ctx context.Context,
	tests []*diagnose.Test,
	plan sdk.Plan,
	take func(*diagnose.Test, sdk.Result),
) error {
	plan.TestSeconds = max(plan.TestSeconds, t.editedTimeout(tests))
	planFor := func(own []*diagnose.Test) sdk.Plan {
		ownPlan := plan
		if !t.shortcuts[own[0].Suite].isOpen() {
			ownPlan.Screening = nil
		}
		return ownPlan
	}
	return t.testRunner().RunTests(ctx, t.facts.Suites, tests, planFor, take)
}

// runAttempt takes the Screening and the TestSeconds of a plan, and gives what the tests made of the attempt.
func (t *tester) runAttempt(ctx context.Context, a *attempt, plan sdk.Plan) (outcome, error) {
	o := outcome{unfixed: slices.Clone(t.failing)}
	if err := t.runner.Edit(a.contents()); err != nil {
		return o, err
	}
	ended := results{}
	err := t.runFailing(ctx, a, plan, &o, ended)
	if err == nil && o.fixed > 0 && len(a.mustKeep) > 0 {
		err = t.runLikelyBroken(ctx, a, plan, &o, ended)
	}
	if err == nil && o.fixed > 0 && o.broke == 0 {
		err = t.runPassing(ctx, a, plan, &o, ended)
	}
	o.timeout = t.timeoutOf(a, ended, plan.TestSeconds)
	return o, err
}

func (t *tester) runFailing(ctx context.Context, a *attempt, plan sdk.Plan, o *outcome, ended results) error {
	take := func(test *diagnose.Test, result sdk.Result) {
		ended[test] = result
		o.built = true
		o.moved = o.moved || !test.EndsAsBefore(result)
		if result.Outcome == sdk.Passed {
			o.fixed++
			o.unfixed = slices.DeleteFunc(o.unfixed, func(other *diagnose.Test) bool { return other == test })
		}
	}
	notRun := func(tests []*diagnose.Test) []*diagnose.Test {
		return slices.DeleteFunc(
			slices.Clone(tests),
			func(test *diagnose.Test) bool { return ended[test].Outcome != "" },
		)
	}
	// A few tests are all run, as an edit that passes only some of them says much. The time ends that at a hang.
	targets := t.testsThatRun(a.lines, t.failing)
	few := within(targets, max(t.pace.Seconds()/2, 0.1), 12)
	timed := plan
	timed.TotalSeconds = t.pace.Seconds()*1.5 + 0.2
	if err := t.runTests(ctx, few, timed, take); err != nil {
		return err
	}
	if o.fixed == len(ended) && (o.built || len(few) == 0) {
		untilFailure := plan
		untilFailure.StopAtFailure = true
		if err := t.runTests(ctx, notRun(targets), untilFailure, take); err != nil {
			return err
		}
	}
	if o.fixed == 0 || o.fixed < len(ended) {
		return nil
	}
	// Code that runs once in a process, such as a cache or a static initialiser, is seen by only the first test.
	return t.runTests(ctx, notRun(t.failing), plan, take)
}

func (t *tester) runPassing(ctx context.Context, a *attempt, plan sdk.Plan, o *outcome, ended results) error {
	const mostTests = 300
	seconds := max(t.pace.Seconds(), 0.3)
	if o.fixed == len(t.failing) {
		seconds = max(seconds, t.Budget.Seconds()/20)
	}
	plan.TotalSeconds = t.pace.Seconds() + seconds
	tests := within(t.testsThatRun(a.lines, t.passing), seconds, mostTests)
	if a.kind != revert {
		return t.runTests(ctx, tests, plan, o.countPassing(ended))
	}
	plan.TotalSeconds = 0
	err := t.runTests(ctx, tests, plan, o.countPassing(ended))
	o.countVanished(tests, ended)
	return err
}

// runLikelyBroken saves the run of all passing tests for most edits of a second stage.
func (t *tester) runLikelyBroken(ctx context.Context, a *attempt, plan sdk.Plan, o *outcome, ended results) error {
	plan.StopAtFailure = true
	err := t.runTests(ctx, a.mustKeep, plan, o.countPassing(ended))
	if o.broke == 0 {
		o.checked = 0 // they run again with the rest
	}
	return err
}

// countPassing counts the results of tests that pass with no edit.
func (o *outcome) countPassing(ended results) func(*diagnose.Test, sdk.Result) {
	return func(test *diagnose.Test, result sdk.Result) {
		ended[test] = result
		o.checked++
		if testrun.IsFailure(result.Outcome) {
			o.broke++
			o.broken = append(o.broken, test)
		}
	}
}

// testsThatRun picks the tests that an edit of some lines may affect. Any may, if no failing test is seen to run one.
func (t *tester) testsThatRun(lines []*line, tests []*diagnose.Test) []*diagnose.Test {
	for _, l := range lines {
		if !slices.ContainsFunc(t.failing, l.isRunBy) {
			return tests
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test *diagnose.Test) bool {
		return !slices.ContainsFunc(lines, func(l *line) bool { return l.isRunBy(test) })
	})
}

// within gives the first test, and those after it that fit in a time and a count.
func within(tests []*diagnose.Test, seconds float64, most int) (fitting []*diagnose.Test) {
	for i, test := range tests {
		if i == 0 || test.Seconds <= seconds && len(fitting) < most {
			fitting = append(fitting, test)
			seconds -= test.Seconds
		}
	}
	return fitting
}

// measurePace times a failing test on the copy as it was. It follows the first canary, so it includes a build.
func (t *tester) measurePace(ctx context.Context) error {
	if t.pace > 0 {
		return nil
	}
	quickest := t.failing[:1]
	if t.batches(quickest[0].Suite) {
		const launch = 50 * time.Millisecond
		t.pace = launch + time.Duration(min(quickest[0].Seconds, t.editedTimeout(quickest))*float64(time.Second))
		return nil
	}
	if err := t.runner.Edit(nil); err != nil {
		return err
	}
	started := t.Now()
	err := t.runTests(ctx, quickest, sdk.Plan{}, func(*diagnose.Test, sdk.Result) {})
	t.pace = max(t.Now().Sub(started), time.Millisecond)
	return err
}
