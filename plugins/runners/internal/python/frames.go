package python

import (
	"bugmap/plugins/runners/internal/paths"

	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

var (
	// Python's own, with or without the margin of an exception group or of pytest, and faulthandler's.
	nativeFrame = regexp.MustCompile(`File "([^"]+)", line (\d+)(?:,? in (.+))?$`)
	// pytest's short style ends in "in f". The long style ends in nothing, or in the type of the exception.
	pytestFrame = regexp.MustCompile(`^(\S.*\.py):(\d+):(?: in (\S+)| [A-Za-z_][\w.]*)?$`)
	definition  = regexp.MustCompile(`^[> ]   (?:async )?def (\w+)`)
	// pytest heads each failure with its name between underscores.
	failureHeading = regexp.MustCompile(`^_+ .*[^_ ].* _+$`)
)

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame { return parseFrames(trace) }

// parseFrames gives the stacks in the order they were printed, which puts a cause before what it led to.
func parseFrames(trace string) (frames []sdk.Frame) {
	var stack []sdk.Frame
	var innermostFirst bool
	var function string
	seen := map[sdk.Frame]bool{}
	endStack := func() {
		if !innermostFirst {
			slices.Reverse(stack)
		}
		for _, frame := range stack {
			if !seen[frame] {
				seen[frame], frames = true, append(frames, frame)
			}
		}
		stack = nil
		innermostFirst = false
	}
	for line := range strings.Lines(trace) {
		line = strings.TrimRight(line, " \r\n")
		var match []string
		switch {
		case strings.Contains(line, `File "`):
			match = nativeFrame.FindStringSubmatch(line)
		case strings.Contains(line, ".py:"):
			match = pytestFrame.FindStringSubmatch(line)
		case strings.Contains(line, "(most recent call ") || strings.Contains(line, "the above exception") ||
			strings.Contains(line, "The above exception") ||
			strings.HasPrefix(line, "_") && failureHeading.MatchString(line):
			endStack()
			innermostFirst = strings.Contains(line, "most recent call first")
			function = ""
		case function == "" && strings.Contains(line, "def "):
			if found := definition.FindStringSubmatch(line); found != nil {
				function = found[1]
			}
		}
		if match == nil || strings.HasPrefix(match[1], "<") {
			continue
		}
		if match[3] != "" {
			function = match[3]
		}
		number, _ := strconv.Atoi(match[2])
		stack = append(stack, sdk.Frame{File: paths.Slashed(match[1]), Line: number, Function: function})
		function = ""
	}
	endStack()
	return frames
}
