package report

import (
	"fmt"
	"strings"
)

// Heading writes a place, and a remark on it.
func (t Terminal) Heading(out *strings.Builder, place, remark string) {
	fmt.Fprintln(out, t.paint(bold, Plain(place))+"  "+Plain(remark))
}

// Diff writes the hunks of a unified diff of one file. The + and - marks make it readable without colour.
func (t Terminal) Diff(out *strings.Builder, diff string) {
	const red, green = "31", "32"
	_, hunks, _ := strings.Cut(diff, "\n@@")
	for line := range strings.Lines("@@" + hunks) {
		text := Plain(strings.TrimSuffix(line, "\n"))
		if codes := map[byte]string{'@': faint, '-': red, '+': green}[line[0]]; codes != "" {
			text = t.paint(codes, text)
		}
		fmt.Fprintln(out, text)
	}
	fmt.Fprintln(out)
}
