package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/project"
)

// Decision is the triage of the finding with a fingerprint in a file. With no Path, its finding is gone.
type Decision struct {
	Path        string          `json:"path"`
	Fingerprint string          `json:"fingerprint"`
	Verdict     project.Verdict `json:"verdict"`
	Comment     string          `json:"comment"`
}

// Decide keeps a decision in the project's .bugmap folder or the user's own, and returns the revision that shows it.
func (w *Workbench) Decide(_ context.Context, d Decision) (revision int, err error) {
	p, err := w.current()
	if err != nil {
		return 0, err
	}
	p.triaging.Lock()
	defer p.triaging.Unlock()
	findings := locked(w, func() []Finding { return p.findingsAt(d.Path) })
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Fingerprint == d.Fingerprint })
	if i < 0 {
		return 0, errors.New("that finding is gone: its file has changed")
	}
	decisions, err := p.workspace.Decide(p.prefix()+locked(w, func() string { return p.keptUnder(d) }), project.Decision{
		Fingerprint: d.Fingerprint, Path: p.prefix() + d.Path, Function: findings[i].Function, Code: findings[i].Code, Verdict: d.Verdict, Comment: d.Comment,
	})
	if err != nil {
		return 0, err
	}
	p.showDecisions(decisions)
	return locked(w, w.cursor).Revision, nil
}

// keptUnder gives the path that the file has for a finding's decision, which is an old one if the code has moved.
func (p *openProject) keptUnder(d Decision) string {
	for i, placed := range p.placedDecisions() {
		if placed.Path == d.Path && placed.Fingerprint == d.Fingerprint {
			return p.decisions[i].Path
		}
	}
	return d.Path
}

func (p *openProject) reloadTriage() {
	p.triaging.Lock()
	defer p.triaging.Unlock()
	decisions, err := p.workspace.Triage()
	if err != nil {
		p.bench.Notify(fmt.Sprintf("Triage is off until its file is mended: %v", err))
	}
	p.showDecisions(decisions)
}

// prefix leads from the top of the project, where the paths of its decisions start, into the open folder.
func (p *openProject) prefix() string {
	return strings.TrimPrefix(project.NameIn(p.workspace.Root, p.root)+"/", "./")
}

func (p *openProject) showDecisions(all []project.Decision) {
	var own []project.Decision
	prefix := p.prefix()
	for _, d := range all {
		if path, isInside := strings.CutPrefix(d.Path, prefix); isInside {
			d.Path = path
			own = append(own, d)
		}
	}
	p.bench.change(func() {
		p.resendDecided()
		p.decisions = own
		p.resendDecided()
	})
}

// placedDecisions gives each decision under the path where its finding is now.
func (p *openProject) placedDecisions() []Decision {
	paths := p.pathsOfDecided()
	placed := make([]Decision, len(p.decisions))
	for i, path := range project.Place(p.decisions, func(fingerprint string) []string { return paths[fingerprint] }) {
		placed[i] = Decision{path, p.decisions[i].Fingerprint, p.decisions[i].Verdict, p.decisions[i].Comment}
	}
	return placed
}

// pathsOfDecided lists the files that have each fingerprint with a decision. A file that is yet to be
// scored counts as having its own, or a copy elsewhere would borrow the decision.
func (p *openProject) pathsOfDecided() map[string][]string {
	if len(p.decisions) == 0 {
		return nil
	}
	paths, decided := map[string][]string{}, map[string]bool{}
	for _, d := range p.decisions {
		decided[d.Fingerprint] = true
		if state := p.fileAt(d.Path).State; state == waiting || state == notReached {
			paths[d.Fingerprint] = append(paths[d.Fingerprint], d.Path)
		}
	}
	for path := range p.files {
		for _, finding := range p.findingsAt(path) {
			if decided[finding.Fingerprint] && !slices.Contains(paths[finding.Fingerprint], path) {
				paths[finding.Fingerprint] = append(paths[finding.Fingerprint], path)
			}
		}
	}
	for _, list := range paths {
		slices.Sort(list)
	}
	return paths
}
