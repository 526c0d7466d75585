package python

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"

	"bugmap/plugins/sdk"
)

// Compare implements [sdk.Comparer]. It gives nothing where Python cannot fork.
func (r *Runner) Compare(machine sdk.Machine, comparison sdk.Comparison) ([]sdk.Input, error) {
	r.takeChanges(machine, comparison.Changed)
	inputsFile := path.Join(r.server.settings.Scratch, "inputs")
	// A process that ends early must not leave the last comparison to be read.
	if err := machine.Write(inputsFile, nil); err != nil {
		return nil, err
	}
	plan := sdk.Plan{
		Tests: comparison.Tests, Changed: comparison.Changed, StopAtFailure: true,
		TestSeconds: slowdown*comparison.TestSeconds + 2*comparison.Seconds, TotalSeconds: 2 * comparison.Seconds,
	}
	j := r.newJob(machine, plan, func(sdk.Result) {})
	j.comparison = &comparison
	if err := j.do(); err != nil {
		return nil, err
	}
	if j.summary.Broken != "" {
		return nil, errors.New("the tests did not load")
	}
	content, err := machine.Read(inputsFile)
	var inputs []sdk.Input
	for line := range bytes.Lines(content) {
		var input sdk.Input
		// A process that is killed may leave half a line.
		if json.Unmarshal(line, &input) == nil {
			inputs = append(inputs, input)
		}
	}
	return inputs, err
}
