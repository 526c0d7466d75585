package ctest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// graceSeconds is how long after its limit a test has to write its counters, before ctest kills it.
const graceSeconds = 1

// Run implements [sdk.Runner].
func (r *Runner) Run(machine sdk.Machine, plan sdk.Plan) (summary sdk.Summary, err error) {
	defer func() { summary.Notes, r.notes = r.notes, nil }()
	if err := r.forget(machine, plan.Changed); err != nil {
		return summary, err
	}
	if err := r.build(machine, plan.Tests); err != nil || r.broken != "" {
		return sdk.Summary{Broken: r.broken}, err
	}
	names, err := r.planned(machine, plan)
	if err != nil {
		return summary, err
	}
	spent := 0.0
	for _, name := range names {
		if plan.TotalSeconds > 0 && spent >= plan.TotalSeconds {
			break
		}
		result, found, err := r.runOne(runs.Timed{Machine: machine, Seconds: &spent}, name, plan)
		if err != nil {
			return summary, err
		}
		if found {
			machine.Report(result)
			if plan.StopAtFailure && runs.IsFailure(result.Outcome) {
				break
			}
		}
	}
	return summary, nil
}

func (r *Runner) planned(machine sdk.Machine, plan sdk.Plan) ([]string, error) {
	if len(r.tests) == 0 {
		r.notes = append(
			r.notes,
			"the build has no tests: if an option turns them on, configure a build with it, and name that with "+
				"ctest --test-dir",
		)
	}
	if len(plan.Tests) > 0 {
		return plan.Tests, nil
	}
	if plan.Everything || len(r.asked.selection) == 0 && r.subfolder == "" {
		return namesOf(r.tests), nil
	}
	selected, err := r.show(machine, r.subfolder, r.asked.selection)
	return namesOf(selected), err
}

func (r *Runner) runOne(machine sdk.Machine, name string, plan sdk.Plan) (result sdk.Result, found bool, err error) {
	limit, allowed := plan.TestSeconds, plan.TestSeconds+graceSeconds+30
	if i := slices.IndexFunc(r.tests, func(t test) bool { return t.Name == name }); i >= 0 {
		if own, _ := strconv.ParseFloat(r.tests[i].property("TIMEOUT"), 64); own > 0 {
			limit = min(limit, max(own-0.2, own*0.9))
			allowed = plan.TestSeconds + graceSeconds + 2
		}
		if r.tests[i].property("FIXTURES_REQUIRED") != "" {
			allowed = 600
		}
	}
	env := []string{fmt.Sprintf("BUGMAP_TEST_MILLISECONDS=%.0f", limit*1000)}
	if !plan.Coverage {
		env = append(env, r.discardCounters()...)
	} else if err := r.clearCounters(machine); err != nil {
		return result, false, err
	}
	args := r.ctestCommand(
		"-V",
		"-R",
		"^"+regexp.QuoteMeta(name)+"$",
		"--timeout",
		fmt.Sprint(plan.TestSeconds+graceSeconds),
	)
	ending, err := machine.Run(sdk.Command{Args: args, Folder: r.scratch("build"), Env: env, Seconds: allowed})
	if err != nil {
		return result, false, err
	}
	result, stack, found := readResult(name, ending)
	if !found {
		return result, false, nil
	}
	if result.Outcome == sdk.Passed || result.Outcome == sdk.Skipped {
		stack = nil
	} else {
		if plan.Coverage || !plan.StopAtFailure {
			result.Frames = r.symbolise(machine, stack)
		}
		if len(result.Frames) == 0 {
			result.Frames = r.Frames(result.Output)
		}
	}
	if plan.Coverage {
		result.Lines, err = r.readCounters(machine)
		// gcov infers most counts from flow that must balance, which it does not where a signal struck.
		for _, frame := range result.Frames {
			if len(stack) > 0 && paths.Within(frame.File, r.setup.Root) {
				result.Lines[frame.File] = append(result.Lines[frame.File], frame.Line)
			}
		}
	}
	return result, true, err
}
