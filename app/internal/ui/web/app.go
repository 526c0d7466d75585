// Package web is the state of the app's page, in the window and in the browser: one open project, its scan, its
// tests, traces and patches, and the user's settings. It is a front end of core. API and Server carry its calls.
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

// App is the state that a page shows. It is safe for concurrent use.
type App struct {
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

// New starts an app with no project, which listens to the core. It uses no network until something has to be
// scored. The model and the device of the core's options, if set, override the settings until the user changes
// those.
func New(c *core.Core, workspace core.Workspace) (*App, error) {
	home, err := c.Home()
	if err != nil {
		return nil, err
	}
	a := &App{
		core: c, home: home, workspace: workspace,
		revision: 1, changed: make(chan struct{}), jobs: map[*job]bool{},
	}
	c.Listen(core.Listener{Notice: a.Notify, Engine: a.showReader})
	a.loadSettings()
	a.switchReader()
	return a, nil
}

// Close stops the project's work, and waits for it. The core is its owner's to close.
func (a *App) Close() {
	a.switching.Lock()
	defer a.switching.Unlock()
	a.project.close()
}

// change makes an edit under the lock, and wakes every Watch.
func (a *App) change(edit func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	edit()
	a.revision++
	close(a.changed)
	a.changed = make(chan struct{})
}

// locked reads something under the lock.
func locked[T any](a *App, read func() T) T {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return read()
}

// Notify tells the user, once, of trouble that stopped nothing, such as a fallback.
func (a *App) Notify(text string) {
	a.change(func() {
		if !slices.Contains(a.notices, text) {
			a.notices = append(a.notices, text)
		}
	})
}

var errNoProject = errors.New("no folder is open")

func (a *App) current() (*openProject, error) {
	if p := locked(a, func() *openProject { return a.project }); p != nil {
		return p, nil
	}
	return nil, errNoProject
}
