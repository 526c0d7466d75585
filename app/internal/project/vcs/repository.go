// Package vcs reads git repositories, which it does not trust. It runs the user's git, within limits, in a private
// repository that has the project's objects, refs and index, and nothing that can name a program or a server. It
// imports source and child.
package vcs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Repository is that of a working tree. It is for one goroutine at a time.
type Repository struct {
	Top     string
	folders folders
	git     program
	// shallowCommits is the commits at which a shallow clone ends.
	shallowCommits []string
	// private is nil while the repository is closed.
	private  *privateRepository
	settings settings
}

// OpenRepository opens the repository that holds a file or folder.
func OpenRepository(path string) (*Repository, error) {
	top, err := topOf(path)
	if err != nil {
		return nil, err
	}
	return openTop(top)
}

// openTop runs no git from the repository, from one around it, or from some other untrusted folders.
func openTop(top string, untrusted ...string) (*Repository, error) {
	r := &Repository{Top: top}
	var err error
	if r.folders, err = findFolders(top); err != nil {
		return nil, err
	}
	if r.git, err = findProgram(append(untrusted, outermostTop(r.folders.tree))); err != nil {
		return nil, err
	}
	shallowCommits, err := readPlain(filepath.Join(r.folders.common, "shallow"), smallFileLimit)
	if err != nil {
		return nil, err
	}
	r.shallowCommits = strings.Fields(shallowCommits)
	if err := r.prepare(); err != nil {
		return nil, r.unreadable(err)
	}
	if err := r.checkOwnership(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// prepare makes the private repository, unless it is there.
func (r *Repository) prepare() error {
	if r.private != nil {
		return nil
	}
	private, err := newPrivateRepository(r.git, r.folders)
	if err != nil {
		return err
	}
	r.private = private
	r.settings = private.settings
	return nil
}

// Close ends git's processes, and removes its temporary folder. A later read needs another Close.
func (r *Repository) Close() error {
	if r.private == nil {
		return nil
	}
	private := r.private
	r.private = nil
	return private.remove()
}

// run gives the output of a command that takes no input.
func (r *Repository) run(ctx context.Context, arguments ...string) (string, error) {
	if err := r.prepare(); err != nil {
		return "", err
	}
	return r.private.run(ctx, nil, "", arguments...)
}

// ask puts a request to a command that stays for the next.
func (r *Repository) ask(ctx context.Context, command, request string, read answerReader) error {
	if err := r.prepare(); err != nil {
		return err
	}
	return r.private.ask(ctx, command, request, read)
}

// unreadable adds to a failure its likely cause, and the next step.
func (r *Repository) unreadable(cause error) error {
	exit, isExit := errors.AsType[*exitError](cause)
	var advice string
	switch {
	case errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded):
		return cause
	case r.private == nil || !isExit && !errors.Is(cause, errMissing):
		return fmt.Errorf("cannot read the repository of %s: %w", r.Top, cause)
	case isExit && strings.Contains(exit.stderr, "unknown repository extension"):
		return r.tooOld()
	// The folder that git names is the private one.
	case isExit && strings.Contains(exit.stderr, "not a git repository"):
		return fmt.Errorf("cannot read the repository of %s: its HEAD names neither a branch nor a commit", r.Top)
	case r.private.objects.lost != "":
		advice = fmt.Sprintf(
			"it borrows objects from %s, which is gone: put that back, or use a fresh clone",
			r.private.objects.lost,
		)
	case r.settings.isPartial:
		advice = "it is a partial clone, and bugmap never fetches: `git fetch --refetch --no-filter` gets what it lacks"
	default:
		advice = "`git fsck` looks for damage"
	}
	return fmt.Errorf("cannot read the repository of %s (%w): %s", r.Top, cause, advice)
}

func (r *Repository) tooOld() error {
	need := "has SHA-256 ids, which need git 2.29"
	if r.settings.hasReftable {
		need = "keeps its refs in a reftable, which needs git 2.45"
	}
	version, _ := r.run(context.Background(), "version") // the path says enough without it
	return fmt.Errorf("the repository of %s %s or later, and %s is too old (%s): put a newer one "+
		"first on PATH, or set GIT to its path",
		r.Top, need, r.git.path, strings.TrimSpace(version))
}
