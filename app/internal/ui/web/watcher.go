package web

import (
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish the several steps of one save.
const settleTime = 150 * time.Millisecond

// watcher tells when anything in some folders may have changed.
type watcher struct {
	events  *fsnotify.Watcher // nil if the system has none to give
	changed func()
	notify  func(string)
	// listingTime is that of the last listing. A log that never stops growing then costs only a part of a core.
	listingTime atomic.Int64
}

func newWatcher(changed func(), notify func(string)) *watcher {
	w := &watcher{changed: changed, notify: notify}
	var err error
	w.events, err = fsnotify.NewWatcher()
	if err != nil {
		w.failed(err)
	} else {
		go w.relay()
	}
	return w
}

func (w *watcher) failed(err error) {
	w.notify(fmt.Sprintf("Saved files may go unnoticed (%v). “Scan again” finds them.", err))
}

func (w *watcher) relay() {
	var settled <-chan time.Time
	for open := true; open; {
		select {
		case _, open = <-w.events.Events:
		case _, open = <-w.events.Errors: // events were lost, and a listing makes up for them
		case <-settled:
			settled = nil
			w.changed()
			continue
		}
		if settled == nil {
			settled = time.After(max(settleTime, 4*time.Duration(w.listingTime.Load())))
		}
	}
}

// follow adds the folders that are new. They count as changed, since they may have after they were listed.
func (w *watcher) follow(folders []string, listingTime time.Duration) {
	w.listingTime.Store(int64(listingTime))
	if w.events == nil {
		return
	}
	before := len(w.events.WatchList())
	for _, folder := range folders {
		if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.failed(err)
			break
		}
	}
	if len(w.events.WatchList()) > before {
		w.changed()
	}
}

func (w *watcher) close() {
	if w.events != nil {
		w.events.Close()
	}
}
