package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	storePrefix = "bugmap-box-"
	lockName    = "lock"
	copyName    = "copy"
)

// store is the temporary folder with all of a box's files. Its lock tells other runs that it is in use.
type store struct {
	folder string
	lock   *flock.Flock
}

func newStore(project string) (*store, error) {
	temp, err := realPath(os.TempDir())
	if err != nil {
		return nil, err
	}
	if within(temp, project) {
		return nil, fmt.Errorf("the temporary folder %s is inside the project: set TMPDIR to another", temp)
	}
	removeStaleStores(temp)
	folder, err := os.MkdirTemp(temp, storePrefix)
	if err != nil {
		return nil, err
	}
	s := &store{folder, flock.New(filepath.Join(folder, lockName))}
	if err := s.lock.Lock(); err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

// remove keeps the lock meanwhile, so that no other run joins in. Windows deletes it only once it is closed.
func (s *store) remove() error {
	removed := removeFolder(s.folder) == nil
	if err := s.lock.Close(); removed || err != nil {
		return err
	}
	return removeFolder(s.folder)
}

func removeFolder(folder string) error {
	parent, err := os.OpenRoot(filepath.Dir(folder))
	if err != nil {
		return err
	}
	defer parent.Close()
	return removeAll(parent, filepath.Base(folder))
}

// removeStaleStores clears up after killed runs. What it cannot remove is left for the next run to try.
func removeStaleStores(temp string) {
	entries, _ := os.ReadDir(temp)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), storePrefix) {
			continue
		}
		folder := filepath.Join(temp, entry.Name())
		info, err := entry.Info()
		if err != nil || !ownedByUser(info) {
			continue
		}
		// A new store is not locked at once, but it is before it has a copy.
		old := time.Since(info.ModTime()) > time.Hour
		if _, err := os.Lstat(filepath.Join(folder, copyName)); err != nil && !old {
			continue
		}
		// Making a missing lock would get in the way of a run that is removing its own store.
		stale := store{folder, flock.New(filepath.Join(folder, lockName), flock.SetFlag(os.O_RDWR))}
		if free, err := stale.lock.TryLock(); free || old && errors.Is(err, fs.ErrNotExist) {
			_ = stale.remove()
		}
	}
}
