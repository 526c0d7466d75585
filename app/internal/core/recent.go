package core

import (
	"errors"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/project/vcs"
)

// mainBranches are the usual names of the branch that others start from.
var mainBranches = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}

// recentBases gives HEAD and, if it is ahead of the main branch, the commit where it left that.
func recentBases(folder string) ([]diagnose.Base, error) {
	repository, err := vcs.OpenRepository(folder)
	if errors.Is(err, vcs.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer repository.Close()
	head, err := repository.Head()
	if head == "" || err != nil {
		return nil, err
	}
	if err := repository.CheckOldTextMayBeShown(); err != nil {
		return nil, err
	}
	snapshot, err := repository.SnapshotOf(folder, head)
	if err != nil {
		return nil, err
	}
	bases := []diagnose.Base{{Snapshot: snapshot, Changes: "The uncommitted changes"}}
	branch, fork := findFork(repository)
	if fork == "" || fork == head {
		return bases, nil
	}
	snapshot, err = repository.SnapshotOf(folder, fork)
	if err != nil {
		return nil, err
	}
	return append(bases, diagnose.Base{Snapshot: snapshot, Changes: "The changes since " + branch}), nil
}

// findFork gives nothing if HEAD shares no commit with a main branch.
func findFork(repository *vcs.Repository) (branch, fork string) {
	for _, branch := range mainBranches {
		if fork, err := repository.Fork(branch); err == nil {
			return branch, fork
		}
	}
	return "", ""
}
