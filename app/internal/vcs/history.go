// Package vcs reads git repositories in Go. It never runs git, whose configuration in an untrusted
// project can name programs. It imports nothing else of bugmap.
package vcs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// ErrShallow means that the history ends before its first commit.
var ErrShallow = errors.New("the clone is shallow, so only part of its history was read")

// Commit is a commit with one parent.
type Commit struct {
	ID, Subject string
	commit      *object.Commit
}

// Walk visits the commits before HEAD that have one parent, the latest first, until visit returns false or fails.
func Walk(ctx context.Context, folder string, visit func(Commit) (bool, error)) error {
	repository, err := git.PlainOpenWithOptions(folder, &git.PlainOpenOptions{EnableDotGitCommonDir: true})
	if errors.Is(err, git.ErrRepositoryNotExists) {
		return fmt.Errorf("%s is not the top of a git repository", folder)
	} else if err != nil {
		return unreadable(folder, err)
	}
	if onDisk, ok := repository.Storer.(*filesystem.Storage); ok {
		// By default a pack is opened again for every object, which is half the time of a walk.
		kept := filesystem.NewStorageWithOptions(onDisk.Filesystem(), cache.NewObjectLRUDefault(), filesystem.Options{KeepDescriptors: true})
		defer kept.Close()
		repository.Storer = kept
	}
	commits, err := repository.Log(&git.LogOptions{Order: git.LogOrderCommitterTime})
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return fmt.Errorf("%s has no commits", folder)
	} else if err != nil {
		return unreadable(folder, err)
	}
	defer commits.Close()
	stop := errors.New("stop")
	err = commits.ForEach(func(commit *object.Commit) error {
		if ctx.Err() != nil || commit.NumParents() != 1 {
			return ctx.Err()
		}
		subject, _, _ := strings.Cut(commit.Message, "\n")
		more, err := visit(Commit{ID: commit.Hash.String(), Subject: subject, commit: commit})
		if err == nil && !more {
			return stop
		}
		return err
	})
	switch edge, _ := repository.Storer.Shallow(); {
	case errors.Is(err, stop):
		return nil
	case !errors.Is(err, plumbing.ErrObjectNotFound):
		return err
	case len(edge) > 0:
		return ErrShallow
	}
	return unreadable(folder, err)
}

func unreadable(folder string, cause error) error {
	return fmt.Errorf("cannot read the history of %s (%w): use a plain clone, made without --filter, --shared or a sparse checkout", folder, cause)
}
