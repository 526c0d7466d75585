// Package node runs node:test, Jest, Vitest and Mocha. It reads commands and traces, and leaves the running to the supervisor
// in helpers/node-test, a Node process that lasts as long as the suite.
package node

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"bugmap/plugins/sdk"
)

// Runner serves one suite.
type Runner struct {
	node, scripts string
	// supervisor is its process, if running is set.
	supervisor int
	running    bool
	// notes go out with the next summary.
	notes []string
}

// request and reply are the supervisor's lines, as protocol.d.ts has them.
type request struct {
	sdk.Plan
	List     bool              `json:"list,omitempty"`
	Reported []string          `json:"reported,omitempty"`
	Crashed  map[string]string `json:"crashed,omitempty"`
	Focus    *sdk.Focus        `json:"focus,omitempty"`
	// record is set with Focus.
	record func(traced)
}

type reply struct {
	// Running names the test or file that counts as crashed if the supervisor dies.
	Running string `json:"running"`
	Result  *struct {
		sdk.Result
		Trace string `json:"trace"`
	} `json:"result"`
	Traced  *traced      `json:"traced"`
	Summary *sdk.Summary `json:"summary"`
}

// silenceSeconds is longer than the supervisor lets anything but a test take.
const silenceSeconds = 900

// List implements [sdk.Runner].
func (r *Runner) List(machine sdk.Machine) (tests []sdk.Test, err error) {
	summary, err := r.ask(machine, request{List: true}, func(result sdk.Result) { tests = append(tests, result.Test) })
	r.notes = append(r.notes, summary.Notes...)
	if err == nil && summary.Broken != "" {
		err = errors.New(summary.Broken)
	}
	return tests, err
}

// Run implements [sdk.Runner].
func (r *Runner) Run(machine sdk.Machine, plan sdk.Plan) (sdk.Summary, error) {
	summary, err := r.ask(machine, request{Plan: plan}, machine.Report)
	summary.Notes = append(r.notes, summary.Notes...)
	r.notes = nil
	return summary, err
}

// ask has a request answered. A test that passes the memory cap takes the supervisor with it, and a new one goes on.
func (r *Runner) ask(machine sdk.Machine, asked request, report func(sdk.Result)) (sdk.Summary, error) {
	asked.Crashed = map[string]string{}
	for {
		summary, running, err := r.exchange(machine, asked, func(result sdk.Result) {
			asked.Reported = append(asked.Reported, result.ID)
			report(result)
		})
		if summary != nil {
			return *summary, nil
		}
		if !r.running {
			return sdk.Summary{}, err
		}
		r.running = false
		ending, stopErr := machine.Stop(r.supervisor)
		if err = errors.Join(err, stopErr); err != nil {
			return sdk.Summary{}, err
		}
		why := fmt.Sprintf("the process ended with code %d", ending.Code)
		if ending.Capped != "" {
			why = "passed the cap on " + ending.Capped
		}
		if running == "" || asked.Crashed[running] != "" {
			return sdk.Summary{Broken: why + "\n" + string(ending.Stderr)}, nil
		}
		asked.Crashed[running] = why
	}
}

// exchange gives no summary if the supervisor died, and then what was running.
func (r *Runner) exchange(
	machine sdk.Machine,
	asked request,
	report func(sdk.Result),
) (summary *sdk.Summary, running string, err error) {
	if !r.running {
		if r.supervisor, err = machine.Start(r.supervisorCommand()); err != nil {
			return nil, "", err
		}
		r.running = true
	}
	line, _ := json.Marshal(asked)
	// If it has died, Receive says so.
	_ = machine.Send(r.supervisor, append(line, '\n'))
	for {
		line, state, err := machine.Receive(r.supervisor, asked.TestSeconds+silenceSeconds)
		if err != nil || state != sdk.Received {
			return nil, running, err
		}
		var said reply
		if err := json.Unmarshal(line, &said); err != nil {
			return nil, "", fmt.Errorf("reading %.200q from the tests' supervisor: %w", line, err)
		}
		if said.Summary != nil {
			return said.Summary, "", nil
		}
		running = cmp.Or(said.Running, running)
		if said.Traced != nil && asked.record != nil {
			asked.record(*said.Traced)
		}
		if said.Result != nil {
			result := said.Result.Result
			result.Frames = ownFrames(said.Result.Trace)
			result.Output = strings.TrimSpace(said.Result.Trace + "\n" + result.Output)
			report(result)
		}
	}
}

// supervisorCommand has no NODE_OPTIONS, which may preload the project's code: the settings give them to the workers.
func (r *Runner) supervisorCommand() sdk.Command {
	return sdk.Command{Args: []string{r.node, path.Join(r.scripts, "supervisor.cjs")}, Env: []string{"NODE_OPTIONS="}}
}
