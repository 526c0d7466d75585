package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
)

// ScanPhase is the state of the open folder's scan.
type ScanPhase string

const (
	scanListing ScanPhase = "listing"
	scanScoring ScanPhase = "scanning"
	scanDone    ScanPhase = "done"
	scanStopped ScanPhase = "stopped" // some files were not reached
	scanFailed  ScanPhase = "failed"
)

// ProjectStatus is all that is known of the open folder, but for its files.
type ProjectStatus struct {
	Root      string     `json:"root"`
	Name      string     `json:"name"`
	Phase     ScanPhase  `json:"phase"`
	Error     string     `json:"error"`
	Progress  Progress   `json:"progress"`
	Decisions []Decision `json:"decisions"`
	// Lapsed are the decisions whose lines are gone, as the triage file has them.
	Lapsed []core.Decision `json:"lapsed"`
	// Run is nil until the tests are run. Undoable is the file of the latest patch, once they have been looked for.
	Run      *RunStatus `json:"run"`
	Undoable string     `json:"undoable"`
}

// openProject is the open folder, which is watched: a file that is saved there is scored again.
type openProject struct {
	app  *App
	id   int
	root string
	// workspace is that of the project around the root, as a scan's would be.
	workspace core.Workspace
	following *task
	// testing, tracing and isClosed are under the switching lock.
	testing, tracing *task
	isClosed         bool
	// stale asks for the folder to be listed again.
	stale chan struct{}
	// triageStale asks for the decisions to be read and placed again.
	triageStale chan struct{}
	// triaging is held from reading the triage file until its decisions are shown. It guards triageError, the last
	// message about a file that could not be read.
	triaging    sync.Mutex
	triageError string
	// onDisk is held to patch a file, and from reading what patches may change until that is shown.
	onDisk sync.Mutex

	// The rest is under the app's lock.
	// scorer has the settings and the history that the files are scored by. It is nil until they are listed.
	scorer *core.Project
	files  map[string]*entry
	// changes has a path for each change of a file, oldest first. A Cursor points into it.
	changes          []string
	listed           bool
	listing, scoring bool
	// resumed means that files have been put back among the waiting ones, which a scan that is under way does not know.
	resumed  bool
	progress Progress
	failure  string
	// stored is the whole triage file. decisions and lapsed are its part about the open folder.
	stored    []core.Decision
	decisions []Decision
	lapsed    []core.Decision
	tested    *core.Target
	testRun   *testRun
	undoable  string
}

// Open scans a folder, and leaves the one that was open.
func (a *App) Open(_ context.Context, folder string) error {
	root, err := resolveFolder(folder)
	if err != nil {
		return err
	}
	a.switching.Lock()
	defer a.switching.Unlock()
	a.project.close()
	a.switchProject(root)
	a.remember(root)
	return nil
}

// statTypedPath takes a path as people type and paste them: with ~ in front, or in quotes.
func statTypedPath(typed string) (path string, info os.FileInfo, err error) {
	path = typed
	if _, err := os.Stat(path); err != nil {
		path = strings.Trim(path, "\"' \t\r\n")
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		path = home + path[1:]
	}
	info, err = os.Stat(path)
	if err != nil {
		return "", nil, fmt.Errorf("cannot open %s: %s", path, source.SkipFor(path, err).Detail)
	}
	return path, info, nil
}

func resolveFolder(typed string) (string, error) {
	folder, info, err := statTypedPath(typed)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a file: open the folder that holds it", folder)
	}
	folder, err = filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

func (a *App) switchProject(root string) {
	p := &openProject{
		app:       a,
		root:      root,
		workspace: a.workspace.AroundFolder(root),
		stale:     make(chan struct{}, 1),
		files:     map[string]*entry{},
		listing:   true,
	}
	p.triageStale = make(chan struct{}, 1)
	a.change(func() {
		a.project = p
		p.id = a.revision
	})
	p.following = start(context.Background(), p.follow)
}

func (p *openProject) close() {
	if p != nil {
		p.isClosed = true
		p.testing.stop()
		p.tracing.stop()
		p.following.stop()
		locked(p.app, func() *core.Project { return p.scorer }).Close()
	}
}

// Resume lists the folder again, and scores the files that a scan did not reach.
func (a *App) Resume(context.Context, struct{}) (err error) {
	a.change(func() {
		p := a.project
		if p == nil {
			err = errNoProject
			return
		}
		p.listing = true
		p.resumed = true
		p.failure = ""
		p.moveFiles(notReached, waiting)
		p.markStale()
	})
	return err
}

func (p *openProject) markStale() {
	select {
	case p.stale <- struct{}{}:
	default:
	}
}

// follow lists the folder whenever it may have changed. A change restarts the scan with the changed
// files first, which costs little, as every window that was read is in the cache.
func (p *openProject) follow(ctx context.Context) {
	watcher := newWatcher(p.markStale, p.app.Notify)
	defer watcher.close()
	defer start(ctx, p.followTriage).stop()
	var scan *task
	defer func() { scan.stop() }()
	for {
		changed, err := p.relist(ctx, watcher)
		if err == nil && (changed || !locked(p.app, func() bool { return p.scoring })) {
			scan.stop()
			scan = p.startScan(ctx)
		}
		p.app.change(func() {
			p.listing = false
			p.recordFailure(err)
		})
		select {
		case <-p.stale:
		case <-ctx.Done():
			return
		}
	}
}

func (p *openProject) recordFailure(err error) {
	if err != nil && !errors.Is(err, errCancelled) && !errors.Is(err, context.Canceled) {
		p.failure = err.Error()
		p.moveFiles(waiting, notReached)
	}
}

func (p *openProject) status() *ProjectStatus {
	status := &ProjectStatus{
		p.root,
		filepath.Base(p.root),
		p.phase(),
		p.failure,
		p.progress,
		[]Decision{},
		nil,
		nil,
		p.undoable,
	}
	status.Decisions = append(status.Decisions, p.decisions...)
	status.Lapsed = append([]core.Decision{}, p.lapsed...)
	if run := p.testRun; run != nil {
		status.Run = new(run.status)
		status.Run.Patches = run.shownPatches()
		status.Run.Outdated = run.hasChangedFiles()
		status.Run.Trace = run.traceStatus()
	}
	return status
}

func (p *openProject) phase() ScanPhase {
	switch {
	case p.scoring:
		return scanScoring
	case p.listing:
		return scanListing
	case p.failure != "":
		return scanFailed
	case !p.listed:
		return scanStopped
	}
	phase := scanDone
	for _, e := range p.files {
		switch e.State {
		case waiting: // a scan is about to start
			return scanScoring
		case notReached:
			phase = scanStopped
		}
	}
	return phase
}
