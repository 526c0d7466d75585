package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bugmap/app/internal/audit"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// rules are what people have decided about one file's project.
type rules struct {
	place
	decisions []project.Decision
	minScore  float64
	unit      sdk.Unit
	context   locate.Context
}

// rulesAt reads them afresh. Its error is locate.Skipped for a file that is to have no hints.
func (s *Server) rulesAt(at place) (rules, error) {
	r, workspace := rules{place: at, unit: sdk.ByLine, context: locate.FunctionContext}, s.workspaceAt(at)
	if at.isOutside {
		return r, locate.Skipped{Skip: source.Skip{Path: at.name, Detail: "it is outside the open folders"}}
	}
	skip, err := workspace.PassesOver(at.name, func(name string) bool { return s.options.Plugins.ForFile(name) != nil }, s.Notify)
	if err != nil {
		return r, err
	} else if skip.Reason != "" {
		return r, locate.Skipped{Skip: source.Skip{Path: at.name, Detail: fmt.Sprintf("a scan passes over %s (%s)", skip.Path, skip.Note())}}
	}
	settings, err := workspace.Config(s.Notify)
	if err != nil {
		return r, err
	}
	for _, setting := range settings {
		if !r.set(setting.Name, strings.ToLower(setting.Value)) {
			return r, fmt.Errorf("%s cannot set %s to %s", setting.File, setting.Name, setting.Value)
		}
	}
	if r.decisions, _, err = workspace.Decided(s.Notify); err != nil {
		s.Notify(fmt.Sprintf("hints go on without a file of decisions: %v", err))
	}
	return r, nil
}

func (s *Server) workspaceAt(at place) project.Workspace {
	workspace := s.options.Workspace
	workspace.Root = at.root
	return workspace
}

// set passes over top and fail-on, which are about a whole scan's list.
func (r *rules) set(name, value string) (isValid bool) {
	switch name {
	case "min-score":
		var err error
		r.minScore, err = strconv.ParseFloat(value, 64)
		return err == nil && r.minScore >= 0 && r.minScore <= 1
	case "unit":
		r.unit = sdk.Unit(value)
		return slices.Contains([]sdk.Unit{sdk.ByLine, sdk.ByStatement, sdk.ByBlock, sdk.ByFunction}, r.unit)
	case "context":
		r.context = locate.Context(value)
		return r.context == locate.FunctionContext || r.context == locate.FileContext
	}
	return true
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
		judgements[i].isQuiet = s.options.Top > 0 && i >= s.options.Top || finding.Score < r.minScore
	}
	for i, path := range project.Place(r.decisions, func(fingerprint string) []string { return r.pathsOf(fingerprint, fingerprints) }) {
		if decision := r.decisions[i]; path == r.name {
			judgements[slices.Index(fingerprints, decision.Fingerprint)] = judgement{decision, decision.Verdict == project.FalseAlarm}
		}
	}
	if !s.options.Workspace.Disregard {
		for i, reason := range audit.Suppressed(ctx, s.options.Plugins, file, findings, s.Notify) {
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
