package jvm

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/runs"
	"bugmap/plugins/sdk"
)

// slackSeconds is for starting and loading classes. The JVM times its tests itself, unless it is stuck.
const slackSeconds = 60

// progress is one run of a plan, across modules and restarts.
type progress struct {
	sdk.Plan
	seconds float64
	over    bool
}

// Run implements [sdk.Runner].
func (r *runner) Run(machine sdk.Machine, plan sdk.Plan) (summary sdk.Summary, err error) {
	defer func() { summary.Notes = r.notes.Take() }()
	if err := r.update(machine, plan.Changed); err != nil || r.broken != "" {
		return sdk.Summary{Broken: r.broken}, err
	}
	p := &progress{Plan: plan}
	for _, m := range r.modules {
		ids, err := r.planned(machine, m, plan)
		for err == nil && len(ids) > 0 && !p.over {
			ids, err = r.runSome(machine, m, ids, p)
		}
		if err != nil || p.over {
			return summary, err
		}
	}
	return summary, nil
}

func (r *runner) planned(machine sdk.Machine, m *module, plan sdk.Plan) (ids []string, err error) {
	switch {
	case len(plan.Tests) > 0:
		for _, id := range plan.Tests {
			if own, found := strings.CutPrefix(id, m.prefix); found {
				ids = append(ids, own)
			}
		}
	case plan.Everything:
		return r.everything(machine, m)
	case m.asked != nil:
		return r.discover(machine, m, m.asked)
	}
	return ids, nil
}

// runSome makes one request, and gives the tests that are left if the JVM ends early.
func (r *runner) runSome(machine sdk.Machine, m *module, ids []string, p *progress) ([]string, error) {
	budget := p.TotalSeconds - p.seconds
	if p.over = p.TotalSeconds > 0 && budget <= 0; p.over {
		return nil, nil
	}
	request := []string{
		"run",
		strconv.FormatBool(p.Coverage),
		strconv.FormatBool(p.StopAtFailure),
		fmt.Sprint(p.TestSeconds),
		fmt.Sprint(max(budget, 0)),
	}
	if err := r.ask(machine, m, append(request, ids...)); err != nil {
		return nil, err
	}
	reported, current, before := map[string]bool{}, "", p.seconds
	report := func(result sdk.Result, id string) {
		reported[id], result.Test = true, m.test(id)
		p.over = p.over || p.StopAtFailure && runs.IsFailure(result.Outcome)
		machine.Report(result)
	}
	left := func() []string { return slices.DeleteFunc(ids, func(id string) bool { return reported[id] }) }
	for interrupted := false; ; {
		answer, err := m.server.receive(p.TestSeconds + slackSeconds)
		if err != nil {
			return nil, err
		}
		switch answer.Event {
		case "begin":
			current = answer.ID
			interrupted = false
			p.seconds = before + answer.Seconds
		case "note":
			r.notes.Add(answer.Output)
		case "result":
			if m.server.served > 1 && oncePerJVM.MatchString(answer.Trace) {
				r.notes.Add(
					"each run starts a new JVM, which is slow, because the tests do something that a JVM " +
						"allows only once",
				)
				r.freshJVMs = true
				return left(), nil
			}
			interrupted = answer.Outcome == sdk.Crashed
			if answer.Outcome == sdk.TimedOut {
				p.seconds += answer.Seconds
			}
			report(r.result(answer, p.Coverage), answer.ID)
		case "done":
			return nil, nil
		case "retired", "spent":
			_, err := stop(&m.server)
			if p.over = p.over || answer.Event == "spent"; len(reported) == 0 {
				return nil, err
			}
			return left(), err
		default:
			ending, err := stop(&m.server)
			output := answer.Output + string(ending.Stderr)
			if current == "" || answer.Event == "broken" {
				return nil, errors.Join(err, fmt.Errorf("the JVM for the tests of %s failed: %s", m.artifact, output))
			}
			rest := left()
			if reported[current] && !interrupted && len(rest) > 0 {
				current = rest[0] // it ended between two tests
			}
			if !reported[current] {
				report(lostResult(answer, ending, output), current)
			}
			return slices.DeleteFunc(rest, func(id string) bool { return id == current }), err
		}
	}
}

var (
	oncePerJVM = regexp.MustCompile(
		`already loaded in another classloader|factory already defined|InstanceAlreadyExistsException|OverlappingFileLockException`,
	)
	identityHash = regexp.MustCompile(`@[0-9a-f]{5,8}\b`)
)

func (r *runner) result(answer reply, covered bool) sdk.Result {
	result := sdk.Result{
		Outcome: answer.Outcome, Message: identityHash.ReplaceAllString(answer.Message, "@…"),
		Output: answer.Trace + answer.Output, Seconds: answer.Seconds, Frames: r.Frames(answer.Trace),
	}
	if covered {
		result.Lines = answer.Lines
	}
	return result
}

// lostResult is for a test of which the JVM could say nothing.
func lostResult(answer reply, ending sdk.Ending, output string) sdk.Result {
	switch {
	case answer.Event == string(sdk.Silent):
		return sdk.Result{Outcome: sdk.TimedOut, Message: "it did not end in time", Output: output}
	case ending.Capped != "":
		return sdk.Result{Outcome: sdk.Crashed, Message: "it passed the cap on " + ending.Capped, Output: output}
	}
	return sdk.Result{
		Outcome: sdk.Crashed,
		Message: fmt.Sprint("the JVM ended with status ", ending.Code),
		Output:  output,
	}
}
