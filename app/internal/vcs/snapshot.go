package vcs

import (
	"errors"
	"io"
	"path"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"bugmap/app/internal/source"
)

// ErrSubmodule means that a file is in another repository.
var ErrSubmodule = errors.New("it is in a submodule")

// Snapshot is a folder of a repository as it was at one commit.
type Snapshot struct {
	repository *Repository
	tree       *object.Tree
	// prefix leads from the top of the repository to the folder.
	prefix string
}

// Snapshot gives the whole tree at a commit. With "", it is empty.
func (r *Repository) Snapshot(id string) (*Snapshot, error) {
	if id == "" {
		return &Snapshot{repository: r, tree: &object.Tree{}}, nil
	}
	commit, err := r.commit(id)
	if err != nil {
		return nil, err
	}
	tree, err := commit.Tree()
	if err != nil {
		return nil, unreadable(r.Top, err)
	}
	return &Snapshot{repository: r, tree: tree}, nil
}

// At finds a revision, such as HEAD~2 or a branch, in the repository that holds a folder.
func At(folder, revision string) (*Snapshot, error) {
	repository, err := OpenRepository(folder)
	if err != nil {
		return nil, err
	}
	defer repository.Close() // reading opens its packs again, until the snapshot is collected
	id, err := repository.Resolve(revision)
	if err != nil {
		return nil, err
	}
	snapshot, err := repository.Snapshot(id)
	if err != nil {
		return nil, err
	}
	prefix, err := filepath.Rel(repository.Top, folder)
	snapshot.prefix = filepath.ToSlash(prefix)
	return snapshot, err
}

// Before gives what a file held then, which is nothing if it is new or was too large for source. Same spares reading
// a file that is as it was.
func (s *Snapshot) Before(name string, now []byte) (content []byte, same bool, err error) {
	entry, err := s.file(path.Join(s.prefix, name))
	switch {
	case entry == nil:
		return nil, false, err
	case entry.Hash == plumbing.ComputeHash(plumbing.BlobObject, now):
		return now, true, nil
	}
	if content, err = s.repository.blobUpTo(entry.Hash, source.SizeLimit+1); len(content) > source.SizeLimit {
		return nil, false, err
	}
	return content, false, err
}

// file is nil if there was none. It looks at each folder on the way, as go-git takes anything there for a folder.
func (s *Snapshot) file(name string) (*object.TreeEntry, error) {
	for end, character := range name + "/" {
		if character != '/' {
			continue
		}
		switch entry, err := s.tree.FindEntry(name[:end]); {
		case errors.Is(err, object.ErrEntryNotFound):
			return nil, nil
		case err != nil:
			return nil, err
		case end == len(name) && entry.Mode.IsFile():
			return entry, nil
		case end < len(name) && entry.Mode == filemode.Submodule:
			return nil, ErrSubmodule
		case entry.Mode != filemode.Dir:
			return nil, nil
		}
	}
	return nil, nil
}

// Blobs gives the id of every regular file of a commit, by its path.
func (r *Repository) Blobs(commitID string) (map[string]string, error) {
	snapshot, err := r.Snapshot(commitID)
	if err != nil {
		return nil, err
	}
	walker, blobs := object.NewTreeWalker(snapshot.tree, true, nil), map[string]string{}
	defer walker.Close()
	for {
		name, item, err := walker.Next()
		switch {
		case errors.Is(err, io.EOF):
			return blobs, nil
		case err != nil:
			return nil, unreadable(r.Top, err)
		}
		if id := (entry{TreeEntry: item}).blob(); id != "" {
			blobs[name] = id
		}
	}
}
