// Package web is the state of the app's page, in the window and in the browser: one open project, its scan, its
// tests, traces and patches, and the user's settings. It is a front end: it calls core, and knows no transport.
//
// A page calls its methods, and learns of every change through Watch. After a change to their requests
// or replies, `npm run --prefix frontend types` generates the page's types again.
package web

import (
	"errors"
	"slices"
	"sync"

	"bugmap/app/internal/core"
)

// Workbench is safe for concurrent use.
type Workbench struct {
	core *core.Core
	// home is the folder of the user's trust and undo journal, and of the examples once they are tried.
	home string
	// workspace says where the decisions about any project are kept. Its Root is unused.
	workspace core.Workspace
	// switching is held to change the project, its run of tests, the reader or the settings, which takes time.
	switching sync.Mutex

	mutex    sync.Mutex // guards the rest, and is never held while waiting
	revision int
	changed  chan struct{} // closed and replaced at each revision
	settings Settings
	recent   []string
	notices  []string
	reader   ReaderStatus
	project  *openProject // nil until a folder is opened
	jobs     map[*job]bool
}

// New starts a workbench with no project, which listens to the core. It uses no network until something has to be
// scored. The model and the device of the core's options, if set, stand in for the settings until the user changes
// those.
func New(c *core.Core, workspace core.Workspace) (*Workbench, error) {
	home, err := c.Home()
	if err != nil {
		return nil, err
	}
	w := &Workbench{
		core: c, home: home, workspace: workspace,
		revision: 1, changed: make(chan struct{}), jobs: map[*job]bool{},
	}
	c.Listen(core.Listener{Notice: w.Notify, Engine: w.showReader})
	w.loadSettings()
	w.switchReader()
	return w, nil
}

// Close stops the project's work, and waits for it. The core is its owner's to close.
func (w *Workbench) Close() {
	w.switching.Lock()
	defer w.switching.Unlock()
	w.project.close()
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
