package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"bugmap/plugins/sdk"
)

var outcomes = []sdk.Outcome{sdk.Passed, sdk.Failed, sdk.Skipped, sdk.TimedOut, sdk.Crashed}

var events = []sdk.Event{sdk.AtLine, sdk.Returned, sdk.Thrown, sdk.Yielded}

// Call decodes and checks what a runner wrote in one turn.
func Call(output []byte) (*sdk.Call, error) {
	var call sdk.Call
	if err := json.Unmarshal(output, &call); err != nil {
		return nil, fmt.Errorf("a turn must be one line of JSON: %w", err)
	}
	switch {
	case (call.Verb == sdk.VerbRun || call.Verb == sdk.VerbStart) && len(call.Command.Args) == 0:
		return nil, errors.New("a command has no program")
	case call.Verb == sdk.VerbReport && call.Result.ID == "":
		return nil, errors.New("a result names no test")
	case call.Verb == sdk.VerbReport && !slices.Contains(outcomes, call.Result.Outcome):
		return nil, fmt.Errorf("%q is not an outcome", call.Result.Outcome)
	}
	for _, suite := range call.Done.Suites {
		if !fs.ValidPath(suite.Folder) {
			return nil, fmt.Errorf("the folder of a suite, %q, is not a clean path inside the project", suite.Folder)
		}
	}
	for _, step := range call.Done.Recording.Steps {
		if !slices.Contains(events, step.Event) || step.Depth < 0 || step.Depth > len(call.Done.Recording.Steps) {
			return nil, fmt.Errorf("a step cannot be a %q at depth %d", step.Event, step.Depth)
		}
	}
	return &call, nil
}
