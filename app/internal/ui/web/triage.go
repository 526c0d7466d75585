package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// Decision is the triage of the finding with a fingerprint in a file.
type Decision struct {
	Path        string       `json:"path"`
	Fingerprint string       `json:"fingerprint"`
	Verdict     core.Verdict `json:"verdict" ts:"or-empty"`
	Comment     string       `json:"comment"`
}

// DecisionChange sets the verdict or the comment of a finding, and leaves the other as the triage file has it.
type DecisionChange struct {
	Path        string        `json:"path"`
	Fingerprint string        `json:"fingerprint"`
	Verdict     *core.Verdict `json:"verdict,omitempty" ts:"or-empty"`
	Comment     *string       `json:"comment,omitempty"`
}

// DecisionMove puts a lapsed decision on a line of the open folder.
type DecisionMove struct {
	Decision core.DecisionKey `json:"decision"`
	To       Place            `json:"to"`
}

// Decide changes a decision in the project's .bugmap folder or the user's own, and returns the revision that shows it.
func (a *App) Decide(ctx context.Context, change DecisionChange) (revision int, err error) {
	return a.changeTriage(ctx, func(p *openProject) error {
		findings := locked(a, func() []Finding { return p.findingsAt(change.Path) })
		i := slices.IndexFunc(findings, func(f Finding) bool { return f.Fingerprint == change.Fingerprint })
		if i < 0 {
			return errors.New("that finding is gone: its file has changed")
		}
		return p.triage().
			Decide(ctx, *findings[i].placed, core.Change{Verdict: change.Verdict, Comment: change.Comment})
	})
}

// MoveDecision returns the revision that shows the decision on its new line.
func (a *App) MoveDecision(ctx context.Context, move DecisionMove) (revision int, err error) {
	return a.changeTriage(ctx, func(p *openProject) error {
		e, err := a.entryAt(move.To.Path)
		if err != nil {
			return err
		}
		file, skip := p.triage().Read(ctx, p.nameOf(e.Path))
		if file == nil {
			return core.Skipped{Skip: skip}
		}
		return p.triage().Move(ctx, move.Decision, file, move.To.Line)
	})
}

// DeleteDecision returns the revision that lacks the decision.
func (a *App) DeleteDecision(ctx context.Context, key core.DecisionKey) (revision int, err error) {
	return a.changeTriage(ctx, func(p *openProject) error { return p.triage().Delete(key) })
}

func (a *App) changeTriage(ctx context.Context, change func(*openProject) error) (revision int, err error) {
	p, err := a.current()
	if err != nil {
		return 0, err
	}
	if err := change(p); err != nil {
		return 0, err
	}
	p.reloadTriage(ctx)
	return locked(a, a.cursor).Revision, nil
}

func (p *openProject) triage() core.Triage {
	return p.app.core.Triage(p.workspace)
}

// prefix leads from the top of the project, where the paths of its decisions start, into the open folder.
func (p *openProject) prefix() string {
	return strings.TrimPrefix(core.NameIn(p.workspace.Root, p.root)+"/", "./")
}

// nameOf gives a path that the page shows from the top of the project.
func (p *openProject) nameOf(path string) string {
	e, err := p.app.entryAt(path)
	if err != nil {
		return core.NameIn(p.workspace.Root, filepath.Join(p.root, path))
	}
	return core.NameIn(p.workspace.Root, filepath.Join(e.location.Root, e.location.Name))
}

// findingsIn gives the findings of a file that has just been scored, with decided lines in place of their functions'.
func (p *openProject) findingsIn(ctx context.Context, text *source.File, result report.Scored) []Finding {
	file, placement := p.placeOn(ctx, text.Path, text, result)
	return shownFindings(placement.Findings(file))
}

// findingsOfFailure is findingsIn for the tests' ranking.
func (p *openProject) findingsOfFailure(path string, text *source.File, result report.Scored) []Finding {
	file, placement := p.placeOn(context.Background(), path, text, result)
	return shownFindings(placement.FindingsOfFailure(file))
}

func (p *openProject) placeOn(
	ctx context.Context, path string, text *source.File, result report.Scored,
) (*core.TriagedFile, *core.Placement) {
	file := p.triage().NewFile(ctx, p.nameOf(path), text, result)
	stored := locked(p.app, func() []core.Decision { return p.stored })
	return file, p.triage().Place(ctx, stored, file)
}

func shownFindings(placed []core.Finding) []Finding {
	findings := make([]Finding, len(placed))
	for i, f := range placed {
		findings[i] = Finding{
			Line: f.Line.Line, Hottest: f.Hottest, Function: report.Plain(f.Function), Score: f.Score,
			Code: report.Plain(f.Code), Fingerprint: f.Fingerprint, Suppression: report.Plain(f.Suppression),
			Unread: f.Unread, IsSlip: f.Slip != nil, placed: &placed[i],
		}
		if f.Tests != nil {
			findings[i].Why = report.Plain(f.Tests.Why)
		}
	}
	return findings
}

