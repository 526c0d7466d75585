package cargo

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

const (
	// Up to fewTests of a program run one by one, which gives each its own time.
	fewTests = 8
	// batchSize keeps a command's line short enough for any system.
	batchSize = 200
)

// job is one plan in progress.
type job struct {
	*Runner
	plan    sdk.Plan
	seconds float64
	failed  bool
}

// Run implements [sdk.Runner].
func (r *Runner) Run(machine sdk.Machine, plan sdk.Plan) (sdk.Summary, error) {
	r.machine = machine
	if len(plan.Changed) > 0 {
		r.forget()
	}
	j := &job{Runner: r, plan: plan}
	j.plan.Coverage = plan.Coverage && r.llvm != nil
	tests, err := j.planned()
	if err == nil && r.broken == "" {
		r.machine = runs.Timed{Machine: machine, Seconds: &j.seconds}
		err = j.runAll(tests)
	}
	return sdk.Summary{Broken: r.broken, Notes: r.notes.Take()}, err
}

func (j *job) planned() ([]test, error) {
	switch {
	case len(j.plan.Tests) > 0:
		return j.named(j.plan.Tests)
	case j.plan.Everything:
		return j.everything()
	}
	return j.selected()
}

func (j *job) isOver() bool {
	return j.plan.StopAtFailure && j.failed || j.plan.TotalSeconds > 0 && j.seconds >= j.plan.TotalSeconds
}

func (j *job) runAll(tests []test) error {
	for len(tests) > 0 && !j.isOver() {
		count := 1
		for count < min(len(tests), batchSize) && tests[count].target == tests[0].target {
			count++
		}
		if err := j.runGroup(tests[:count]); err != nil {
			return err
		}
		tests = tests[count:]
	}
	return nil
}

// runGroup takes tests of one program. Those that a shared run gives no result, after a hang or a crash, run alone.
func (j *job) runGroup(tests []test) (err error) {
	isDocs := tests[0].target == nil
	if !j.plan.Coverage && (len(tests) > fewTests || isDocs && len(tests) > 1) {
		tests, err = j.runTogether(tests)
	}
	for _, t := range tests {
		if err != nil || j.isOver() {
			break
		}
		err = j.runAlone(t)
	}
	return err
}

func (j *job) commandFor(tests []test) sdk.Command {
	var command sdk.Command
	switch t := tests[0].target; {
	case t == nil:
		command = j.docCommand(tests, j.plan.Coverage)
	case !t.hasHarness:
		command = t.with()
	default:
		command = t.with(j.asked.harness, []string{"--exact"})
		for _, one := range tests {
			command.Args = append(command.Args, one.name)
		}
	}
	command.Seconds += j.plan.TestSeconds
	if j.plan.StopAtFailure { // finding the lines of a stack takes longer than most tests
		command.Env = append(command.Env, "RUST_BACKTRACE=0")
	}
	return command
}

// runTogether gives the tests that got no result. It ends the run when no test has ended in the time that one may take.
func (j *job) runTogether(tests []test) (left []test, err error) {
	command := j.commandFor(tests)
	process, err := j.machine.Start(command)
	if err != nil {
		return nil, err
	}
	var stdout strings.Builder
	for state := sdk.Received; state == sdk.Received; {
		var line []byte
		line, state, err = j.machine.Receive(process, command.Seconds)
		if err != nil {
			return nil, err
		}
		stdout.Write(append(line, '\n'))
	}
	ending, err := j.machine.Stop(process)
	j.seconds += ending.Seconds
	results := parseResults(stdout.String())
	for _, t := range tests {
		result, hasEnded := results[t.name]
		if !hasEnded {
			left = append(left, t)
			continue
		}
		result.Seconds = ending.Seconds / float64(len(tests))
		j.report(t, result)
	}
	return left, err
}

func (j *job) runAlone(t test) error {
	command := j.commandFor([]test{t})
	if j.plan.Coverage {
		if err := j.machine.Remove(j.scratch(countersFolder)); err != nil {
			return err
		}
		command.Env = append(command.Env, j.countersVariable())
	}
	ending, err := j.machine.Run(command)
	if err != nil {
		return err
	}
	result, hasEnded := parseResults(string(ending.Stdout))[t.name]
	if !hasEnded && ending.Code == 0 && t.name != "" && strings.Contains(string(ending.Stdout), "test result: ") {
		return nil // it is no longer there
	}
	if !hasEnded {
		result = resultByExit(ending, t.name == "")
	}
	result.Seconds = ending.Seconds
	if j.plan.Coverage && result.Outcome != sdk.Skipped {
		result.Lines, err = j.readCounters(t.target)
	}
	j.report(t, result)
	return err
}

// resultByExit is for a program that is one test, or that ended before its test did.
func resultByExit(ending sdk.Ending, isWhole bool) sdk.Result {
	result := sdk.Result{
		Outcome: sdk.Crashed,
		Output:  strings.TrimSpace(string(ending.Stdout) + "\n" + string(ending.Stderr)),
	}
	switch {
	case ending.TimedOut:
		result.Outcome = sdk.TimedOut
		result.Message = "it did not end in time"
	case ending.Capped != "":
		result.Message = "it passed the cap on " + ending.Capped
	case isWhole && ending.Code == 0:
		result.Outcome = sdk.Passed
	case isWhole && ending.Code < 128:
		result.Outcome = sdk.Failed
		result.Message = messageOf(string(ending.Stderr))
	case len(ending.Stderr) > 0:
		result.Message = messageOf(string(ending.Stderr))
	default:
		result.Message = fmt.Sprint("its process ended with status ", ending.Code)
	}
	return result
}

func (j *job) report(t test, result sdk.Result) {
	result.Test = t.Test
	if runs.IsFailure(result.Outcome) {
		j.failed = true
		result.Frames = j.framesOf(t, result.Output)
	}
	j.machine.Report(result)
}

// framesOf names files from the project's root. A panic names them from the workspace, and a backtrace from the package.
func (j *job) framesOf(t test, output string) []sdk.Frame {
	folderOf := func(absolute string) string { return j.fromRoot(absolute + "/") }
	output = paths.Slashed(output)
	if t.target != nil {
		output = strings.ReplaceAll(output, " at ./", " at "+folderOf(t.target.command.Folder))
	}
	output = strings.ReplaceAll(output, " panicked at ", " panicked at "+folderOf(j.workspace))
	output = strings.ReplaceAll(output, j.setup.Root+"/", "")
	return slices.DeleteFunc(rustFrames(output), func(f sdk.Frame) bool {
		// An example's own lines are numbered as rustdoc rewrote it.
		isOfExample := t.target == nil && (f.Function == "" || strings.Contains(f.Function, "doctest"))
		return path.IsAbs(f.File) || isOfExample
	})
}
