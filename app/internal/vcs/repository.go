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
)

// ErrNoRepository means that no folder above a path has a .git.
var ErrNoRepository = errors.New("not in a git repository")

// ErrNoCommits means that HEAD names nothing yet.
var ErrNoCommits = errors.New("no commits")

// Repository is a checkout whose history is read. It is for one goroutine at a time.
type Repository struct {
	*Checkout
	git *git.Repository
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
	checkout, err := OpenCheckout(top)
	if err != nil {
		return nil, err
	}
	return &Repository{checkout, &git.Repository{Storer: checkout.storage}}, nil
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
	blob, err := r.git.BlobObject(hash)
	if err != nil {
		return "", err
	}
	return (&object.File{Blob: *blob}).Contents()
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
