package redtests

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

const harmlessHunks = 9

// ErrNoRegression means that a bug cannot be made into one hunk of ten.
var ErrNoRegression = errors.New("its fix is not one hunk, or it has too few other suspects")

// RunAsRegression makes a stored bug an uncommitted change of its fix, beside nine harmless changes of the lines that
// rank highest without them. It reports whether a line of the guilty hunk then comes first.
func (r *Runner) RunAsRegression(ctx context.Context, bug *Bug) (isFirst bool, err error) {
	clone := r.cloneOf(bug.Repository)
	if err := r.checkOut(ctx, clone, bug.Commit); err != nil {
		return false, err
	}
	f, err := readFix(ctx, clone, bug.Commit, r.Core.Plugins())
	if err != nil {
		return false, err
	}
	if len(f.hunks) != 1 {
		return false, ErrNoRegression
	}
	path := slices.Collect(maps.Keys(f.buggy))[0]
	guilty := func(place sdk.Frame, margin int) bool {
		return place.File == path && isNear(f.hunks[0], place.Line, margin)
	}
	contents, isTen := withHarmlessHunks(bug, f.buggy, func(place sdk.Frame) bool { return guilty(place, 2) })
	if !isTen {
		return false, ErrNoRegression
	}
	head, err := vcs.At(clone, "HEAD")
	if err != nil {
		return false, err
	}
	err = r.inCopy(ctx, clone, nil, func(c checkout) error {
		failing := diagnose.IDsOf(bug.Facts.TestsAt(bug.Facts.Failing))
		c.options.First = func(t sdk.Test) bool {
			return slices.ContainsFunc(failing, func(id string) bool { return strings.HasPrefix(id+"/", t.ID+"/") })
		}
		c.options.Recent = []diagnose.Base{{Snapshot: head, Changes: "The uncommitted changes"}}
		if _, err := c.harness.Plant(contents); err != nil {
			return err
		}
		session, err := repair.Begin(ctx, c.project, c.harness, c.options)
		if err != nil {
			return err
		}
		err = session.Refine(ctx)
		isFirst = slices.ContainsFunc(session.Ranking().Leaders(1), func(first sdk.Frame) bool {
			return guilty(first, 0) || isMarkedFor(session.Ranking().Facts, first, f.hunks[0], path)
		})
		return err
	})
	return isFirst, err
}

// isNear takes a line of the text before a fix. Where the fix only adds lines, it is that which follows them.
func isNear(h patch.Hunk, line, margin int) bool {
	return line >= h.Line-margin && line < h.Line+max(h.Deleted, 1)+margin
}

// isMarkedFor reports whether a line stands for a hunk that has no code of its own, as the statement after it does.
func isMarkedFor(facts *diagnose.Facts, place sdk.Frame, h patch.Hunk, path string) bool {
	file := facts.Files[path]
	return place.File == path && slices.ContainsFunc(facts.Reverts, func(revert diagnose.Revert) bool {
		suspect, _ := file.SuspectAt(place.Line)
		return len(revert.Edits) == 1 && file.LineAt(revert.Edits[0].Start) == h.Line &&
			slices.Contains(revert.Suspects, suspect)
	})
}

// withHarmlessHunks adds a space to the end of lines, which no language minds and which moves no line.
func withHarmlessHunks(
	bug *Bug,
	buggy map[string][]byte,
	isTaken func(sdk.Frame) bool,
) (contents map[string][]byte, isEnough bool) {
	ranking := bug.Rank(AfterEdits)
	edits := map[string][]source.Edit{}
	changed := map[sdk.Frame]bool{}
	for _, place := range ranking.Leaders(len(bug.Facts.Suspects)) {
		file := bug.Facts.Files[place.File]
		suspect, _ := file.SuspectAt(place.Line)
		candidate := ranking.Scores.Facts.Candidates[suspect]
		touches := changed[sdk.Frame{File: place.File, Line: place.Line - 1}] ||
			changed[sdk.Frame{File: place.File, Line: place.Line + 1}]
		// The end of any other line may be in a string.
		isSafe := !candidate.Continues && !strings.ContainsAny(candidate.Code, "`\\") &&
			!strings.Contains(candidate.Code, `"""`) && !strings.Contains(candidate.Code, "'''")
		if len(changed) < harmlessHunks && isSafe && !touches && !isTaken(place) {
			changed[place] = true
			end := file.LineSpan(place.Line).End - 1
			edits[place.File] = append(
				edits[place.File],
				source.Edit{Span: source.Span{Start: end, End: end}, Replacement: " "},
			)
		}
	}
	contents = maps.Clone(buggy)
	for path, own := range edits {
		contents[path] = source.Splice(bug.Facts.Files[path].Content, own...)
	}
	return contents, len(changed) == harmlessHunks
}
