package diagnose

import (
	"bytes"
	"context"
	"slices"

	"bugmap/plugins/sdk"
)

type canaryVerdict int

const (
	untested canaryVerdict = iota
	runsEdits
	ignoresEdits
)

// runsEdits proves that tests see the edits to a file, and not a cache or another copy: blanked out, at the same
// length, it must break the build or change how they end.
func (c *Case) runsEdits(ctx context.Context, s *suspect) (bool, error) {
	f := s.file
	if f.canary != untested {
		return f.canary == runsEdits, nil
	}
	if err := c.rig.Edit(map[string][]byte{f.Path: bytes.Repeat([]byte("\n"), len(f.content))}); err != nil {
		return false, err
	}
	probe := &Attempt{lines: []*suspect{s}}
	witnesses, unmoved := slices.Concat(within(probe.testsThatRun(c.failing), 0, 1), within(probe.testsThatRun(c.passing), 0, 1)), 0
	// The words of a failure may vary from run to run, but a blank file is in no stack trace.
	failsIn := func(result sdk.Result) bool {
		return slices.ContainsFunc(result.Frames, func(frame sdk.Frame) bool { return frame.File == f.Path })
	}
	err := c.runEdited(ctx, witnesses, sdk.Plan{}, func(t *test, result sdk.Result) {
		if t.endsAsBefore(result) && failsIn(result) == failsIn(t.Result) {
			unmoved++
		}
	})
	if f.canary = runsEdits; unmoved == len(witnesses) {
		f.canary = ignoresEdits
		c.Note("No edits were tried in %s: the tests end the same with it blanked out, so they do not run that copy of it.", f.Path)
	}
	return f.canary == runsEdits, err
}
