package testrun

import (
	"context"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"bugmap/plugins/sdk"
)

// SuiteInfo describes a suite that is ready to run, as plain data.
type SuiteInfo struct {
	// Name tells it from the others of its rig.
	Name      string
	TestFiles []string
	// Shortcut is how its runner can screen edits, or empty.
	Shortcut sdk.Shortcut
	// Own is the suite's own command, or nil if the runner already runs just that.
	Own *sdk.OwnCommand
}

// IsTestFile reports whether the suite calls a whole file test code.
func (s SuiteInfo) IsTestFile(path string) bool { return matchesAny(s.TestFiles, path) }

func matchesAny(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
}

// Suites describes those that are ready.
func (r *Rig) Suites() (suites []SuiteInfo) {
	for _, d := range r.Drivers {
		suites = append(suites, SuiteInfo{Name: d.Name(), TestFiles: d.TestFiles, Shortcut: d.Shortcut, Own: d.own})
	}
	return suites
}

// Driver gives the driver of one of [Rig.Suites].
func (r *Rig) Driver(suite string) *Driver {
	return r.Drivers[slices.IndexFunc(r.Drivers, func(d *Driver) bool { return d.Name() == suite })]
}

// List is [Driver.List] for a suite.
func (r *Rig) List(ctx context.Context, suite string) ([]sdk.Test, error) {
	return r.Driver(suite).List(ctx)
}

// Run is [Driver.Run] for a suite.
func (r *Rig) Run(ctx context.Context, suite string, plan sdk.Plan, watch func(sdk.Result)) (Run, error) {
	return r.Driver(suite).Run(ctx, plan, watch)
}
