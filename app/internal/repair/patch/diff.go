package patch

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Unified gives the diff of a file's own bytes, which git apply takes. It keeps carriage returns and byte order marks.
func Unified(path string, before, after []byte) string {
	oldLines := linesOf(string(before))
	newLines := linesOf(string(after))
	hunks, _ := hunksOfLines(oldLines, newLines)
	starts := []int{0} // the offset of each old line, and of the end
	for i, line := range oldLines {
		starts = append(starts, starts[i]+len(line))
	}
	var edits []udiff.Edit
	for _, h := range hunks {
		inserted := strings.Join(newLines[h.NewLine-1:][:h.Inserted], "")
		edits = append(edits, udiff.Edit{Start: starts[h.Line-1], End: starts[h.Line-1+h.Deleted], New: inserted})
	}
	oldName := quoted("a/" + path)
	newName := quoted("b/" + path)
	// It fails only on edits that overlap or are out of bounds, and hunks are neither.
	body, _ := udiff.ToUnified(oldName, newName, string(before), edits, udiff.DefaultContextLines)
	return fmt.Sprintf("diff --git %s %s\n%s", oldName, newName, body)
}

// quoted writes a path as git does when it holds anything odd.
func quoted(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || r >= 0x7f }) {
		return path
	}
	out := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' || b >= 0x7f {
			out = fmt.Appendf(out, `\%03o`, b)
		} else {
			out = append(out, b)
		}
	}
	return string(out) + `"`
}
