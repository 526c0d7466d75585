package corpus

import (
	"strings"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"bugmap/app/internal/source"
)

// hunk replaces deleted lines from line on with inserted lines, which stand from newLine on.
type hunk struct{ line, deleted, newLine, inserted int }

func (h hunk) size() int { return h.deleted + h.inserted }

func hunksOf(before, after *source.File) (hunks []hunk, changed int) {
	// Most of a file is the same at both ends, and the diff is slow to find that out.
	first, oldLast, newLast := 1, before.LineCount(), after.LineCount()
	for first <= min(oldLast, newLast) && before.Line(first) == after.Line(first) {
		first++
	}
	for first <= min(oldLast, newLast) && before.Line(oldLast) == after.Line(newLast) {
		oldLast, newLast = oldLast-1, newLast-1
	}
	at, open := hunk{line: first, newLine: first}, false
	for _, part := range diff.Do(linesText(before, first, oldLast), linesText(after, first, newLast)) {
		count := strings.Count(part.Text, "\n")
		if part.Type == diffmatchpatch.DiffEqual {
			at.line, at.newLine, open = at.line+count, at.newLine+count, false
			continue
		}
		if !open {
			hunks, open = append(hunks, at), true
		}
		if last := &hunks[len(hunks)-1]; part.Type == diffmatchpatch.DiffDelete {
			last.deleted, at.line = last.deleted+count, at.line+count
		} else {
			last.inserted, at.newLine = last.inserted+count, at.newLine+count
		}
		changed += count
	}
	return hunks, changed
}

// linesText is the lines from first to last, which may be none.
func linesText(file *source.File, first, last int) string {
	if last < first {
		return ""
	}
	return file.Text[file.LineSpan(first).Start:file.LineSpan(last).End]
}