func (p *openProject) markTriageStale() {
	select {
	case p.triageStale <- struct{}{}:
	default:
	}
}

// followTriage places the decisions again whenever their file, or a scored file, may have changed.
func (p *openProject) followTriage(ctx context.Context) {
	watcher := newWatcher(p.markTriageStale, p.app.Notify)
	defer watcher.close()
	for {
		started := time.Now()
		watcher.follow(p.triageFolders(), 0)
		p.reloadTriage(ctx)
		select { // a scan that finishes many files then spends only a part of a core here
		case <-time.After(4 * time.Since(started)):
		case <-ctx.Done():
		}
		select {
		case <-p.triageStale:
		case <-ctx.Done():
			return
		}
	}
}

// triageFolders gives the folder of the triage file, as git replaces the file itself. Until that folder exists, it
// gives the nearest one above.
func (p *openProject) triageFolders() []string {
	path := p.workspace.TriagePath()
	for path != "" && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return []string{path}
		}
	}
	return nil
}

// reloadTriage reads the triage file, and shows its decisions. While it cannot be read, the last ones stay.
func (p *openProject) reloadTriage(ctx context.Context) {
	p.triaging.Lock()
	defer p.triaging.Unlock()
	stored, err := p.workspace.Triage()
	former := locked(p.app, func() []core.Decision { return p.stored })
	fault := ""
	if err != nil {
		stored = former
		fault = fmt.Sprintf("Triage is off until its file is fixed: %v", err)
	}
	if fault != "" && fault != p.triageError {
		p.app.Notify(fault)
	}
	p.triageError = fault
	p.showDecisions(ctx, stored)
}

// scoredFiles gives the text and scores behind the findings that are shown, by the path that is shown.
func (p *openProject) scoredFiles() map[*core.TriagedFile]string {
	paths := map[*core.TriagedFile]string{}
	for path, e := range p.files {
		if len(e.Findings) > 0 {
			paths[e.Findings[0].placed.File] = path
		}
	}
	return paths
}

func (p *openProject) showDecisions(ctx context.Context, stored []core.Decision) {
	a := p.app
	if len(stored) == 0 && locked(a, func() bool { return len(p.stored) == 0 }) {
		return
	}
	paths := locked(a, p.scoredFiles)
	placement := p.triage().Place(ctx, stored, slices.Collect(maps.Keys(paths))...)
	findings := map[*core.TriagedFile][]Finding{}
	for file := range paths {
		findings[file] = shownFindings(placement.Findings(file))
	}
	decisions, lapsed := p.splitDecisions(placement, paths)
	replace := func(visit func(*entry, []Finding)) {
		for file, path := range paths {
			e := p.files[path]
			isCurrent := e != nil && len(e.Findings) > 0 && e.Findings[0].placed.File == file
			if isCurrent && !slices.EqualFunc(e.Findings, findings[file], Finding.equalAsShown) {
				visit(e, findings[file])
			}
		}
	}
	hasChanged := locked(a, func() bool {
		differs := !slices.Equal(stored, p.stored) || !slices.Equal(decisions, p.decisions) ||
			!slices.Equal(lapsed, p.lapsed)
		replace(func(*entry, []Finding) { differs = true })
		return differs
	})
	if !hasChanged {
		return
	}
	a.change(func() {
		p.stored = stored
		p.resendDecided()
		p.decisions = decisions
		p.resendDecided()
		p.lapsed = lapsed
		replace(func(e *entry, findings []Finding) { p.setState(e, e.State, e.Notes, findings) })
	})
}

func (f Finding) equalAsShown(other Finding) bool {
	f.placed = other.placed
	return f == other
}

// splitDecisions gives the decisions about the open folder that hold, and those that have lapsed. One in a file that
// has no scores, and is still there, is assumed to hold. So is one that a syntax error may hide.
func (p *openProject) splitDecisions(
	placement *core.Placement,
	paths map[*core.TriagedFile]string,
) ([]Decision, []core.Decision) {
	var decisions []Decision
	var lapsed []core.Decision
	p.app.mutex.Lock()
	defer p.app.mutex.Unlock()
	hasScores := map[string]bool{}
	for file := range paths {
		hasScores[file.Name] = true
	}
	for _, d := range placement.Decisions {
		path, isInside := strings.CutPrefix(d.Path, p.prefix())
		path = report.Plain(path)
		file := p.fileAt(path)
		isEmpty := file.State == scored && len(file.Findings) == 0
		isMissing := file.State == gone && p.listed && isGone(filepath.Join(p.workspace.Root, d.Path))
		switch {
		case d.File != nil:
			decisions = append(decisions, Decision{paths[d.File], d.Fingerprint, d.Verdict, d.Comment})
		case !isInside:
		case hasScores[d.Path] && !d.MayBeHidden || isEmpty || isMissing:
			lapsed = append(lapsed, d.Decision)
		default:
			decisions = append(decisions, Decision{path, d.Fingerprint, d.Verdict, d.Comment})
		}
	}
	return decisions, lapsed
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, os.ErrNotExist)
}
