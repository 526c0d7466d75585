package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// FileState says how far the scan has come with a file.
type FileState string

const (
	waiting    FileState = "waiting"
	scored     FileState = "scored"
	skipped    FileState = "skipped"
	notReached FileState = "not reached"
	gone       FileState = "gone"
)

// File is a file of the project, or a folder that was skipped whole.
type File struct {
	// Path is from the top of the project, with slashes, and with escapes for what cannot be shown.
	Path  string    `json:"path"`
	State FileState `json:"state"`
	// Version changes when the file is saved.
	Version int   `json:"version"`
	Bytes   int64 `json:"bytes"`
	// Notes say why it was skipped, or how it was read if not in the usual way.
	Notes []string `json:"notes,omitempty"`
	// Findings are best first. A file that was saved keeps its old ones while it waits.
	Findings []Finding `json:"findings,omitempty"`
}

// entry is one version of a file: saving makes a new one.
type entry struct {
	File
	// location is the zero value for what the walk skipped.
	location source.Location
	modified time.Time
	// mode changes when a file that could not be read is made readable.
	mode os.FileMode
	// isEstimated means that its findings are of this version, though the model has not read all of it.
	isEstimated bool
}

// sameAs compares an entry that has just been listed with the one before it.
func (e *entry) sameAs(former *entry) bool {
	return former != nil && e.location == former.location && e.Bytes == former.Bytes &&
		e.modified.Equal(former.modified) &&
		e.mode == former.mode &&
		(e.State != skipped || slices.Equal(e.Notes, former.Notes))
}

func (p *openProject) fileAt(path string) File {
	if e := p.files[path]; e != nil {
		return e.File
	}
	return File{Path: path, State: gone}
}

// listedFile leaves out the findings that score under the project's min-score, but for those with a decision.
func (p *openProject) listedFile(path string, decisions []Decision) File {
	file := p.fileAt(path)
	if p.minScore() == 0 {
		return file
	}
	file.Findings = slices.DeleteFunc(slices.Clone(file.Findings), func(f Finding) bool {
		isAbout := func(d Decision) bool { return d.Path == path && d.Fingerprint == f.Fingerprint }
		return f.Score < p.minScore() && !slices.ContainsFunc(decisions, isAbout)
	})
	return file
}

func (p *openProject) minScore() float64 {
	if p.scorer == nil {
		return 0
	}
	return p.scorer.Config.MinScore
}

// resendDecided sends the page again the files whose listed findings depend on a decision.
func (p *openProject) resendDecided() {
	if p.minScore() == 0 {
		return
	}
	for _, d := range p.decisions {
		p.changes = append(p.changes, d.Path)
	}
}

func (p *openProject) setState(e *entry, state FileState, notes []string, findings []Finding) {
	e.State = state
	e.Notes = notes
	e.Findings = findings
	p.changes = append(p.changes, e.Path)
}

// recordResult sets a file's result, unless the file was saved or deleted meanwhile, or has one already. With the
// state waiting it is an estimate.
func (a *App) recordResult(e *entry, state FileState, notes []string, findings []Finding) {
	a.change(func() {
		if a.project.files[e.Path] == e && (e.State == waiting || e.State == notReached) {
			e.isEstimated = state == waiting
			if e.isEstimated {
				state = e.State
			}
			a.project.setState(e, state, notes, findings)
			a.project.markTriageStale()
		}
	})
}

func (p *openProject) moveFiles(from, to FileState) {
	for _, e := range p.files {
		switch {
		case e.State != from:
		case e.isEstimated:
			p.setState(e, to, e.Notes, e.Findings)
		default:
			p.setState(e, to, nil, nil)
		}
	}
}

// entryAt is the only way from a path that a page names to the disk, so a page reads nothing but what the walk listed.
func (a *App) entryAt(path string) (*entry, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.project == nil {
		return nil, errNoProject
	}
	if e := a.project.files[path]; e != nil && e.location.Root != "" {
		return e, nil
	}
	return nil, fmt.Errorf(
		"%s is not among the source files of %s: it may have been moved or deleted",
		path,
		filepath.Base(a.project.root),
	)
}

// relist brings the files and the triage up to date, and reports whether a file has begun to wait.
func (p *openProject) relist(ctx context.Context, watcher *watcher) (changed bool, err error) {
	err = p.app.runJob(ctx, func(ctx context.Context) error {
		started := time.Now()
		watcher.follow(p.workspace.SettingsFolders(), 0) // first, so that a corrected config.toml is noticed
		scorer, err := p.app.core.OpenProject(p.workspace)
		if err != nil {
			return err
		}
		defer func() { scorer.Close() }() // whichever is not in use by then
		listing, err := scorer.List(ctx, p.root)
		if err != nil {
			return err
		}
		found := p.entriesOf(listing)
		watcher.follow(listing.Folders, time.Since(started))
		p.reloadTriage(ctx)
		p.compareWithDisk()
		p.app.change(func() {
			if ctx.Err() != nil {
				return
			}
			rescore := !scorer.ScoresAs(p.scorer)
			if rescore {
				p.scorer, scorer = scorer, p.scorer
			}
			changed = p.applyListing(found, rescore)
		})
		p.markTriageStale()
		return nil
	})
	return changed, err
}

// shown gives a listed path as the page knows it.
func (p *openProject) shown(path string) string {
	top := strings.TrimSuffix(filepath.ToSlash(p.root), "/") + "/"
	return report.Plain(strings.TrimPrefix(path, top))
}

func (p *openProject) entriesOf(listing core.Listing) map[string]*entry {
	entries := map[string]*entry{}
	for _, location := range listing.Files {
		location.Path = p.shown(location.Path)
		e := &entry{File: File{Path: location.Path, State: waiting}, location: location}
		info, err := os.Lstat(filepath.Join(location.Root, location.Name))
		if err == nil { // else the scan will say why not
			e.Bytes = info.Size()
			e.modified = info.ModTime()
			e.mode = info.Mode()
		}
		entries[e.Path] = e
	}
	for _, skip := range listing.Skipped {
		// Rules that could not be read are listed twice, and the failure is what matters.
		if path := p.shown(skip.Path); entries[path] == nil || skip.IsGap() {
			entries[path] = &entry{File: File{Path: path, State: skipped, Notes: []string{skip.Note()}}}
		}
	}
	return entries
}

// applyListing replaces the files. With rescore, those that have not changed are scored again too.
func (p *openProject) applyListing(found map[string]*entry, rescore bool) (changed bool) {
	changed = p.resumed
	p.resumed = false
	p.listed = true
	for path := range p.files {
		if found[path] == nil {
			p.testRun.noteChange(p.files[path], time.Now())
			delete(p.files, path)
			p.changes = append(p.changes, path)
		}
	}
	for path, e := range found {
		former := p.files[path]
		if e.sameAs(former) && !rescore {
			continue
		}
		if former != nil && e.State == waiting {
			e.Findings = former.Findings
		}
		p.testRun.noteChange(e, e.modified)
		e.Version = p.app.revision
		changed = changed || e.State == waiting
		p.files[path] = e
		p.changes = append(p.changes, path)
	}
	return changed
}
