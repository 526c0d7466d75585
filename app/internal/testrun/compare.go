package testrun

import (
	"context"
	"slices"

	"bugmap/plugins/sdk"
)

// CanCompare reports whether the suite's runner can compare versions of a function.
func (s Suite) CanCompare() bool { return slices.Contains(s.runner.Manifest().Ops, sdk.OpCompare) }

// Compare calls versions of a function of the copy as it is now.
func (d *Driver) Compare(ctx context.Context, comparison sdk.Comparison) ([]sdk.Input, error) {
	comparison.Changed = d.takeChanges()
	done, err := d.do(ctx, sdk.Job{Op: sdk.OpCompare, Comparison: comparison})
	return done.Inputs, err
}
