package repair

import (
	"strings"

	"bugmap/app/internal/source"
)

// lead gives the function's lines before the span, if they are few. A chat model that is asked for the missing lines
// mostly writes the whole function. So its reply is made to start with these, and is ended where the gap is over.
func (q Question) lead() string {
	if q.Function == nil {
		return ""
	}
	start := LinesOf(q.File, *q.Function).Start
	if start >= q.Span.Start || q.Span.Start-start > surroundings {
		return ""
	}
	return strings.TrimRight(q.File.Text[start:q.Span.Start], source.Whitespace)
}

// fillingIn gives the lines of a reply's code that belong in the gap, and whether the code goes on past them.
// Code that does not repeat the lead is all filling.
func (q Question) fillingIn(code string) (filling string, isOver bool) {
	_, rest, repeats := strings.Cut(code, q.lead())
	if !repeats || q.lead() == "" {
		return code, false
	}
	_, rest, _ = strings.Cut(rest, "\n")
	next, outermost := "", len(q.File.Text)
	for line := range strings.Lines(q.File.Text[q.Span.End:]) {
		next = line
		if !source.IsBlank(line) {
			break
		}
	}
	for line := range strings.Lines(q.File.Slice(q.Span)) {
		if !source.IsBlank(line) {
			outermost = min(outermost, len(indentOf(line)))
		}
	}
	for line := range strings.Lines(rest) {
		switch {
		case source.IsBlank(line):
		case line == next || filling != "" && len(indentOf(line)) < outermost:
			return filling, true
		default:
			filling += line
		}
	}
	return filling, false
}
