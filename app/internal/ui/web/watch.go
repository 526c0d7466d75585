package web

import (
	"context"
	"time"
)

const (
	// watchPatience ends a Watch that has nothing to tell, as the window cannot abort a request.
	watchPatience = 20 * time.Second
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
	// Blamed is the whole of the tests' ranking, if that has moved.
	Blamed []BlamedFile `json:"blamed,omitempty"`
	// More means that further files are ready to be fetched.
	More bool `json:"more"`
}

// Watch waits for something to change, and tells what. A page that is slow, or was reloaded, misses nothing.
func (w *Workbench) Watch(ctx context.Context, seen Cursor) (Update, error) {
	w.mutex.Lock()
	changed, upToDate := w.changed, seen == w.cursor()
	w.mutex.Unlock()
	if upToDate {
		select {
		case <-changed:
		case <-time.After(watchPatience):
		case <-ctx.Done():
			return Update{}, ctx.Err()
		}
	}
	return locked(w, func() Update { return w.updateSince(seen) }), nil
}

func (w *Workbench) cursor() Cursor {
	if w.project == nil {
		return Cursor{Revision: w.revision}
	}
	return Cursor{w.revision, w.project.id, len(w.project.changes)}
}

func (w *Workbench) updateSince(seen Cursor) Update {
	update := Update{
		Cursor: w.cursor(), Settings: w.settings, Reader: w.reader, Files: []File{},
		Recent: append([]string{}, w.recent...), Notices: append([]string{}, w.notices...),
	}
	p := w.project
	if p == nil {
		return update
	}
	from := 0
	if seen.Project == p.id {
		from = min(max(seen.Files, 0), len(p.changes))
	} else {
		seen.Revision = 0
	}
	if q := p.inquiry; q != nil {
		if update.Results = q.resultsSince(seen.Revision); q.status.Ranked >= seen.Revision {
			update.Blamed = q.blamedFiles()
		}
	}
	to := min(from+filesPerUpdate, len(p.changes))
	update.Project, update.Cursor.Files, update.More = p.status(), to, to < len(p.changes)
	for _, path := range p.changes[from:to] {
		update.Files = append(update.Files, p.listedFile(path, update.Project.Decisions))
	}
	return update
}
