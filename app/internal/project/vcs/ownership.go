package vcs

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A project can name any repository of the user's, in its .git file or as an alternate. This file decides what is read
// of one.

const adviceOnAlternates = "run `git repack -a -d`, and then delete .git/objects/info/alternates"

// checkOwnership accepts a repository outside the working tree only if it knows that tree: it names it, as a linked
// worktree's or a submodule's does, or git has used it there, as after `git init --separate-git-dir`.
func (r *Repository) checkOwnership() error {
	if !r.folders.isForeign {
		return nil
	}
	if !leadsTo(r.folders.own, r.settings.worktree, r.folders.tree) {
		recorded, err := r.recordedHere()
		if err != nil {
			return r.unreadable(err)
		}
		if len(recorded) == 0 {
			return fmt.Errorf("%s points out of the project, to a repository that does not know this "+
				"working tree: if they belong together, "+
				"run `git worktree repair` in a linked worktree, or else `git config "+
				"core.worktree \"$PWD\"` at its top", filepath.Join(r.Top, dotGit))
		}
	}
	r.folders.isForeign = false
	return nil
}

// CheckOldTextMayBeShown fails if the repository borrows objects, unless git on this machine has put one of those in
// the working tree. Ids, counts and comparisons show no old text, and need no such check.
func (r *Repository) CheckOldTextMayBeShown() error {
	if err := r.prepare(); err != nil {
		return r.unreadable(err)
	}
	alternates := r.private.objects.alternates()
	if len(alternates) == 0 {
		return nil
	}
	recorded, err := r.recordedHere()
	if err != nil {
		return r.unreadable(err)
	}
	borrowed, err := r.borrowedAmong(context.Background(), slices.Collect(maps.Keys(recorded)))
	if err != nil {
		return r.unreadable(err)
	}
	if len(borrowed) == 0 {
		return fmt.Errorf("%s borrows objects from %s, but holds no file that git checked out from there, so their "+
			"text is not read: if the clone is your own, %s",
			r.Top, alternates[0], adviceOnAlternates)
	}
	return nil
}

// indexRecord matches the start of an entry of `git ls-files --stage --debug -z`: its id, path and ctime.
var indexRecord = regexp.MustCompile(`(?m)^\d+ ([0-9a-f]+) \d\t([^\x00]*)\x00  ctime: (\d+:\d+)$`)

// recordedHere gives the blobs of the files whose ctime is what the index says, to the nanosecond. The system sets that
// time, and no archive can, so only a git that ran on these very files can have recorded it.
func (r *Repository) recordedHere() (map[string]bool, error) {
	listing, err := r.runOnIndex(context.Background(), "ls-files", "--stage", "--debug", "-z")
	if err != nil {
		return nil, err
	}
	blobs := map[string]bool{}
	// By folder: whether no link is on the way, which could lead to the other repository's own files.
	isDirect := map[string]bool{}
	for _, record := range indexRecord.FindAllStringSubmatch(listing, -1) {
		path := filepath.Join(r.folders.tree, record[2])
		folder := filepath.Dir(path)
		if !filepath.IsLocal(record[2]) {
			continue
		}
		if _, isKnown := isDirect[folder]; !isKnown {
			isDirect[folder] = leadsTo(".", folder, folder)
		}
		ctime, err := ctimeOf(path)
		if err == nil && isDirect[folder] && record[3] == fmt.Sprintf("%d:%d", ctime.Unix(), ctime.Nanosecond()) {
			blobs[record[1]] = true
		}
	}
	return blobs, nil
}

// borrowedAmong gives those of some objects that an alternate has.
func (r *Repository) borrowedAmong(ctx context.Context, ids []string) (map[string]bool, error) {
	borrowed := map[string]bool{}
	if len(r.private.objects.alternates()) == 0 {
		return borrowed, nil
	}
	var requests strings.Builder
	for _, id := range ids {
		requests.WriteString(id + "\n")
	}
	variables := []string{"GIT_OBJECT_DIRECTORY=" + r.private.borrowedObjects()}
	answers, err := r.private.run(ctx, variables, requests.String(), "cat-file", "--batch-check=%(objectname)")
	for answer := range strings.Lines(answers) {
		if !strings.HasSuffix(answer, " missing\n") {
			borrowed[strings.TrimSpace(answer)] = true
		}
	}
	return borrowed, err
}
