package vcs

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// ErrNoCommits means that HEAD names nothing yet.
var ErrNoCommits = errors.New("no commits")

// needsConfig matches the revisions that git resolves through a branch's configuration.
var needsConfig = regexp.MustCompile(`(?i)@\{(u|upstream|push)\}`)

// Head gives the commit that is checked out, or "" before the first.
func (r *Repository) Head() (string, error) {
	id, err := r.run(context.Background(), "rev-parse", "--quiet", "--verify", "HEAD")
	if isSilentExitOne(err) { // this fails too, unless HEAD is a branch with no commit yet
		_, err = r.run(context.Background(), "symbolic-ref", "HEAD")
	}
	if err != nil {
		return "", r.unreadable(err)
	}
	return strings.TrimSpace(id), nil
}

// Resolve gives the id of a revision, such as HEAD~2 or a branch.
func (r *Repository) Resolve(revision string) (string, error) {
	if revision == "HEAD" { // this way reads no object
		head, err := r.Head()
		if err == nil && head == "" {
			err = fmt.Errorf("%s has %w", r.Top, ErrNoCommits)
		}
		return head, err
	}
	if needsConfig.MatchString(revision) {
		return "", fmt.Errorf("%q depends on the repository's configuration, which git is not given: "+
			"name the branch, as in origin/main", revision)
	}
	if strings.Contains(revision, "..") && !strings.Contains(revision, ":/") {
		return "", fmt.Errorf("%q is a range: name only the commit that it starts from", revision)
	}
	notFound := r.missingCommit(fmt.Sprintf("commit %q", revision))
	if strings.ContainsAny(revision, "\n\x00") {
		return "", notFound
	}
	found, err := r.describe(revision)
	if err == nil && found.kind == "tag" {
		found, err = r.describe(found.id + "^{commit}")
	}
	switch {
	case errors.Is(err, errAmbiguous):
		return "", fmt.Errorf("more than one object's id starts with %q: give more of it", revision)
	case errors.Is(err, errMissing) && r.private.objects.lost == "":
		return "", notFound
	case err != nil:
		return "", r.unreadable(err)
	case found.kind != "commit":
		return "", notFound
	}
	return found.id, nil
}

// HasFolder reports whether a commit has a folder, given by its path from the top. A submodule is none.
func (r *Repository) HasFolder(commitID, folder string) (bool, error) {
	if strings.ContainsAny(folder, "\n\x00") { // git cannot be asked for such a name
		return false, nil
	}
	_, err := r.describe(commitID + ":" + folder + "/")
	if errors.Is(err, errMissing) {
		return false, nil
	}
	return err == nil, err
}

// Fork gives the latest commit that HEAD shares with a revision.
func (r *Repository) Fork(revision string) (string, error) {
	other, err := r.Resolve(revision)
	if err != nil {
		return "", err
	}
	head, err := r.Resolve("HEAD")
	if err != nil {
		return "", err
	}
	fork, err := r.run(context.Background(), "merge-base", other, head)
	if isSilentExitOne(err) {
		return "", r.missingCommit(fmt.Sprintf("commit that HEAD shares with %q", revision))
	}
	if err != nil {
		return "", r.unreadable(err)
	}
	return strings.TrimSpace(fork), nil
}

func (r *Repository) missingCommit(what string) error {
	if len(r.shallowCommits) > 0 {
		return fmt.Errorf("there is no %s in this shallow clone: fetch more of its history", what)
	}
	return fmt.Errorf("there is no %s in %s", what, r.Top)
}

// ShallowBoundary names the commits at which a shallow clone ends. It is empty for a whole one.
func (r *Repository) ShallowBoundary() string { return strings.Join(r.shallowCommits, "") }
