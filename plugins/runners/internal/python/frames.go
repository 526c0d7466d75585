package python

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var (
	// Python's own, with or without the margin of an exception group or of pytest, and faulthandler's.
	nativeFrame = regexp.MustCompile(`File "([^"]+)", line (\d+)(?:,? in(?: (.+))?)?$`)
	// pytest's short style ends in "in f". The long style ends in nothing, or in the type of the exception.
	pytestFrame = regexp.MustCompile(`^(\S.*\.py):(\d+):(?: in (\S+)| [A-Za-z_][\w.]*)?$`)
	definition  = regexp.MustCompile(`^[> ]   (?:async )?def (\w+)`)
	// pytest heads each failure with its name between underscores.
	failureHeading = regexp.MustCompile(`^_+ .*[^_ ].* _+$`)
)

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame { return parseFrames(trace) }

// printedStack is innermost first. Its margin grows with each exception group around it.
type printedStack struct {
	frames []sdk.Frame
	margin int
	// isUnrelated means that it is a traceback of its own, which no earlier error led to.
	isUnrelated bool
}

// parseFrames puts the last of several unrelated tracebacks first, as a program went on after the others.
func parseFrames(trace string) (frames []sdk.Frame) {
	stacks := parseStacks(inNativeStyle(trace))
	seen := map[sdk.Frame]bool{}
	end := len(stacks)
	for start := end - 1; start >= 0; start-- {
		if start > 0 && !stacks[start].isUnrelated {
			continue
		}
		for _, frame := range causesFirst(stacks[start:end]) {
			if !seen[frame] {
				seen[frame] = true
				frames = append(frames, frame)
			}
		}
		end = start
	}
	return frames
}

// causesFirst gives stacks in the order they were printed, which puts a cause before what it led to. The members of an
// exception group are printed after it, and are put before it.
func causesFirst(stacks []printedStack) (frames []sdk.Frame) {
	var groups []printedStack
	for _, stack := range append(slices.Clone(stacks), printedStack{}) {
		for len(groups) > 0 && (groups[len(groups)-1].margin >= stack.margin || groups[len(groups)-1].margin == 0) {
			frames = append(frames, groups[len(groups)-1].frames...)
			groups = groups[:len(groups)-1]
		}
		groups = append(groups, stack)
	}
	return frames
}

// groupMargin is what stands before the heading of a stack in an exception group.
var groupMargin = regexp.MustCompile(` +[|+] (?:Exception Group )?Traceback `)

func marginOf(heading string) int {
	margin := groupMargin.FindString(heading)
	return len(margin) - len(strings.TrimLeft(margin, " "))
}

func parseStacks(trace string) (stacks []printedStack) {
	var margin int
	var stack []sdk.Frame
	var innermostFirst, isUnrelated, followsCause bool
	var function string
	endStack := func() {
		if !innermostFirst {
			slices.Reverse(stack)
		}
		if stack != nil {
			stacks = append(stacks, printedStack{stack, margin, isUnrelated})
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
			margin = marginOf(line)
			isUnrelated = margin == 0 && !followsCause && strings.Contains(line, "(most recent call last)")
			followsCause = strings.Contains(line, "above exception")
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
	return stacks
}
