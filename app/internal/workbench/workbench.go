// Package workbench is the service behind the window and the browser: one open project, its scan, its
// tests, traces and patches, and the user's settings. It imports the tasks and all below them, and knows no
// transport.
//
// A page calls its methods, and learns of every change through Watch. Their requests and replies are
// mirrored in frontend/src/service.
package workbench

import (
	"context"
	"errors"
	"slices"
	"sync"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/project"
	"bugmap/app/internal/sandbox"
	"bugmap/plugins"
)

// Options are what the driver provides.
type Options struct {
	// Home is the folder of the user's settings, trust and undo journal, and of the examples once they are tried.
	Home string
	// Engine's Model and Device, if set, stand in for the settings until the user changes those.
	Engine  engine.Options
	Plugins *plugins.Host
	// Cache may be nil.
	Cache *cache.Store
	// Workspace says where the decisions about any project are kept. Its Root is unused.
	Workspace project.Workspace
}

// Workbench is safe for concurrent use.
type Workbench struct {
	options     Options
	bestSandbox func(context.Context) (sandbox.Kind, []string)
	// switching is held to change the project, its run of tests, the reader or the settings, which takes time.
	switching sync.Mutex

	mutex    sync.Mutex // guards the rest, and is never held while waiting
	revision int
	changed  chan struct{} // closed and replaced at each revision
	settings Settings
	recent   []string
	notices  []string
	reader   *reader
	project  *openProject // nil until a folder is opened
	jobs     map[*job]bool
}

// New starts a workbench with no project. It uses no network until something has to be scored.
func New(options Options) *Workbench {
	w := &Workbench{options: options, bestSandbox: sandbox.Best, revision: 1, changed: make(chan struct{}), jobs: map[*job]bool{}}
	w.loadSettings()
	w.switchReader()
	return w
}

// Close stops all work, and waits for it.
func (w *Workbench) Close() {
	w.switching.Lock()
	defer w.switching.Unlock()
	w.project.close()
	w.reader.close()
}

// change makes an edit under the lock, and wakes those who watch.
func (w *Workbench) change(edit func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	edit()
	w.revision++
	close(w.changed)
	w.changed = make(chan struct{})
}

// locked reads something under the lock.
func locked[T any](w *Workbench, read func() T) T {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return read()
}

// Notify tells the user, once, of trouble that stopped nothing, such as a fallback.
func (w *Workbench) Notify(text string) {
	w.change(func() {
		if !slices.Contains(w.notices, text) {
			w.notices = append(w.notices, text)
		}
	})
}

var errNoProject = errors.New("no folder is open")

func (w *Workbench) current() (*openProject, error) {
	if p := locked(w, func() *openProject { return w.project }); p != nil {
		return p, nil
	}
	return nil, errNoProject
}
