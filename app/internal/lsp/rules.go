package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// rules are what people have decided about one file's project.
type rules struct {
	place
	decisions []project.Decision
}

// rulesAt reads them afresh. Its error is locate.Skipped for a file that is to have no hints.
func (s *Server) rulesAt(at place) (r rules, err error) {
	if r.place = at; at.isOutside {
		return r, locate.Skipped{Skip: source.Skip{Path: at.name, Detail: "it is outside the open folders"}}
	}
	if r.decisions, err = project.ReadTriage(at.root); err != nil {
		s.Notify(fmt.Sprintf("triage is off until its file is mended: %v", err))
	}
	return r, nil
}

// judgement is what the rules make of a finding. Its Path is the one that its decision is kept under.
type judgement struct {
	project.Decision
	isQuiet bool
}

func (r rules) judge(file *source.File, findings []evidence.Unit) []judgement {
	fingerprints, judgements := project.Fingerprints(file, findings), make([]judgement, len(findings))
	for i, finding := range findings {
		judgements[i].Decision = project.Decision{
			Fingerprint: fingerprints[i], Path: r.name, Function: report.Plain(finding.Function), Code: excerptOf(file, finding.Line.Line),
		}
	}
	for i, path := range project.Place(r.decisions, func(fingerprint string) []string { return r.pathsOf(fingerprint, fingerprints) }) {
		if decision := r.decisions[i]; path == r.name {
			judgements[slices.Index(fingerprints, decision.Fingerprint)] = judgement{decision, decision.Verdict == project.FalseAlarm}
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

func excerptOf(file *source.File, line int) string {
	const widest = 120
	return runewidth.Truncate(report.Plain(strings.TrimSpace(file.Line(line))), widest, "…")
}

func (s *Server) markFalseAlarm(ctx context.Context, d *document, fingerprint string) error {
	hints, at := s.hintsOf(d), s.placeOf(d.path)
	i := slices.IndexFunc(hints, func(h hint) bool { return h.triage.Fingerprint == fingerprint })
	if i < 0 || fingerprint == "" {
		return errors.New("that hint is gone: its line has changed")
	}
	decision := hints[i].triage
	decision.Path, decision.Verdict = at.name, project.FalseAlarm
	if _, err := project.Decide(at.root, hints[i].triage.Path, decision); err != nil {
		return err
	}
	s.read(ctx, d)
	return nil
}
