package vcs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// Checkout is a working tree and its repository. Of that it reads only plain files, and never the configuration.
type Checkout struct {
	Top     string
	storage *filesystem.Storage
}

// plainFilesOnly keeps go-git from following a link, or waiting on a pipe.
type plainFilesOnly struct {
	billy.Filesystem
	folder string
}

func plainFilesIn(folder string) plainFilesOnly { return plainFilesOnly{osfs.New(folder), folder} }

func (p plainFilesOnly) Open(name string) (billy.File, error) {
	return p.OpenFile(name, os.O_RDONLY, 0)
}

func (p plainFilesOnly) OpenFile(name string, flags int, mode fs.FileMode) (billy.File, error) {
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Lstat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", filepath.Join(p.folder, name))
	}
	return p.Filesystem.OpenFile(name, flags, mode)
}

// pointedAt gives the folder that a file of a linked worktree names, or else the fallback.
func (p plainFilesOnly) pointedAt(name, prefix, fallback string) string {
	file, err := p.Open(name)
	if err != nil {
		return fallback
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, 4096)) // what is cut names no repository, which the next read says
	folder := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(p.folder, folder)
	}
	return folder
}

// OpenCheckout takes a folder that has .git in it.
func OpenCheckout(top string) (*Checkout, error) {
	own := plainFilesIn(plainFilesIn(top).pointedAt(".git", "gitdir:", filepath.Join(top, ".git")))
	common := plainFilesIn(own.pointedAt("commondir", "", own.folder))
	for _, folder := range []string{own.folder, common.folder} {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a git repository's folder", filepath.Join(top, ".git"))
		}
	}
	files := dotgit.NewRepositoryFilesystem(own, common)
	return &Checkout{top, filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(16*cache.MiByte), filesystem.Options{KeepDescriptors: true})}, nil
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

// Obstacle finds what stands where a folder above a file would: a submodule, whose files are in another
// repository, or anything else, which means that the file is new.
func (s *Snapshot) Obstacle(name string) (found, isSubmodule bool) {
	for end, character := range name {
		if character != '/' {
			continue
		}
		if entry, err := s.tree.FindEntry(name[:end]); err != nil || entry.Mode != filemode.Dir {
			return true, err == nil && entry.Mode == filemode.Submodule
		}
	}
	return false, false
}
