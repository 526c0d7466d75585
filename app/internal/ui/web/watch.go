package web

import (
	"context"
	"time"
)

const (
	// watchTimeout ends a Watch that has nothing to tell, as the window cannot abort a request.
	watchTimeout = 20 * time.Second
	// filesPerUpdate keeps an update small enough for a page to take in between two frames.
	filesPerUpdate = 1000
)

// Cursor is how much a page has seen. The zero value has seen nothing.
type Cursor struct {
	Revision int `json:"revision"`
	Project  int `json:"project"`
	Files    int `json:"files"`
}

// Update is the whole state, but for the files and the tests: of those it has only the ones that changed.
type Update struct {
	Cursor   Cursor         `json:"cursor"`
	Settings Settings       `json:"settings"`
	Recent   []string       `json:"recent"`
	Reader   ReaderStatus   `json:"reader"`
	Notices  []string       `json:"notices"`
	Project  *ProjectStatus `json:"project"`
	Files    []File         `json:"files"`
	Results  []TestResult   `json:"results,omitempty"`
	// SuspectFiles is the tests' whole ranking, if that has changed.
	SuspectFiles []SuspectFile `json:"suspectFiles,omitempty"`
	// More means that further files are ready to be fetched.
	More bool `json:"more"`
}

// Watch waits for something to change, and tells what. A page that is slow, or was reloaded, misses nothing.
func (a *App) Watch(ctx context.Context, seen Cursor) (Update, error) {
	a.mutex.Lock()
	changed := a.changed
	upToDate := seen == a.cursor()
	a.mutex.Unlock()
	if upToDate {
		select {
		case <-changed:
		case <-time.After(watchTimeout):
		case <-ctx.Done():
			return Update{}, ctx.Err()
		}
	}
	return locked(a, func() Update { return a.updateSince(seen) }), nil
}

func (a *App) cursor() Cursor {
	if a.project == nil {
		return Cursor{Revision: a.revision}
	}
	return Cursor{a.revision, a.project.id, len(a.project.changes)}
}

func (a *App) updateSince(seen Cursor) Update {
	update := Update{
		Cursor: a.cursor(), Settings: a.settings, Reader: a.reader, Files: []File{},
		Recent: append([]string{}, a.recent...), Notices: append([]string{}, a.notices...),
	}
	p := a.project
	if p == nil {
		return update
	}
	from := 0
	if seen.Project == p.id {
		from = min(max(seen.Files, 0), len(p.changes))
	} else {
		seen.Revision = 0
	}
	if run := p.testRun; run != nil {
		update.Results = run.resultsSince(seen.Revision)
		if run.status.Ranked >= seen.Revision {
			update.SuspectFiles = run.suspectFiles()
		}
	}
	to := min(from+filesPerUpdate, len(p.changes))
	update.Project = p.status()
	update.Cursor.Files = to
	update.More = to < len(p.changes)
	for _, path := range p.changes[from:to] {
		update.Files = append(update.Files, p.listedFile(path, update.Project.Decisions))
	}
	return update
}
