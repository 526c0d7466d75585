// Package runs has what the runners share while they run a plan. It imports only the SDK.
package runs

import "bugmap/plugins/sdk"

// IsFailure reports whether a test neither passed nor was skipped.
func IsFailure(outcome sdk.Outcome) bool { return outcome != sdk.Passed && outcome != sdk.Skipped }

// Timed adds up how long commands take, as a plugin has no clock.
type Timed struct {
	sdk.Machine
	Seconds *float64
}

// Run implements [sdk.Machine].
func (t Timed) Run(command sdk.Command) (sdk.Ending, error) {
	ending, err := t.Machine.Run(command)
	*t.Seconds += ending.Seconds
	return ending, err
}

// Notes are told with the next summary, and each only once in a suite.
type Notes struct {
	untold []string
	known  map[string]bool
}

// Add leaves out those that were added before.
func (n *Notes) Add(texts ...string) {
	if n.known == nil {
		n.known = map[string]bool{}
	}
	for _, text := range texts {
		if !n.known[text] {
			n.known[text], n.untold = true, append(n.untold, text)
		}
	}
}

// Take gives those that have not been told.
func (n *Notes) Take() (texts []string) {
	texts = n.untold
	n.untold = nil
	return texts
}
