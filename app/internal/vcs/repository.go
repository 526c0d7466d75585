package vcs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// ErrNoRepository means that no folder above a path has a .git.
var ErrNoRepository = errors.New("not in a git repository")

// ErrNoCommits means that HEAD names nothing yet.
var ErrNoCommits = errors.New("no commits")

// Repository is that of a working tree. Only its plain files are read, and never its configuration. It is for one
// goroutine at a time.
type Repository struct {
	Top     string
	storage *filesystem.Storage
	git     *git.Repository
}

// topOf finds the top of the repository that holds a file or folder.
func topOf(path string) (string, error) {
	top, err := filepath.Abs(path)
	for ; err == nil; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, git.GitDirName)); err == nil {
			return top, nil
		}
		if top == filepath.Dir(top) {
			err = fmt.Errorf("%s is %w", path, ErrNoRepository)
		}
	}
	return "", err
}

// OpenRepository opens the repository that holds a file or folder.
func OpenRepository(path string) (*Repository, error) {
	top, err := topOf(path)
	if err != nil {
		return nil, err
	}
	storage, err := openStorage(top)
	if err != nil {
		return nil, err
	}
	return &Repository{top, storage, &git.Repository{Storer: storage}}, nil
}

// Close lets go of the repository's files.
func (r *Repository) Close() error { return r.storage.Close() }

// Head gives the commit that is checked out, or "" before the first.
func (r *Repository) Head() (string, error) {
	if _, err := r.storage.Reference(plumbing.HEAD); err != nil {
		return "", fmt.Errorf("cannot read HEAD in %s", r.Top)
	}
	head, err := storer.ResolveReference(r.storage, plumbing.HEAD)
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	} else if err != nil {
		return "", unreadable(r.Top, err)
	}
	return head.Hash().String(), nil
}

func (r *Repository) commit(revision string) (*object.Commit, error) {
	hash, err := r.git.ResolveRevision(plumbing.Revision(revision))
	if err != nil {
		return nil, r.lacks(fmt.Sprintf("commit %q", revision))
	}
	return object.GetCommit(r.storage, *hash)
}

func (r *Repository) lacks(what string) error {
	if edge, _ := r.storage.Shallow(); len(edge) > 0 {
		return fmt.Errorf("there is no %s in this shallow clone: fetch more of its history", what)
	}
	return fmt.Errorf("there is no %s in %s", what, r.Top)
}

// Resolve gives the id of a revision, such as HEAD~2 or a branch.
func (r *Repository) Resolve(revision string) (string, error) {
	if revision == "HEAD" { // the general way lists every branch and tag
		head, err := r.Head()
		if err == nil && head == "" {
			err = fmt.Errorf("%s has %w", r.Top, ErrNoCommits)
		}
		return head, err
	}
	commit, err := r.commit(revision)
	if err != nil {
		return "", err
	}
	return commit.Hash.String(), nil
}

// Edge names the commits at which a shallow clone ends. It is empty for a whole one.
func (r *Repository) Edge() (ids string) {
	edge, _ := r.storage.Shallow() // a clone whose edge is unreadable fails when a walk gets there
	for _, hash := range edge {
		ids += hash.String()
	}
	return ids
}

// Blob reads one version of a file. It is empty if that has over limit bytes.
func (r *Repository) Blob(id string, limit int64) (string, error) {
	hash := plumbing.NewHash(id)
	size, err := r.storage.EncodedObjectSize(hash)
	if err != nil || size > limit {
		return "", err
	}
	content, err := r.blobUpTo(hash, limit)
	return string(content), err
}

// blobUpTo reads so many bytes of one at most.
func (r *Repository) blobUpTo(hash plumbing.Hash, most int64) ([]byte, error) {
	blob, err := object.GetBlob(r.storage, hash)
	if err != nil {
		return nil, err
	}
	reader, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(io.LimitReader(reader, most))
}
