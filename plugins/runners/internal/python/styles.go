package python

import (
	"regexp"
	"strings"
)

// This file rewrites the tracebacks of IPython, which notebooks show, and of rich, as Python itself prints them.

const nativeLine = `  File "${file}", line ${line}, in ${function}`

var (
	// ipythonFrame is that of version 8 and later. Code outside functions has no name.
	ipythonFrame = regexp.MustCompile(
		`(?m)^[ \t>]*File (?P<file>[^"\n]+\.py):(?P<line>\d+)(?:, in (?:\S*\.)?(?P<function>[^\s(.]+).*)?\r?$`,
	)
	// oldIPythonFrame has its line's number only at the arrow in the code below it.
	oldIPythonFrame = regexp.MustCompile(
		`(?m)^[ \t]*(?P<file>\S.*\.py) in (?P<function>[^\s(]+).*\n(?: +\d+.*\n)*[ \t]*-*> (?P<line>\d+) `,
	)
	// boxedFrame lacks a space where rich has wrapped it.
	boxedFrame = regexp.MustCompile(`^(?P<file>.+\.py):(?P<line>\d+) ?in ?(?P<function>\S+)$`)
)

// inNativeStyle looks for a plain text first, since most traces are a test's output and the expressions are slow.
func inNativeStyle(trace string) string {
	if strings.Contains(trace, "  Traceback (most recent call last)") || strings.Contains(trace, "-> ") {
		trace = ipythonFrame.ReplaceAllString(trace, nativeLine)
		trace = oldIPythonFrame.ReplaceAllString(trace, nativeLine+"\n")
	}
	if strings.Contains(trace, "─ Traceback ") {
		trace = withoutBox(trace)
	}
	return trace
}

// withoutBox keeps only the frames of what rich puts in a box. It wraps a long one over several lines.
func withoutBox(trace string) string {
	const longestFrame = 2000
	var plain strings.Builder
	frame := ""
	for line := range strings.Lines(trace) {
		text, isBoxed := strings.CutPrefix(strings.TrimSpace(line), "│ ")
		text = strings.TrimRight(text, " │")
		isCode := strings.HasPrefix(text, " ") || strings.HasPrefix(text, "❱")
		switch {
		case !isBoxed:
			plain.WriteString(line)
			frame = ""
		case text == "" || isCode || len(frame) > longestFrame:
			frame = ""
		case boxedFrame.MatchString(frame + text):
			plain.WriteString(boxedFrame.ReplaceAllString(frame+text, nativeLine+"\n"))
			frame = ""
		default:
			frame += text
		}
	}
	return plain.String()
}
