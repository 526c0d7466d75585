package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bugmap/app/internal/audit"
	"bugmap/app/internal/core"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// rules are what people have decided about one file's project.
type rules struct {
	place
	decisions []project.Decision
	project   *core.Project
}

// rulesAt reads them afresh, and the caller closes their project. Its error is core.Skipped for a file that is to have
// no hints.
func (s *Server) rulesAt(at place) (r rules, err error) {
	r.place = at
	workspace := s.workspaceAt(at)
	if at.isOutside {
		return r, core.Skipped{Skip: source.Skip{Path: at.name, Detail: "it is outside the open folders"}}
	}
	if err := s.core.CheckScanned(workspace, at.name); err != nil {
		return r, err
	}
	r.project, err = s.core.OpenProject(workspace)
	if err != nil {
		return r, err
	}
	if r.decisions, _, err = workspace.Decided(s.Notify); err != nil {
		s.Notify(fmt.Sprintf("hints go on without a file of decisions: %v", err))
	}
	return r, nil
}

func (s *Server) workspaceAt(at place) core.Workspace {
	workspace := s.options.Workspace
	workspace.Root = at.root
	return workspace
}

// judgement is what the rules make of a finding. Its Path is the one that its decision is kept under.
type judgement struct {
	project.Decision
	isQuiet bool
}

// judge takes the top before it silences any, so that a file can be worked down to no hints. As in a scan, a finding with
// a decision needs no rank or score, and the verdict that it is a bug overrides a suppression.
func (s *Server) judge(ctx context.Context, r rules, file *source.File, findings []evidence.Unit) []judgement {
	fingerprints, judgements := project.Fingerprints(file, findings), make([]judgement, len(findings))
	for i, finding := range findings {
		judgements[i].Decision = project.Decision{
			Fingerprint: fingerprints[i], Path: r.name, Function: report.Plain(finding.Function), Code: report.Plain(audit.CodeAt(file, finding.Line.Line)),
		}
		judgements[i].isQuiet = s.options.Top > 0 && i >= s.options.Top || finding.Score < r.project.Config.MinScore
	}
	for i, path := range project.Place(r.decisions, func(fingerprint string) []string { return r.pathsOf(fingerprint, fingerprints) }) {
		if decision := r.decisions[i]; path == r.name {
			judgements[slices.Index(fingerprints, decision.Fingerprint)] = judgement{decision, decision.Verdict == project.FalseAlarm}
		}
	}
	if !s.options.Workspace.Disregard {
		for i, reason := range audit.Suppressed(ctx, s.core.Plugins(), file, findings, s.Notify) {
			judgements[i].isQuiet = judgements[i].isQuiet || reason != "" && judgements[i].Verdict != project.Bug
		}
	}
	return judgements
}

// pathsOf takes any other file that still exists to have kept its findings, as only this one was scored. So a decision
// follows a renamed file, and a copy does not borrow it.
func (r rules) pathsOf(fingerprint string, own []string) (paths []string) {
	if !slices.Contains(own, fingerprint) {
		return nil
	}
	for _, d := range r.decisions {
		if d.Fingerprint == fingerprint && d.Path != r.name && filepath.IsLocal(d.Path) && exists(filepath.Join(r.root, d.Path)) {
			paths = append(paths, d.Path)
		}
	}
	return append(paths, r.name)
}

func (s *Server) markFalseAlarm(ctx context.Context, d *document, fingerprint string) error {
	hints, at := s.hintsOf(d), s.placeOf(d.path)
	i := slices.IndexFunc(hints, func(h hint) bool { return h.triage.Fingerprint == fingerprint })
	if i < 0 || fingerprint == "" {
		return errors.New("that hint is gone: its line has changed")
	}
	decision := hints[i].triage
	decision.Path, decision.Verdict = at.name, project.FalseAlarm
	if _, err := s.workspaceAt(at).Decide(hints[i].triage.Path, decision); err != nil {
		return err
	}
	s.read(ctx, d)
	return nil
}
