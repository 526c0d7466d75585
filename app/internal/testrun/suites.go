package testrun

import (
	"context"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"bugmap/plugins/sdk"
)

// SuiteInfo describes a suite that is ready to run, as plain data.
type SuiteInfo struct {
	// Name tells it from the others of its harness.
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
	return slices.ContainsFunc(
		patterns,
		func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) },
	)
}

// Suites describes those that are ready.
func (h *Harness) Suites() (suites []SuiteInfo) {
	for _, d := range h.Drivers {
		suites = append(suites, SuiteInfo{Name: d.Name(), TestFiles: d.TestFiles, Shortcut: d.Shortcut, Own: d.own})
	}
	return suites
}

// Driver gives the driver of one of [Harness.Suites].
func (h *Harness) Driver(suite string) *Driver {
	return h.Drivers[slices.IndexFunc(h.Drivers, func(d *Driver) bool { return d.Name() == suite })]
}

// List is [Driver.List] for a suite.
func (h *Harness) List(ctx context.Context, suite string) ([]sdk.Test, error) {
	return h.Driver(suite).List(ctx)
}

// Run is [Driver.Run] for a suite.
func (h *Harness) Run(ctx context.Context, suite string, plan sdk.Plan, watch func(sdk.Result)) (Run, error) {
	return h.Driver(suite).Run(ctx, plan, watch)
}
