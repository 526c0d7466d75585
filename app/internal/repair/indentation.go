package repair

import (
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func indentOf(lines string) string { return lines[:len(lines)-len(strings.TrimLeft(lines, " \t"))] }

// reindent moves lines sideways, so that the first has the given indentation.
func reindent(lines, indent string) string {
	var moved strings.Builder
	for line := range strings.Lines(lines) {
		rest, isUnder := strings.CutPrefix(line, indentOf(lines))
		if isUnder && !source.IsBlank(line) {
			line = indent + rest
		}
		moved.WriteString(line)
	}
	return moved.String()
}

// stepOf gives what a function's body is indented by, or "" if it has no lines of its own.
func stepOf(file *source.File, outline *sdk.Outline, function sdk.Function) string {
	outer := indentOf(file.Slice(LinesOf(file, function)))
	for _, statement := range outline.Statements {
		if !function.Body.Holds(statement.Span) {
			continue
		}
		step, isUnder := strings.CutPrefix(indentOf(file.Line(file.LineAt(statement.Start))), outer)
		if isUnder && step != "" {
			return step
		}
	}
	return ""
}

// restep changes each step by which lines stand further in than the first.
func restep(lines, from, to string) string {
	if from == "" || to == "" {
		return lines
	}
	outer := indentOf(lines)
	var changed strings.Builder
	for line := range strings.Lines(lines) {
		rest, isUnder := strings.CutPrefix(line, outer)
		if isUnder {
			changed.WriteString(outer)
		}
		for isUnder && strings.HasPrefix(rest, from) {
			changed.WriteString(to)
			rest = rest[len(from):]
		}
		changed.WriteString(rest)
	}
	return changed.String()
}
