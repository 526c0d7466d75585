package vcs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// commitLimit is the most bytes of one commit, with its message.
	commitLimit = 16 << 20
	// firstPage is how many commits a walk lists at first. Most walks stop within it, and each later page is larger.
	firstPage = 2048
)

// ErrShallow means that the history ends before its first commit.
var ErrShallow = errors.New("the clone is shallow, so only part of its history was read")

// Commit is a commit with one parent.
type Commit struct {
	// Subject is the first line of its Message.
	ID, Subject, Message string
	repository           *Repository
}

// IsTop reports whether a folder is the top of a repository.
func IsTop(folder string) bool { return exists(filepath.Join(folder, dotGit)) }

// Walk visits the commits before HEAD that have one parent, the latest first, until visit returns false or fails.
// Their text may be shown.
func Walk(ctx context.Context, folder string, visit func(Commit) (bool, error)) error {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if !IsTop(absolute) {
		return fmt.Errorf("%s is not the top of a git repository", folder)
	}
	repository, err := openTop(absolute)
	if err != nil {
		return err
	}
	defer repository.Close()
	if err := repository.CheckOldTextMayBeShown(); err != nil {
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
	var ending error
	listed := 0
	for size := firstPage; ; size *= 4 {
		page, err := r.run(
			ctx,
			"rev-list",
			"--parents",
			fmt.Sprint("--skip=", listed),
			fmt.Sprint("--max-count=", size),
			from,
			"--",
		)
		if err != nil {
			return r.unreadable(err)
		}
		for line := range strings.Lines(page) {
			id, parents, hasParent := strings.Cut(strings.TrimSpace(line), " ")
			if !hasParent && slices.Contains(r.shallowCommits, id) {
				ending = ErrShallow
			}
			if !hasParent || strings.Contains(parents, " ") {
				continue
			}
			commit, err := r.commit(ctx, id)
			if err != nil {
				return err
			}
			more, err := visit(commit)
			if err != nil || !more {
				return err
			}
		}
		if strings.Count(page, "\n") < size {
			return ending
		}
		listed += size
	}
}

// CommitAt finds a revision that has one parent. Its text may be shown.
func (r *Repository) CommitAt(ctx context.Context, revision string) (found Commit, err error) {
	if err := r.CheckOldTextMayBeShown(); err != nil {
		return found, err
	}
	id, err := r.Resolve(revision)
	if err != nil {
		return found, err
	}
	err = r.Walk(ctx, id, func(commit Commit) (bool, error) {
		found = commit
		return false, nil
	})
	if err == nil && found.ID != id {
		err = fmt.Errorf("%s is a merge or the first commit: name one that has a single parent", revision)
	}
	return found, err
}

func (r *Repository) commit(ctx context.Context, id string) (Commit, error) {
	if err := ctx.Err(); err != nil {
		return Commit{}, err
	}
	content, err := r.object(ctx, id, "commit", commitLimit)
	if err != nil {
		return Commit{}, r.unreadable(err)
	}
	_, message, _ := strings.Cut(string(content), "\n\n")
	subject, _, _ := strings.Cut(message, "\n")
	return Commit{ID: id, Subject: subject, Message: message, repository: r}, nil
}
