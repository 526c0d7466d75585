package node

import (
	"fmt"

	"bugmap/plugins/sdk"
)

// traced is what the tracer has seen since it last spoke.
type traced struct {
	Calls int       `json:"calls"`
	Step  *sdk.Step `json:"step"`
	Cut   bool      `json:"cut"`
}

// Trace implements [sdk.Tracer].
func (r *Runner) Trace(machine sdk.Machine, focus sdk.Focus) (recording sdk.Recording, err error) {
	plan := sdk.Plan{
		Tests:         []string{focus.Test},
		StopAtFailure: true,
		TestSeconds:   focus.TestSeconds,
		Changed:       focus.Changed,
	}
	asked := request{Plan: plan, Focus: &focus, record: func(seen traced) {
		recording.Calls = max(recording.Calls, seen.Calls)
		recording.Cut = recording.Cut || seen.Cut
		if seen.Step != nil {
			recording.Steps = append(recording.Steps, *seen.Step)
		}
	}}
	summary, err := r.ask(machine, asked, func(result sdk.Result) {
		if result.Outcome == sdk.TimedOut || result.Outcome == sdk.Crashed {
			recording.Notes = append(
				recording.Notes,
				fmt.Sprintf("The test %s while it was traced: %s.", result.Outcome, result.Message),
			)
		}
	})
	recording.Broken = summary.Broken
	recording.Notes = append(recording.Notes, summary.Notes...)
	return recording, err
}
