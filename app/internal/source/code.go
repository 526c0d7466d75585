package source

import (
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// CodeLines gives each line, by its number, trimmed and with its comments and docstrings blanked.
// A line with no code is "", and so is item 0.
func (f *File) CodeLines(outline *sdk.Outline) []string {
	code := []byte(f.Text)
	for _, prose := range slices.Concat(outline.Comments, outline.Docstrings) {
		for i := prose.Start; i < prose.End; i++ {
			code[i] = ' '
		}
	}
	text := string(code)
	lines := make([]string, f.LineCount()+1)
	for line := 1; line < len(lines); line++ {
		span := f.LineSpan(line)
		lines[line] = strings.Trim(text[span.Start:span.End], Whitespace)
	}
	return lines
}
