package diagnose

import (
	"fmt"
	"slices"
	"strings"
)

// Notes tell the user what limits a result, each once.
type Notes []string

// Add leaves out a note that is there already.
func (n *Notes) Add(format string, values ...any) {
	note := fmt.Sprintf(format, values...)
	if !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return line
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// LastLines gives the end of an output on one line.
func LastLines(output string) string {
	const mostLines, mostBytes = 6, 600
	lines := slices.DeleteFunc(
		strings.Split(output, "\n"),
		func(line string) bool { return strings.TrimSpace(line) == "" },
	)
	end := strings.Join(lines[max(len(lines)-mostLines, 0):], " | ")
	end = strings.Join(strings.Fields(end), " ")
	return strings.ToValidUTF8(end[max(len(end)-mostBytes, 0):], "")
}
