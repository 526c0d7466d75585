package corpus

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"bugmap/app/internal/source"
	"bugmap/app/internal/vcs"
	"bugmap/plugins"
)

var (
	saysFix    = regexp.MustCompile(`(?i)\b(bug)?fix(e[sd]|ing)?\b`)
	saysNotBug = regexp.MustCompile(`(?i)\b(typos?|spelling|lint\w*|docs?|docstrings?|documentation|comments?|build|ci|style|format(ting)?|warnings?)\b`)
	testPath   = regexp.MustCompile(`(?i:(^|[/_.-])(tests?|specs?|testdata|fixtures?)[/_.-])|Tests?\.\w+$`)
)

// minedFileLimit keeps generated files from slowing the walk.
const minedFileLimit = 1 << 20

// FromHistory mines up to most bugs from a repository, the latest first. A bug is a commit whose subject
// says fix, and that changes a few lines inside one function of one source file, tests aside.
// With vcs.ErrShallow, it also returns the bugs that it did find.
func FromHistory(ctx context.Context, folder string, host *plugins.Host, most int, progress func(found int)) (bugs []Bug, err error) {
	if most == 0 {
		return nil, nil
	}
	err = vcs.Walk(ctx, folder, func(commit vcs.Commit) (bool, error) {
		if !saysFix.MatchString(commit.Subject) || saysNotBug.MatchString(commit.Subject) {
			return true, nil
		}
		bug, found, err := bugOf(ctx, commit, host)
		if found {
			bugs = append(bugs, bug)
			progress(len(bugs))
		}
		return len(bugs) < most, err
	})
	return bugs, err
}

func bugOf(ctx context.Context, commit vcs.Commit, host *plugins.Host) (bug Bug, found bool, err error) {
	changes, err := commit.Changes(ctx)
	changes = slices.DeleteFunc(changes, func(c vcs.Change) bool { return host.ForFile(c.Path) == nil || testPath.MatchString(c.Path) })
	if err != nil || len(changes) != 1 {
		return bug, false, err
	}
	before, after, err := changes[0].Contents(minedFileLimit)
	if err != nil || before == "" || after == "" {
		return bug, false, err
	}
	plugin := host.ForFile(changes[0].Path)
	bug, found, err = label(ctx, plugin, source.New("", []byte(before)), source.New("", []byte(after)))
	if failure, ok := errors.AsType[*plugins.Failure](err); ok {
		err = fmt.Errorf("%s in commit %s: %w", changes[0].Path, commit.ID, failure)
	}
	bug.Version, bug.ID, bug.Language, bug.Unit = Version, commit.ID, plugin.Manifest().Language, "function"
	return bug, found, err
}
