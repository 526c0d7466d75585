package vcs

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// Checkout is a working tree and its repository. Of that it reads only plain files, and never the configuration.
type Checkout struct {
	Top     string
	storage *filesystem.Storage
}

// OpenCheckout takes a folder that has .git in it.
func OpenCheckout(top string) (*Checkout, error) {
	storage, err := openStorage(top)
	if err != nil {
		return nil, err
	}
	return &Checkout{top, storage}, nil
}

// Close lets go of the repository's files.
func (c *Checkout) Close() error { return c.storage.Close() }

// Head gives the commit that is checked out, or "" before the first.
func (c *Checkout) Head() (string, error) {
	if _, err := c.storage.Reference(plumbing.HEAD); err != nil {
		return "", fmt.Errorf("cannot read HEAD in %s", c.Top)
	}
	head, err := storer.ResolveReference(c.storage, plumbing.HEAD)
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	} else if err != nil {
		return "", unreadable(c.Top, err)
	}
	return head.Hash().String(), nil
}

func (c *Checkout) commit(revision string) (*object.Commit, error) {
	hash, err := (&git.Repository{Storer: c.storage}).ResolveRevision(plumbing.Revision(revision))
	if err != nil {
		return nil, c.lacks(fmt.Sprintf("commit %q", revision))
	}
	return object.GetCommit(c.storage, *hash)
}

func (c *Checkout) lacks(what string) error {
	if edge, _ := c.storage.Shallow(); len(edge) > 0 {
		return fmt.Errorf("there is no %s in this shallow clone: fetch more of its history", what)
	}
	return fmt.Errorf("there is no %s in %s", what, c.Top)
}

// Fork gives the latest commit that HEAD shares with a revision. go-git's own search fails at the edge of a shallow
// clone, even when the answer lies within it.
func (c *Checkout) Fork(revision string) (string, error) {
	const fromRevision, fromHead = 1, 2
	var queue []*object.Commit // the latest first
	reached := map[plumbing.Hash]int{}
	reach := func(commit *object.Commit, sides int) {
		if sides&^reached[commit.Hash] != 0 {
			reached[commit.Hash] |= sides
			queue = append(queue, commit)
			slices.SortStableFunc(queue, func(a, b *object.Commit) int { return b.Committer.When.Compare(a.Committer.When) })
		}
	}
	for i, name := range []string{revision, "HEAD"} {
		commit, err := c.commit(name)
		if err != nil {
			return "", err
		}
		reach(commit, fromRevision<<i)
	}
	for len(queue) > 0 {
		commit := queue[0]
		if queue = queue[1:]; reached[commit.Hash] == fromRevision|fromHead {
			return commit.Hash.String(), nil
		}
		for _, hash := range commit.ParentHashes {
			if parent, err := object.GetCommit(c.storage, hash); err == nil {
				reach(parent, reached[commit.Hash])
			} else if !errors.Is(err, plumbing.ErrObjectNotFound) {
				return "", unreadable(c.Top, err)
			}
		}
	}
	return "", c.lacks(fmt.Sprintf("commit that HEAD shares with %q", revision))
}

// Snapshot gives the whole tree at a commit. With "", it is empty.
func (c *Checkout) Snapshot(id string) (*Snapshot, error) {
	if id == "" {
		return &Snapshot{tree: &object.Tree{}}, nil
	}
	commit, err := c.commit(id)
	if err != nil {
		return nil, err
	}
	tree, err := commit.Tree()
	if err != nil {
		return nil, unreadable(c.Top, err)
	}
	return &Snapshot{tree: tree}, nil
}

// ErrSubmodule means that a file is in another repository.
var ErrSubmodule = errors.New("it is in a submodule")

// Former gives what a file held in a snapshot, which is nothing if it is new or had over limit bytes. It spares reading
// a file that is as it was.
func (c *Checkout) Former(s *Snapshot, name string, now []byte, limit int64) ([]byte, error) {
	for end, character := range name {
		if character != '/' {
			continue
		}
		switch folder, err := s.tree.FindEntry(name[:end]); {
		case errors.Is(err, object.ErrEntryNotFound):
			return nil, nil
		case err != nil:
			return nil, err
		case folder.Mode == filemode.Submodule:
			return nil, ErrSubmodule
		case folder.Mode != filemode.Dir:
			return nil, nil
		}
	}
	entry, err := s.tree.FindEntry(name)
	switch {
	case errors.Is(err, object.ErrEntryNotFound) || err == nil && !entry.Mode.IsFile():
		return nil, nil
	case err != nil:
		return nil, err
	case entry.Hash == plumbing.ComputeHash(plumbing.BlobObject, now):
		return now, nil
	}
	content, err := c.blob(entry.Hash, limit+1)
	if int64(len(content)) > limit {
		return nil, err
	}
	return content, err
}

// blob reads so many bytes of one at most.
func (c *Checkout) blob(hash plumbing.Hash, most int64) ([]byte, error) {
	blob, err := object.GetBlob(c.storage, hash)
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
