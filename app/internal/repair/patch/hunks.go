// Package patch is changes to text as plain data: found by comparing, shown as diffs, and applied to files safely.
// It imports source and store.
package patch

import (
	"slices"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"

	"bugmap/app/internal/source"
)

// Hunk replaces Deleted lines from Line on with Inserted lines, which stand from NewLine on.
type Hunk struct{ Line, Deleted, NewLine, Inserted int }

// Size counts the lines of both sides.
func (h Hunk) Size() int { return h.Deleted + h.Inserted }

// Hunks compares two texts line by line, and adds up the sizes.
func Hunks(before, after *source.File) (hunks []Hunk, changed int) {
	return hunksOfLines(linesOf(before.Text), linesOf(after.Text))
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

func hunksOfLines(before, after []string) (hunks []Hunk, changed int) {
	// Most of a file is the same at both ends, and the diff is slow to find that out.
	at := Hunk{Line: 1, NewLine: 1}
	open := false
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before = before[1:]
		after = after[1:]
		at.Line++
		at.NewLine++
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	for _, part := range diffLines(strings.Join(before, ""), strings.Join(after, "")) {
		count := len(linesOf(part.Text))
		if part.Type == diffmatchpatch.DiffEqual {
			at.Line += count
			at.NewLine += count
			open = false
			continue
		}
		if !open {
			hunks = append(hunks, at)
			open = true
		}
		if last := &hunks[len(hunks)-1]; part.Type == diffmatchpatch.DiffDelete {
			last.Deleted += count
			at.Line += count
		} else {
			last.Inserted += count
			at.NewLine += count
		}
		changed += count
	}
	return hunks, changed
}

// diffLines compares whole lines, however long that takes. go-udiff's own search stops at about 100 differences, and
// then reports unchanged lines as changed.
func diffLines(before, after string) []diffmatchpatch.Diff {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = time.Hour // with no limit at all, the library leaves out a step that speeds up large texts
	from, to, lines := differ.DiffLinesToRunes(before, after)
	return differ.DiffCharsToLines(differ.DiffMainRunes(from, to, false), lines)
}

// Revert gives the edit of after that takes one of its hunks back.
func (h Hunk) Revert(before, after *source.File) source.Edit {
	return source.Edit{
		Span:        after.LinesSpan(h.NewLine, h.NewLine+h.Inserted-1),
		Replacement: before.Lines(h.Line, h.Line+h.Deleted-1),
	}
}

// RevertLater gives the edits of now that take back the change from before to after. It fails if the lines of that
// change, or the places of its deletions, have changed again since.
func RevertLater(before, after, now *source.File) (edits []source.Edit, ok bool) {
	made, _ := Hunks(before, after)
	since, _ := Hunks(after, now)
	for _, h := range made {
		moved := h
		for _, later := range since {
			from := max(h.NewLine, later.Line)
			to := min(h.NewLine+h.Inserted, later.Line+later.Deleted)
			switch {
			case from < to || from == to && min(h.Inserted, later.Deleted) == 0:
				return nil, false
			case later.Line < h.NewLine:
				moved.NewLine += later.Inserted - later.Deleted
			}
		}
		edits = append(edits, moved.Revert(before, now))
	}
	return edits, true
}
