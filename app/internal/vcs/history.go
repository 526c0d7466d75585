// Package vcs reads git repositories in Go. It never runs git, whose configuration in an untrusted
// project can name programs. It imports source.
package vcs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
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
	repository, err := OpenRepository(folder)
	if err == nil {
		defer repository.Close()
	}
	if absolute, _ := filepath.Abs(folder); errors.Is(err, ErrNoRepository) || err == nil && repository.Top != absolute {
		return fmt.Errorf("%s is not the top of a git repository", folder)
	} else if err != nil {
		return err
	}
	head, err := repository.Resolve("HEAD")
	if err != nil {
		return err
	}
	return repository.Walk(ctx, head, visit)
}

// Walk visits a commit and those before it that have one parent, the latest first, until visit returns false or fails.
func (r *Repository) Walk(ctx context.Context, from string, visit func(Commit) (bool, error)) error {
	commits, err := r.git.Log(&git.LogOptions{From: plumbing.NewHash(from), Order: git.LogOrderCommitterTime})
	if err != nil {
		return unreadable(r.Top, err)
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
	switch {
	case errors.Is(err, stop):
		return nil
	case !errors.Is(err, plumbing.ErrObjectNotFound):
		return err
	case r.Edge() != "":
		return ErrShallow
	}
	return unreadable(r.Top, err)
}

func unreadable(folder string, cause error) error {
	return fmt.Errorf("cannot read the history of %s (%w): use a plain clone, made without --filter, --shared or a sparse checkout", folder, cause)
}
