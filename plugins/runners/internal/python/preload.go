package python

import (
	"slices"

	"bugmap/plugins/sdk"
)

// keepQuickest keeps the quickest test that passed, and the quickest that failed.
func keepQuickest(kept []sdk.Result, result sdk.Result) []sdk.Result {
	if result.Outcome != sdk.Passed && result.Outcome != sdk.Failed {
		return kept
	}
	i := slices.IndexFunc(kept, func(other sdk.Result) bool { return other.Outcome == result.Outcome })
	if i < 0 {
		return append(kept, result)
	}
	if result.Seconds < kept[i].Seconds {
		kept[i] = result
	}
	return kept
}

// preload has the server import what the tests did, so that no later run has to. Importing a library ahead of the
// project can change what it does, so the control tests must then end as they did before.
func (r *Runner) preload(machine sdk.Machine, wanted modules, controls []sdk.Result) error {
	if !r.server.running || r.server.once || r.server.settings.Warmth == cold {
		return nil
	}
	fit, err := r.server.preload(machine, wanted)
	if fit && len(wanted.Libraries) > 0 {
		fit, err = r.endAsBefore(machine, controls)
	}
	if !fit && len(wanted.Libraries) > 0 {
		r.server.stop(machine)
		r.notes.Add("the tests' libraries cannot be imported ahead of the project, so each run imports them anew")
		wanted.Libraries = nil
		fit = true
	}
	if fit {
		r.server.preloaded = &wanted
	}
	return err
}

func (r *Runner) endAsBefore(machine sdk.Machine, controls []sdk.Result) (bool, error) {
	var plan sdk.Plan
	outcomes := map[string]sdk.Outcome{}
	for _, control := range controls {
		plan.Tests = append(plan.Tests, control.ID)
		plan.TestSeconds = max(plan.TestSeconds, 10+3*control.Seconds)
	}
	if len(controls) == 0 {
		return false, nil
	}
	err := r.newJob(machine, plan, func(result sdk.Result) { outcomes[result.ID] = result.Outcome }).do()
	return !slices.ContainsFunc(
		controls,
		func(control sdk.Result) bool { return outcomes[control.ID] != control.Outcome },
	), err
}
