package testrun

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"

	"bugmap/plugins/sdk"
)

// OwnRun is how the suite's own command ended, with none of the runner's helpers.
type OwnRun struct {
	// Ended is false if it could not start, ran out of time or passed a cap, so that it says nothing of the tests.
	Ended bool
	Code  int
	// Output has what it printed, or why it did not end.
	Output string
}

// OwnCommandLine shows the command of a suite that has [sdk.Needs.Own].
func (s SuiteInfo) OwnCommandLine() string { return strings.Join(s.Own.Shown, " ") }

// RunOwnCommand runs [sdk.Needs.Own] on the copy. A test script may format sources, so the files that are named are
// put back afterwards.
func (h *Harness) RunOwnCommand(ctx context.Context, suite string, seconds float64, restore []string) (OwnRun, error) {
	if err := h.reset(); err != nil {
		return OwnRun{}, err
	}
	d := h.Driver(suite)
	const notFound = 127 // a shell's status
	contents := map[string][]byte{}
	for _, file := range restore {
		content, err := h.box.Read(file)
		if err == nil {
			contents[file] = content
		}
	}
	command := d.own.Command
	command.Seconds = seconds
	d.machine.ctx = ctx
	ending, err := d.machine.Run(command)
	if errors.Is(err, exec.ErrNotFound) {
		return OwnRun{Output: err.Error()}, nil
	}
	if err != nil {
		return OwnRun{}, err
	}
	run := OwnRun{Ended: ending.Code != notFound, Code: ending.Code, Output: outputOf(ending)}
	if ending.TimedOut {
		run = OwnRun{Output: "it did not end in time"}
	} else if ending.Capped != "" {
		run = OwnRun{Output: "it passed the cap on " + ending.Capped}
	}
	return run, h.restore(contents)
}

func outputOf(ending sdk.Ending) string {
	return shorten(strings.TrimSpace(string(ending.Stdout) + "\n" + string(ending.Stderr)))
}

func (h *Harness) restore(contents map[string][]byte) error {
	for file, content := range contents {
		now, err := h.box.Read(file)
		if err == nil && bytes.Equal(now, content) {
			continue
		}
		if err := h.write(file, content); err != nil {
			return err
		}
	}
	return nil
}
