package patch

import (
	"fmt"
	"strings"
)

// contextLines stand on each side of a change.
const contextLines = 3

// Unified gives the diff of a file's own bytes, which git apply takes. It keeps carriage returns and byte order marks.
func Unified(path string, before, after []byte) string {
	from, to := linesOf(string(before)), linesOf(string(after))
	hunks, _ := hunksOfLines(from, to)
	var out strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			if out.WriteString(sign + line); !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	fmt.Fprintf(&out, "diff --git %[1]s %[2]s\n--- %[1]s\n+++ %[2]s\n", quoted("a/"+path), quoted("b/"+path))
	for len(hunks) > 0 {
		count := 1
		for count < len(hunks) && hunks[count].Line-hunks[count-1].Line-hunks[count-1].Deleted <= 2*contextLines {
			count++
		}
		// These are indexes, from 0.
		first, last := hunks[0], hunks[count-1]
		at, end := max(first.Line-1-contextLines, 0), min(last.Line-1+last.Deleted+contextLines, len(from))
		newAt, newEnd := at+first.NewLine-first.Line, end+last.NewLine+last.Inserted-last.Line-last.Deleted
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", min(at+1, end), end-at, min(newAt+1, newEnd), newEnd-newAt)
		for _, h := range hunks[:count] {
			write(" ", from[at:h.Line-1])
			write("-", from[h.Line-1:][:h.Deleted])
			write("+", to[h.NewLine-1:][:h.Inserted])
			at = h.Line - 1 + h.Deleted
		}
		write(" ", from[at:end])
		hunks = hunks[count:]
	}
	return out.String()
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
