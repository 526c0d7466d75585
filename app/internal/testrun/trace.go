package testrun

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// CanTrace reports whether the suite's runner has a tracer.
func (s Suite) CanTrace() bool { return slices.Contains(s.runner.Manifest().Ops, sdk.OpTrace) }

// Trace steps through a function of the copy as it is now.
func (d *Driver) Trace(ctx context.Context, focus sdk.Focus) (sdk.Recording, error) {
	if !d.CanTrace() {
		return sdk.Recording{}, fmt.Errorf("the runner of %s has no tracer", d.Name())
	}
	if err := d.harness.reset(); err != nil {
		return sdk.Recording{}, err
	}
	focus.Changed = d.takeChanges()
	done, err := d.do(ctx, sdk.Job{Op: sdk.OpTrace, Focus: focus})
	if failure, ok := errors.AsType[*plugins.Failure](err); ok && failure.Reason == plugins.Refused {
		err = errors.New(failure.Detail) // a sentence for the user
	} else if err == nil && done.Recording.Broken != "" {
		err = errors.New("it did not build or load for tracing:\n" + shorten(done.Recording.Broken))
	}
	return done.Recording, err
}
