package vcs

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// ErrSubmodule means that a file is in another repository.
var ErrSubmodule = errors.New("it is in a submodule")

// Snapshot is a folder of a repository as it was at one commit.
type Snapshot struct {
	// ID is that of its commit.
	ID         string
	repository *Repository
	// entries are the files and submodules, by their paths from the top.
	entries map[string]entry
	// prefix leads from the top of the repository to the folder.
	prefix string
}

// Snapshot gives the whole tree at a commit, which is named by its id. With "", it is empty.
func (r *Repository) Snapshot(id string) (*Snapshot, error) {
	snapshot := &Snapshot{ID: id, repository: r, entries: map[string]entry{}}
	if id == "" {
		return snapshot, nil
	}
	listing, err := r.run(context.Background(), "ls-tree", "-r", "-z", "--full-tree", id)
	if err != nil {
		return nil, r.unreadable(err)
	}
	for record := range strings.SplitSeq(listing, "\x00") {
		summary, name, _ := strings.Cut(record, "\t")
		if words := strings.Fields(summary); len(words) == 3 { // its mode, kind and id
			snapshot.entries[name] = entry{mode: words[0], id: words[2]}
		}
	}
	return snapshot, nil
}

// At finds a revision, such as HEAD~2 or a branch, in the repository that holds a folder. Its text may be shown.
// The snapshot holds no process or file until Before is called, and must be closed after that.
func At(folder, revision string) (*Snapshot, error) {
	repository, err := OpenRepository(folder)
	if err != nil {
		return nil, err
	}
	defer repository.Close()
	if err := repository.CheckOldTextMayBeShown(); err != nil {
		return nil, err
	}
	id, err := repository.Resolve(revision)
	if err != nil {
		return nil, err
	}
	return repository.SnapshotOf(folder, id)
}

// SnapshotOf gives one of the repository's folders at a commit.
func (r *Repository) SnapshotOf(folder, id string) (*Snapshot, error) {
	snapshot, err := r.Snapshot(id)
	if err != nil {
		return nil, err
	}
	prefix, err := filepath.Rel(r.Top, folder)
	snapshot.prefix = filepath.ToSlash(prefix)
	return snapshot, err
}

// Close closes the snapshot's repository. The snapshot can be read again.
func (s *Snapshot) Close() error { return s.repository.Close() }

// Files names the regular files of its folder, in order.
func (s *Snapshot) Files() (names []string) {
	folder := strings.TrimPrefix(path.Join(s.prefix, ".")+"/", "./")
	for name, item := range s.entries {
		own, isInFolder := strings.CutPrefix(name, folder)
		if isInFolder && item.isRegular() {
			names = append(names, own)
		}
	}
	slices.Sort(names)
	return names
}

// Before gives what a file held then, which is nothing if it is new or was too large for source. Same avoids reading
// a file that is as it was.
func (s *Snapshot) Before(name string, now []byte) (content []byte, same bool, err error) {
	name = path.Join(s.prefix, name)
	former := s.entries[name]
	if !former.isFile() {
		for folder := path.Dir(name); folder != path.Dir(folder); folder = path.Dir(folder) {
			if s.entries[folder].isSubmodule() {
				return nil, false, ErrSubmodule
			}
		}
		return nil, false, nil
	}
	if former.id == s.repository.settings.idOf("blob", now) {
		return now, true, nil
	}
	content, _, err = s.repository.blob(former.id, source.SizeLimitOf(name))
	return content, false, err
}

// Blobs gives the id of every regular file of a commit, by its path.
func (r *Repository) Blobs(commitID string) (map[string]string, error) {
	snapshot, err := r.Snapshot(commitID)
	if err != nil {
		return nil, err
	}
	blobs := map[string]string{}
	for name, item := range snapshot.entries {
		if item.isRegular() {
			blobs[name] = item.id
		}
	}
	return blobs, nil
}
