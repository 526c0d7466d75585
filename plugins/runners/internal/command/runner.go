// Package command is a runner.
package command

import "bugmap/plugins/sdk"

// Runner finds no suites yet.
type Runner struct{ sdk.Runner }

// Detect implements [sdk.Runner].
func (*Runner) Detect(sdk.Machine, sdk.Project) ([]sdk.Suite, error) { return nil, nil }

// Frames implements [sdk.Runner].
func (*Runner) Frames(string) []sdk.Frame { return nil }
