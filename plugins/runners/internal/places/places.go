// Package places finds the files and lines that the output of any tool names. It imports only the SDK and paths.
package places

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var (
	pathAndLine = regexp.MustCompile(
		`((?:\b[A-Za-z]:)?[^\s:"'()\[\]<>,=]+\.[A-Za-z]\w{0,5})(?::|", line |:line | line |\()(\d+)`,
	)
	rustCall = regexp.MustCompile(`^\s*\d+:\s+(?:0x[0-9a-f]+ - )?(.+?)(?:::h[0-9a-f]{16})?\s*$`)
	jvmCall  = regexp.MustCompile(`\bat (?:\S*/)?((?:[\w$]+\.)*)([\w$]+\.[^.(]+)\([\w$]+\.\w+:\d+\)`)
	// Such a file could be taken for a project's file of the same name.
	rustLibrary = regexp.MustCompile(
		`^/rustc/|/\.cargo/(?:registry|git)/|/rustlib/src/|^library/(?:core|std|alloc|test)/`,
	)
)

// Find finds each place that a text names, once.
func Find(text string) (frames []sdk.Frame) {
	places := map[sdk.Frame]int{}
	previous := ""
	for line := range strings.Lines(text) {
		// A compiler's warnings come before a failure in the output of a build.
		if !strings.Contains(line, ".") || strings.Contains(line, ": warning") ||
			strings.HasPrefix(previous, "warning") {
			previous = line
			continue
		}
		if match := pathAndLine.FindStringSubmatch(
			line,
		); match != nil &&
			!rustLibrary.MatchString(paths.Slashed(match[1])) {
			number, _ := strconv.Atoi(match[2])
			frame := sdk.Frame{File: path.Clean(paths.Slashed(match[1])), Line: number}
			function := ""
			if call := jvmCall.FindStringSubmatch(line); call != nil {
				frame.File = strings.ReplaceAll(call[1], ".", "/") + frame.File
				function = call[2]
			} else if call := rustCall.FindStringSubmatch(previous); call != nil && strings.HasSuffix(frame.File, ".rs") {
				function = call[1]
			}
			if _, seen := places[frame]; !seen {
				places[frame], frames = len(frames), append(frames, frame)
			}
			if known := &frames[places[frame]]; known.Function == "" {
				known.Function = function
			}
		}
		previous = line
	}
	// Python alone puts the innermost call last.
	if len(frames) > 0 && strings.HasSuffix(frames[0].File, ".py") {
		slices.Reverse(frames)
	}
	return frames
}
