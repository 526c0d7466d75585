package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/findings"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// IncompleteError is that of work that gave only part of its result.
type IncompleteError struct{ error }

// FailOnError means that a scan worked, and listed a finding of the kind that it was to fail on.
type FailOnError struct{ error }

// AuditRequest says what a report is of, and what it lists.
type AuditRequest struct {
	// Workspace's Root is found from the Paths.
	Workspace Workspace
	Paths     []string
	// Flags has the values that the user gave for keys of a Config, which stand in for those of config.toml.
	Flags         map[string]string
	Only          report.Only
	WriteBaseline bool
	// OfFailure is for a ranking by symptoms, to which config.toml, suppressions and the baseline do not apply.
	OfFailure bool
}

// Audit is one report, from the project's settings to the exit code. Scan or Merge gives its scores, or a diagnosis
// does through AddAt. Then come Conclude, the writing of the report, and Finish.
type Audit struct {
	Config Config

	core    *Core
	request AuditRequest
	audit   *findings.Audit
}

// BeginAudit finds the project, and reads its settings and decisions, so that a fault in those is known before the
// scan and not after.
func (c *Core) BeginAudit(request AuditRequest) (*Audit, error) {
	workspace, err := request.Workspace.Around(request.Paths...)
	if err != nil {
		return nil, err
	}
	a := &Audit{Config: DefaultConfig(), core: c, request: request}
	if request.OfFailure {
		err = a.Config.setAll(request.Flags)
	} else {
		a.Config, err = c.readConfig(workspace, request.Flags)
	}
	if err != nil {
		return nil, suggestDisregarding(workspace, err)
	}
	a.audit, err = findings.Begin(findings.Options{
		Workspace: workspace, Plugins: c.plugins, Version: c.options.Version, Notice: c.Notice,
		OfFailure: request.OfFailure, Top: a.Config.Top, MinScore: a.Config.MinScore, Only: request.Only,
	})
	switch {
	case err != nil:
		return nil, suggestDisregarding(workspace, err)
	case request.WriteBaseline && workspace.Disregard && workspace.State == "":
		return nil, project.ErrNoStateFolder
	case request.WriteBaseline && request.Only != report.All:
		return nil, errors.New("--write-baseline keeps all that is listed, so it takes no --only")
	}
	return a, nil
}

// KeepsDecisionsIn reports whether a path is that of the project's triage or baseline.
func (a *Audit) KeepsDecisionsIn(path string) bool {
	return a.audit.Workspace.KeepsDecisionsIn(project.RealPathOf(path))
}

// checkBaseline fails if new findings are asked for, and cannot be told.
func (a *Audit) checkBaseline() error {
	wantsNew := a.request.Only == report.OnlyNew || a.Config.FailOn == "new"
	if wantsNew && !a.audit.HasBaseline() && !a.request.WriteBaseline {
		return errors.New("there is no baseline to tell new findings by: " +
			"make one with --write-baseline, or give --only all --fail-on none")
	}
	return nil
}

// AddAt takes a file that a diagnosis scored, with its real path and the one to show.
func (a *Audit) AddAt(realPath, shown string, file *source.File, scored report.Scored) {
	a.audit.AddAt(realPath, shown, file, scored)
}

// DefaultAround is how many lines to quote on each side of a report's findings.
func (a *Audit) DefaultAround(result *report.Report) int {
	switch {
	case a.request.OfFailure:
		return 3
	case len(result.Files) == 1 && a.audit.Base() == "":
		return 12
	}
	return 2
}

// Conclude gives a report the findings that it lists, each with so many lines on either side.
func (a *Audit) Conclude(ctx context.Context, result *report.Report, around int) {
	a.audit.Conclude(ctx, result, around)
	if len(a.request.Paths) != 1 {
		return
	}
	folder := project.RealPathOf(a.request.Paths[0])
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		result.Audit.Folder = filepath.Base(folder)
	}
}

// RecordCommit gives a concluded report its commit, and counts the files that differ from that.
func (a *Audit) RecordCommit(result *report.Report) { a.audit.RecordCommit(result.Audit) }

// Finish gives the outcome of a concluded report. If that is whole, it writes the baseline that was asked for, and
// gives its path.
func (a *Audit) Finish(ctx context.Context, result *report.Report) (baseline string, err error) {
	if err := checkComplete(ctx, result); err != nil {
		return "", err
	}
	if !a.request.WriteBaseline {
		return "", a.checkGate(result)
	}
	baseline, err = a.audit.KeepBaseline(result)
	if err != nil {
		return "", err
	}
	if a.Config.FailOn == "new" { // nothing is new to the baseline just written
		return baseline, nil
	}
	return baseline, a.checkGate(result)
}

// checkGate applies --fail-on.
func (a *Audit) checkGate(result *report.Report) error {
	if err := checkFailOn(a.Config.FailOn, result.Findings); err != nil || a.Config.FailOn != "confirmed" {
		return err
	}
	if unchecked := a.audit.UncheckedBugs(result.Skipped); len(unchecked) > 0 {
		return IncompleteError{errors.New(strings.Join(unchecked, "; "))}
	}
	return nil
}

// checkComplete keeps a scan that missed code from looking like a clean one.
func checkComplete(ctx context.Context, result *report.Report) error {
	switch {
	case !result.Complete && ctx.Err() != nil:
		return ctx.Err()
	case result.Tests != nil && len(result.Tests.Results) > 0 && result.Tests.Evidence() == 0:
		red := result.Tests.Unexplained(nil)
		if red != "" && !result.HasScanned() {
			return IncompleteError{errors.New("nothing is ranked: " + red)}
		}
	case result.Tests != nil && result.Tests.Evidence() > 0 && len(result.Tests.Leading) > 0 && !result.HasScanned():
		return IncompleteError{errors.New("nothing is ranked, as the failing tests reached none of the source")}
	case result.Tests != nil && result.Tests.ByLikeness: // to find nothing is a result
	case slices.ContainsFunc(result.Skipped, func(skip source.Skip) bool { return skip.Reason == source.NotReached }):
		return IncompleteError{errors.New("the scan is incomplete: some files were not reached")}
	case !result.HasScanned():
		return errors.New("nothing was scanned")
	case result.UnreadLines() > 0:
		return IncompleteError{errors.New("the scan is incomplete: the model has not read all the code")}
	case !result.Complete:
		return IncompleteError{errors.New("the scan is incomplete: some paths could not be read")}
	}
	return nil
}

func checkFailOn(failOn string, listed []report.Finding) error {
	failing := 0
	for _, f := range listed {
		isNew := f.Status == report.New
		isConfirmed := f.Verdict == project.Bug
		if failOn == "any" || failOn == "new" && isNew || failOn == "confirmed" && isConfirmed {
			failing++
		}
	}
	if failing > 0 {
		return FailOnError{fmt.Errorf("--fail-on %s is met by %d of the listed findings", failOn, failing)}
	}
	return nil
}
