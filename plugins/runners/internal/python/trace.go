package python

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"strconv"

	"bugmap/plugins/sdk"
)

const (
	// slowdown allows for the hook that every call passes through, in any function.
	slowdown = 3
	// steppingSeconds is more than the stepping between two events that tell of it.
	steppingSeconds = 1
)

// record is a line of the steps that bugmap_runner/recording.py writes.
type record struct {
	Step *sdk.Step `json:"step"`
	Note string    `json:"note"`
	Cut  bool      `json:"cut"`
}

// Trace implements [sdk.Tracer].
func (r *Runner) Trace(machine sdk.Machine, focus sdk.Focus) (sdk.Recording, error) {
	r.takeChanges(machine, focus.Changed)
	stepsFile, callsFile := path.Join(r.server.settings.Scratch, "steps"), path.Join(r.server.settings.Scratch, "calls")
	// A process that ends early must not leave the last trace to be read.
	for _, file := range []string{stepsFile, callsFile} {
		if err := machine.Write(file, nil); err != nil {
			return sdk.Recording{}, err
		}
	}
	plan := sdk.Plan{Tests: []string{focus.Test}, Changed: focus.Changed}
	if focus.TestSeconds > 0 {
		plan.TestSeconds = slowdown*focus.TestSeconds + steppingSeconds
	}
	var result sdk.Result
	j := r.newJob(machine, plan, func(reported sdk.Result) { result = reported })
	j.focus = &focus
	if err := j.do(); err != nil {
		return sdk.Recording{}, err
	}
	recording, err := readRecording(machine, stepsFile, callsFile)
	switch {
	case j.summary.Broken != "" && recording.Calls == 0:
		recording.Broken = j.summary.Broken
	case j.summary.Broken != "":
		recording.Notes = append(
			recording.Notes,
			"The tests did not load, so only the calls made while importing them were seen.",
		)
	case result.Outcome == sdk.TimedOut:
		recording.Notes = append(
			recording.Notes,
			fmt.Sprintf("The traced test was stopped after %.0f s.", result.Seconds),
		)
	case result.Outcome == sdk.Crashed:
		recording.Notes = append(recording.Notes, "The traced test did not finish: "+result.Message+".")
	}
	return recording, err
}

func readRecording(machine sdk.Machine, stepsFile, callsFile string) (recording sdk.Recording, err error) {
	calls, err := machine.Read(callsFile)
	if err != nil || len(calls) == 0 {
		return recording, err
	}
	if recording.Calls, err = strconv.Atoi(string(calls)); err != nil {
		return recording, err
	}
	steps, err := machine.Read(stepsFile)
	for line := range bytes.Lines(steps) {
		var next record
		// A process that is killed may leave half a line.
		if json.Unmarshal(line, &next) != nil {
			break
		}
		if next.Step != nil {
			recording.Steps = append(recording.Steps, *next.Step)
		}
		if next.Note != "" {
			recording.Notes = append(recording.Notes, next.Note)
		}
		recording.Cut = recording.Cut || next.Cut
	}
	return recording, err
}
