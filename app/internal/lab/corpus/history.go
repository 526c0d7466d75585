package corpus

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"bugmap/app/internal/project"
	"bugmap/app/internal/project/vcs"
	"bugmap/plugins"
)

var (
	saysFix = regexp.MustCompile(`(?i)\b(bug)?fix(e[sd]|ing)?\b`)
	// hintsAtFix counts only for a commit that also changes a test.
	hintsAtFix = regexp.MustCompile(
		`(?i)\b(bugs?|npe|crash\w*|regression|incorrect\w*|wrong\w*|broken|fail\w*|correct\w*|` +
			`handle|prevent|avoid|should|don't|doesn't|not)\b`,
	)
	saysNotBug = regexp.MustCompile(
		`(?i)\b(typos?|spelling|lint\w*|(java)?docs?|docstrings?|documentation|comments?|build|compil(e|` +
			`ation)|ci|style|format(ting)?|warnings?|pep8|flake8|checkstyle|sonar|` +
			`deprecat\w+|revert|refactor\w*|clean ?up)\b`,
	)
)

// minedFileLimit keeps generated files from slowing the walk.
const minedFileLimit = 512 << 10

// ErrShallow comes with the fixes that FromHistory found before a shallow clone ended.
var ErrShallow = vcs.ErrShallow

// FromHistory mines up to most bugs from a repository, the latest first. A bug is a commit whose subject
// says fix, and that changes a few lines of one source file, tests aside.
// With vcs.ErrShallow, it also returns the bugs that it did find. It tells notice of each fix that it cannot outline.
func FromHistory(
	ctx context.Context,
	folder string,
	host *plugins.Host,
	most int,
	progress func(found int),
	notice func(message string),
) (bugs []Bug, err error) {
	if most == 0 {
		return nil, nil
	}
	// A fix that was carried to another branch is still one bug.
	seen := map[string]bool{}
	err = vcs.Walk(ctx, folder, func(commit vcs.Commit) (bool, error) {
		bug, found, err := bugOf(ctx, commit, host)
		if err != nil {
			return true, skipFailure(err, commit, notice)
		}
		if found && !seen[bug.Buggy] {
			seen[bug.Buggy], bug.Project = true, projectOf(folder)
			bugs = append(bugs, bug)
			progress(len(bugs))
		}
		return len(bugs) < most, nil
	})
	return bugs, err
}

// skipFailure tells notice of a plugin's failure on one commit's file, which need not end a walk of the history. It
// returns any other error as it is.
func skipFailure(err error, commit vcs.Commit, notice func(message string)) error {
	failure, isFailure := errors.AsType[*plugins.Failure](err)
	if !isFailure || failure.Reason == plugins.Unloadable || failure.Reason == plugins.Disabled {
		return err
	}
	notice(fmt.Sprintf("commit %.12s is left out: %v", commit.ID, failure))
	return nil
}

func projectOf(folder string) string {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return filepath.Base(folder)
}

// ChangesOfFix gives the source files that a commit changes, and the paths of its tests, if it seems to fix a bug.
func ChangesOfFix(
	ctx context.Context,
	commit vcs.Commit,
	host *plugins.Host,
) (sources []vcs.Change, tests []string, err error) {
	certain := saysFix.MatchString(commit.Subject)
	if !certain && !hintsAtFix.MatchString(commit.Subject) || saysNotBug.MatchString(commit.Subject) {
		return nil, nil, nil
	}
	changes, err := commit.Changes(ctx)
	for _, change := range changes {
		if project.LooksLikeTestCode(change.Path) {
			tests = append(tests, change.Path)
		} else if host.ForFile(change.Path) != nil {
			sources = append(sources, change)
		}
	}
	if !certain && len(tests) == 0 {
		return nil, nil, err
	}
	return sources, tests, err
}

func bugOf(ctx context.Context, commit vcs.Commit, host *plugins.Host) (bug Bug, found bool, err error) {
	changes, tests, err := ChangesOfFix(ctx, commit, host)
	if err != nil || len(changes) != 1 {
		return bug, false, err
	}
	before, after, err := changes[0].Contents(minedFileLimit)
	if err != nil || before == "" || after == "" {
		return bug, false, err
	}
	plugin := host.ForFile(changes[0].Path)
	bug, found, err = extractBug(ctx, plugin, pairOf(before, after))
	bug.ID = commit.ID
	bug.Tested = len(tests) > 0
	return bug, found, err
}
