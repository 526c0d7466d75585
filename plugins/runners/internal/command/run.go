package command

import (
	"fmt"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// firstRunSeconds is what a command gets for building and starting, until a run has shown what it needs.
const firstRunSeconds = 600

// job is one plan in progress.
type job struct {
	*Runner
	plan    sdk.Plan
	take    func(sdk.Result)
	summary sdk.Summary
	// spent is the seconds that its commands have taken.
	spent  float64
	failed bool
}

// Run implements [sdk.Runner].
func (r *Runner) Run(machine sdk.Machine, plan sdk.Plan) (sdk.Summary, error) {
	r.machine = machine
	r.edited = r.edited || len(plan.Changed) > 0
	j := &job{Runner: r, plan: plan, take: machine.Report}
	err := j.run()
	return j.summary, err
}

func (j *job) run() error {
	if j.plan.Everything {
		j.note("Only the tests that the command selects are known.")
	}
	ids := j.plan.Tests
	if len(ids) == 0 && (!j.plan.Coverage || j.lcov == "" || j.selecting == nil) {
		return j.runWhole(nil)
	}
	// Choosing tests takes their names, and those come from a run.
	if len(j.order) == 0 && j.selecting != nil {
		survey := &job{Runner: j.Runner, plan: sdk.Plan{TestSeconds: j.plan.TestSeconds}, take: func(sdk.Result) {}}
		if err := survey.runWhole(nil); err != nil || survey.summary.Broken != "" {
			j.summary = survey.summary
			return err
		}
	}
	if len(ids) == 0 {
		ids = j.order
	}
	return j.runChosen(ids)
}

func (j *job) runChosen(ids []string) error {
	var chosen []testCase
	var rest []string
	for _, id := range ids {
		if test, known := j.known[id]; known && j.selecting != nil && !j.unselectable[id] && id != j.wholeID() {
			chosen = append(chosen, test)
		} else {
			rest = append(rest, id)
		}
	}
	size := max(j.batch, 1)
	if j.plan.Coverage && j.lcov != "" {
		size = 1
	}
	for tests := range slices.Chunk(chosen, size) {
		missed, err := j.runSelection(tests)
		if err != nil {
			return err
		}
		rest = append(rest, missed...)
	}
	if len(rest) == 0 || j.isOver() {
		return nil
	}
	return j.runWhole(rest)
}

// runSelection gives back the IDs of the tests that the tool did not select.
func (j *job) runSelection(tests []testCase) (missed []string, err error) {
	if j.isOver() {
		return nil, nil
	}
	a, err := j.launchFor(j.selecting(tests), len(tests), j.selectionIsCold && !j.edited)
	j.selectionIsCold = false
	if err != nil {
		return nil, err
	}
	j.selectionReports = j.selectionReports || len(a.cases) > 0
	if j.plan.Coverage && len(a.lines) == 0 {
		j.noteNoCoverage()
	}
	for _, test := range tests {
		i := slices.IndexFunc(a.cases, func(c testCase) bool { return c.ID == test.ID })
		switch {
		case i >= 0 && (a.cases[i].Outcome != sdk.Skipped || test.Outcome == sdk.Skipped):
			a.cases[i].Lines = a.lines
			j.report(a.cases[i].Result)
		case len(tests) > 1 && a.wasCutShort():
			more, err := j.runSelection([]testCase{test})
			if err != nil {
				return nil, err
			}
			missed = append(missed, more...)
		case a.wasCutShort() || !j.selectionReports && j.setup.Suite.Options["each"] != "":
			j.report(a.resultByExit(test.Test))
		case a.Code != 0 && j.edited:
			j.summary.Broken = a.output() + fmt.Sprint("\nthe command ended with status ", a.Code)
		default:
			j.note(
				"Some tests, such as " + j.firstUnselectable(
					test.ID,
				) + ", cannot be selected alone: the whole command runs for them, with no coverage.",
			)
			missed = append(missed, test.ID)
		}
	}
	return missed, nil
}

// firstUnselectable records a test that cannot be selected, and names the earliest such.
func (j *job) firstUnselectable(id string) string {
	j.unselectable[id] = true
	return j.order[slices.IndexFunc(j.order, func(id string) bool { return j.unselectable[id] })]
}

// launchFor allows a command its tests' time, and twice what any run has needed, which stands for the build.
func (j *job) launchFor(args []string, tests int, cold bool) (attempt, error) {
	overhead := 5 + 2*j.usualSeconds
	if cold {
		overhead = firstRunSeconds
	}
	a, err := j.launch(args, j.plan.TestSeconds*float64(min(tests, 10))+overhead)
	if j.usualSeconds = max(j.usualSeconds, 0.01); !a.TimedOut && !j.edited {
		j.usualSeconds = max(j.usualSeconds, a.Seconds)
	}
	return a, err
}

func (j *job) isOver() bool {
	return j.summary.Broken != "" || j.plan.StopAtFailure && j.failed ||
		j.plan.TotalSeconds > 0 && j.spent >= j.plan.TotalSeconds
}

func (j *job) report(result sdk.Result) {
	j.failed = j.failed || runs.IsFailure(result.Outcome)
	for i, frame := range result.Frames {
		result.Frames[i].File = j.place(frame.File)
	}
	j.take(result)
}

func (j *job) note(text string) {
	if !slices.Contains(j.summary.Notes, text) {
		j.summary.Notes = append(j.summary.Notes, text)
	}
}

func (j *job) noteNoCoverage() {
	if j.lcov == "" || j.selecting == nil {
		j.note(
			"There is no coverage for single tests. For that, name the LCOV that the command writes, with --lcov, " +
				"and a command that runs one test, with --each.",
		)
	} else {
		j.note("Some tests have no coverage: no LCOV was written for them to " + j.lcov + ".")
	}
}

// wholeID names the test that is the whole command.
func (r *Runner) wholeID() string { return strings.Join(r.setup.Suite.Command, " ") }
