package lsp

import (
	"context"
	"errors"
	"slices"

	"bugmap/app/internal/core"
)

// triagedFinding is a finding, and whether the project's rules hide it.
type triagedFinding struct {
	core.Finding
	// rank is its place in its file, from 1.
	rank     int
	isHidden bool
}

// applyRules takes the top before it hides any, so that a file can be worked down to no hints. As in a scan, a finding
// with a decision needs no rank or score.
func (s *Server) applyRules(ctx context.Context, r rules, inspection *core.Inspection) (findings []triagedFinding) {
	triage := s.core.Triage(r.project.Workspace)
	file := triage.NewFile(ctx, r.name, inspection.File, inspection.Scored)
	ranks := map[int]int{}
	for i, unit := range slices.Backward(inspection.Scored.Findings) {
		ranks[unit.Line.Line] = i + 1
	}
	for i, finding := range triage.Place(ctx, r.decisions, file).Findings(file) {
		isPastTop := s.options.Top > 0 && ranks[finding.Hottest] > s.options.Top
		isLow := isPastTop || finding.Score < r.project.Config.MinScore
		findings = append(
			findings,
			triagedFinding{finding, i + 1, finding.IsSilenced() || isLow && !finding.IsDecided()},
		)
	}
	isShown := func(finding triagedFinding) bool { return !finding.isHidden }
	if len(findings) > 0 && !slices.ContainsFunc(findings, isShown) {
		s.editor.log(r.name + " has no hints: each finding is a false alarm, suppressed, or under min-score")
	}
	return findings
}

func (s *Server) markFalseAlarm(ctx context.Context, d *document, fingerprint string) error {
	hints := s.hintsOf(d)
	i := slices.IndexFunc(hints, func(h hint) bool { return h.triage.Fingerprint == fingerprint })
	if i < 0 || fingerprint == "" {
		return errors.New("that hint is gone: its line has changed")
	}
	triage := s.core.Triage(s.workspaceAt(s.placeOf(d.path)))
	change := core.Change{Verdict: new(core.FalseAlarm)}
	if err := triage.Decide(ctx, hints[i].triage, change); err != nil {
		return err
	}
	s.read(ctx, d)
	return nil
}
