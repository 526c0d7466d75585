package corpus

import (
	"context"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// mostChangedLines counts lines deleted and lines inserted. A larger change is seldom one fault.
const mostChangedLines = 10

// hunk replaces deleted lines from line on with inserted lines, which stand from newLine on.
type hunk struct{ line, deleted, newLine, inserted int }

func hunksOf(before, after string) (hunks []hunk, changed int) {
	at, open := hunk{line: 1, newLine: 1}, false
	for _, part := range diff.Do(before, after) {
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

// label cuts out the function that a small change lies in, and marks its faulty lines.
func label(ctx context.Context, plugin *plugins.Plugin, before, after *source.File) (bug Bug, found bool, err error) {
	hunks, changed := hunksOf(before.Text, after.Text)
	if changed == 0 || changed > mostChangedLines {
		return bug, false, nil
	}
	oldOutline, err := plugin.Outline(ctx, []byte(before.Text))
	if err != nil {
		return bug, false, err
	}
	newOutline, err := plugin.Outline(ctx, []byte(after.Text))
	if err != nil {
		return bug, false, err
	}
	first, last, found := enclosingFunction(before, oldOutline, hunks)
	if !found {
		return bug, false, nil
	}

	oldCode, newCode := before.CodeLines(oldOutline), after.CodeLines(newOutline)
	isCode := func(line string) bool { return line != "" }
	bug.Omission = true
	for _, h := range hunks {
		deleted, inserted := oldCode[h.line:][:h.deleted], newCode[h.newLine:][:h.inserted]
		switch {
		case slices.Equal(strings.Fields(strings.Join(deleted, " ")), strings.Fields(strings.Join(inserted, " "))):
			// Only comments or white space changed.
		case slices.ContainsFunc(deleted, isCode):
			for i, line := range deleted {
				if isCode(line) {
					bug.FaultyLines, bug.Omission = append(bug.FaultyLines, h.line+i-first+1), false
				}
			}
		default:
			if next := slices.IndexFunc(oldCode[h.line:last+1], isCode); next >= 0 {
				bug.FaultyLines = append(bug.FaultyLines, h.line+next-first+1)
			}
		}
	}
	bug.FaultyLines = slices.Compact(bug.FaultyLines)
	start, end := before.LineSpan(first).Start, before.LineSpan(last).End
	bug.Buggy, bug.Fixed = before.Text[start:end], after.Text[start:end+len(after.Text)-len(before.Text)]
	return bug, len(bug.FaultyLines) > 0, nil
}

// enclosingFunction gives the lines of the innermost named function that holds every hunk.
func enclosingFunction(file *source.File, outline *sdk.Outline, hunks []hunk) (first, last int, found bool) {
	top, bottom := hunks[0], hunks[len(hunks)-1]
	for _, function := range slices.Backward(outline.Functions) {
		first, last = file.LineAt(function.Start), file.LineAt(function.End-1)
		// Lines inserted just before a function, or just after it, are not in it.
		if function.Name != "" && (first < top.line || first == top.line && top.deleted > 0) && bottom.line+max(bottom.deleted, 1)-1 <= last {
			return first, last, true
		}
	}
	return 0, 0, false
}
