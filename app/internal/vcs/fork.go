package vcs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Fork gives the latest commit that HEAD shares with a revision. go-git's own search fails at the edge of a shallow
// clone, even when the answer lies within it.
func (r *Repository) Fork(revision string) (string, error) {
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
		commit, err := r.commit(name)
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
			if parent, err := object.GetCommit(r.storage, hash); err == nil {
				reach(parent, reached[commit.Hash])
			} else if !errors.Is(err, plumbing.ErrObjectNotFound) {
				return "", unreadable(r.Top, err)
			}
		}
	}
	return "", r.lacks(fmt.Sprintf("commit that HEAD shares with %q", revision))
}
