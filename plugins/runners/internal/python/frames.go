package python

import (
	"cmp"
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
	pytestFrame    = regexp.MustCompile(`^(\S.*\.py):(\d+):(?: in (\S+)| [A-Za-z_][\w.]*)?$`)
	definition     = regexp.MustCompile(`^[> ]   (?:async )?def (\w+)`)
	raiseStatement = regexp.MustCompile(`\braise\b|\bexit\(`)
	// pytest heads each failure with its name between underscores.
	failureHeading = regexp.MustCompile(`^_+ .*[^_ ].* _+$`)
)

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame { return parseFrames(trace) }

// printedStack is innermost first. Its margin grows with each exception group around it.
type printedStack struct {
	frames []sdk.Frame
	margin int
	// isUnrelated means that it is a traceback of its own. An earlier error did not lead to it, or was being handled
	// when other code crashed.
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
var groupMargin = regexp.MustCompile(`(?:^| +)[|+] (?:Exception Group )?Traceback `)

// marginOf allows for a first line that has lost its spaces.
func marginOf(heading string) int {
	const outermost = 2
	margin := groupMargin.FindString(heading)
	if margin == "" {
		return 0
	}
	return max(len(margin)-len(strings.TrimLeft(margin, " ")), outermost)
}

// stackParser reads a trace line by line.
type stackParser struct {
	stacks  []printedStack
	current printedStack
	// heading is the last line that ended a stack.
	heading string
	// isInHandler means that the current stack was raised while another error was handled. crashes means that its
	// innermost line is shown, and raises nothing on purpose.
	isInHandler, crashes bool
	followsNativeFrame   bool
	// function is that of the source which pytest's long style shows before a frame.
	function string
}

func parseStacks(trace string) []printedStack {
	var p stackParser
	for line := range strings.Lines(trace) {
		p.take(strings.TrimRight(line, " \r\n"))
	}
	p.startStack("")
	return p.stacks
}

func (p *stackParser) take(line string) {
	if p.followsNativeFrame {
		p.crashes = strings.HasPrefix(line, "    ") && !raiseStatement.MatchString(line)
	}
	p.followsNativeFrame = strings.Contains(line, `File "`)
	switch {
	case p.followsNativeFrame:
		p.addFrame(nativeFrame.FindStringSubmatch(line))
	case strings.Contains(line, ".py:"):
		p.addFrame(pytestFrame.FindStringSubmatch(line))
	case isHeading(line):
		p.startStack(line)
	case p.function == "" && strings.Contains(line, "def "):
		if found := definition.FindStringSubmatch(line); found != nil {
			p.function = found[1]
		}
	}
}

func isHeading(line string) bool {
	return strings.Contains(line, "(most recent call ") || strings.Contains(line, "he above exception") ||
		strings.HasPrefix(line, "_") && failureHeading.MatchString(line)
}

// addFrame takes the path, the line and any function, or nil.
func (p *stackParser) addFrame(match []string) {
	if match == nil || strings.HasPrefix(match[1], "<") {
		return
	}
	number, _ := strconv.Atoi(match[2])
	frame := sdk.Frame{File: paths.Slashed(match[1]), Line: number, Function: cmp.Or(match[3], p.function)}
	p.current.frames = append(p.current.frames, frame)
	p.function = ""
}

func (p *stackParser) startStack(heading string) {
	if !strings.Contains(p.heading, "most recent call first") {
		slices.Reverse(p.current.frames)
	}
	p.current.isUnrelated = p.current.isUnrelated || p.isInHandler && p.crashes
	if p.current.frames != nil {
		p.stacks = append(p.stacks, p.current)
	}
	margin := marginOf(heading)
	isOutermost := margin == 0 && strings.Contains(heading, "(most recent call last)")
	*p = stackParser{
		stacks: p.stacks,
		current: printedStack{
			margin:      margin,
			isUnrelated: isOutermost && !strings.Contains(p.heading, "above exception"),
		},
		heading:     heading,
		isInHandler: isOutermost && strings.Contains(p.heading, "During handling of"),
	}
}
