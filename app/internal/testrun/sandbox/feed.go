package sandbox

import (
	"errors"
	"io"
	"slices"
	"sync"
)

// feed writes to a process's input in the background, so that one that does not read blocks no caller.
type feed struct {
	changed  *sync.Cond
	queue    []byte
	finished bool
}

func newFeed(pipe io.WriteCloser, first []byte) *feed {
	f := &feed{changed: sync.NewCond(new(sync.Mutex)), queue: slices.Clone(first)}
	go func() {
		defer pipe.Close()
		for next := f.take(); len(next) > 0; next = f.take() {
			if _, err := pipe.Write(next); err != nil {
				f.finish()
				return
			}
		}
	}()
	return f
}

// take waits for content, and gives none at the end.
func (f *feed) take() (content []byte) {
	f.changed.L.Lock()
	defer f.changed.L.Unlock()
	for len(f.queue) == 0 && !f.finished {
		f.changed.Wait()
	}
	content = f.queue
	f.queue = nil
	return content
}

func (f *feed) add(content []byte, mostUnread int) error {
	f.changed.L.Lock()
	defer f.changed.L.Unlock()
	switch {
	case f.finished:
		return errors.New("the process has ended, or closed its input")
	case len(f.queue) > mostUnread:
		return errors.New("the process does not read its input")
	}
	f.queue = append(f.queue, content...)
	f.changed.Signal()
	return nil
}

// finish closes the pipe once what is queued is written.
func (f *feed) finish() {
	f.changed.L.Lock()
	defer f.changed.L.Unlock()
	f.finished = true
	f.changed.Signal()
}
