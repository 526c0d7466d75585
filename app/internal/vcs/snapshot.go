package vcs

import (
	"errors"
	"path"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Snapshot is a folder of a repository as it was at one commit.
type Snapshot struct {
	tree *object.Tree
	// prefix leads from the top of the repository to the folder.
	prefix string
}

// At finds a revision, such as HEAD~2 or a branch, in the repository that holds a folder.
func At(folder, revision string) (*Snapshot, error) {
	repository, err := OpenRepository(folder)
	if err != nil {
		return nil, err
	}
	defer repository.Close()
	id, err := repository.Resolve(revision)
	if err != nil {
		return nil, err
	}
	whole, err := repository.Snapshot(id)
	if err != nil {
		return nil, err
	}
	prefix, err := filepath.Rel(repository.Top, folder)
	return &Snapshot{whole.tree, filepath.ToSlash(prefix)}, err
}

// Before gives what a file held then, which is nothing if it is new. Same spares reading a file that is as it was.
func (s *Snapshot) Before(name string, now []byte) (content []byte, same bool, err error) {
	entry, err := s.tree.FindEntry(path.Join(s.prefix, name))
	switch {
	case errors.Is(err, object.ErrEntryNotFound) || errors.Is(err, object.ErrDirectoryNotFound) || err == nil && !entry.Mode.IsFile():
		return nil, false, nil
	case err != nil:
		return nil, false, err
	case entry.Hash == plumbing.ComputeHash(plumbing.BlobObject, now):
		return now, true, nil
	}
	file, err := s.tree.TreeEntryFile(entry)
	if err != nil {
		return nil, false, err
	}
	text, err := file.Contents()
	return []byte(text), false, err
}
