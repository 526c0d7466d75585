package gotest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

var (
	// A paste may have lost the tab, or gained a prefix from a CI log.
	stackLine   = regexp.MustCompile(`(?:^|\s)((?:[A-Za-z]:)?[^\s:][^\t:]*\.go):(\d+)(?: \+0x[0-9a-f]+.*)?\s*$`)
	messageLine = regexp.MustCompile(`^\s*((?:[A-Za-z]:)?[^\s:]+\.go):(\d+):(?:\d+:)?(?:\s|$)`)
	// Such a file could be taken for a project's file of the same name.
	standardFile = regexp.MustCompile(
		`/golang\.org/toolchain@|./(?:go[-\d.]*|libexec|golang|x64|arm64)/src/[^./]+/|^_testmain\.go$`,
	)
	// trimmedStandardFile is the same in a build with -trimpath, where other files start with a modulePath.
	trimmedStandardFile = regexp.MustCompile(`^(?:archive|bufio|bytes|compress|container|context|crypto|database|` +
		`encoding|errors|flag|fmt|go|hash|html|image|internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp|` +
		`runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode)/`)
	modulePath = regexp.MustCompile(`^[\w-]+\.[\w.-]+/[^@]*$`)
)

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame {
	frames := failingStack(trace)
	if len(frames) == 0 {
		return messageFrames(trace)
	}
	isTrimmed := slices.ContainsFunc(frames, func(f sdk.Frame) bool { return modulePath.MatchString(f.File) })
	return slices.DeleteFunc(frames, func(f sdk.Frame) bool {
		return standardFile.MatchString(f.File) || isTrimmed && trimmedStandardFile.MatchString(f.File)
	})
}

// failingStack is the stack of the goroutine that panicked, and after a timeout or a deadlock, those of the tests.
func failingStack(trace string) []sdk.Frame {
	stacks := goroutines(trace)
	if len(stacks) == 0 {
		return nil
	}
	if accesses := racingAccesses(trace); accesses != nil {
		return accesses
	}
	if !strings.Contains(trace, timeoutPanic) && !strings.Contains(trace, "all goroutines are asleep") {
		return causeFirst(stacks[0])
	}
	var frames []sdk.Frame
	// A subtest's goroutine comes after the one that waits for it.
	for _, stack := range slices.Backward(stacks) {
		if slices.ContainsFunc(stack, func(f sdk.Frame) bool { return strings.HasSuffix(f.File, "_test.go") }) {
			frames = append(frames, stack...)
		}
	}
	if frames == nil {
		return slices.Concat(stacks...)
	}
	return frames
}

// racingAccesses takes the frames of the first race's two stacks by turns, as neither access is more to blame. It is
// nil if there is no race, or if the program panicked too.
func racingAccesses(trace string) (frames []sdk.Frame) {
	_, race, _ := strings.Cut(trace, "WARNING: DATA RACE")
	stacks := goroutines(race)
	if len(stacks) < 2 || strings.Contains(trace, "panic: ") {
		return nil
	}
	for depth := range max(len(stacks[0]), len(stacks[1])) {
		for _, stack := range stacks[:2] {
			if depth < len(stack) {
				frames = append(frames, stack[depth])
			}
		}
	}
	return frames
}

// causeFirst starts at the first panic. A deferred function that panics again stands above that.
func causeFirst(stack []sdk.Frame) []sdk.Frame {
	for i, frame := range slices.Backward(stack) {
		if frame.Function == "panic" {
			return slices.Concat(stack[i:], stack[:i])
		}
	}
	return stack
}

func startsStack(line string) bool {
	isOfGoroutine := strings.Contains(line, "goroutine ") && !strings.Contains(line, "created by ")
	isOfRace := strings.HasSuffix(line, "main goroutine:") || strings.HasSuffix(line, " created at:")
	return isOfGoroutine || isOfRace || line == "runtime stack:"
}

func goroutines(trace string) (stacks [][]sdk.Frame) {
	var stack []sdk.Frame
	previous, onSystemStack := "", false
	for line := range strings.Lines(trace + "\ngoroutine \n") {
		line = strings.TrimRight(line, "\r\n")
		if startsStack(line) {
			if len(stack) > 0 && !onSystemStack {
				stacks = append(stacks, stack)
			}
			stack, onSystemStack = nil, line == "runtime stack:"
		} else if strings.Contains(line, ".go:") {
			if match := stackLine.FindStringSubmatch(line[strings.LastIndexByte(line, '\t')+1:]); match != nil {
				number, _ := strconv.Atoi(match[2])
				stack = append(
					stack,
					sdk.Frame{File: paths.Slashed(match[1]), Line: number, Function: functionName(previous)},
				)
			}
		}
		previous = line
	}
	return stacks
}

// functionName is the "pager.(*Pager).Links" of "example.com/pager.(*Pager).Links(0x1, {0x2, 0x3})".
func functionName(call string) string {
	call = strings.TrimSpace(call)
	if _, creator, found := strings.Cut(call, "created by "); found {
		call, _, _ = strings.Cut(creator, " ")
	} else if open := strings.LastIndexByte(call, '('); open > 0 && strings.HasSuffix(call, ")") {
		call = call[:open]
	} else {
		return ""
	}
	return call[strings.LastIndexAny(call, "/ \t")+1:]
}

// messageFrames are the places that t.Error and the compiler put before their messages.
func messageFrames(output string) (frames []sdk.Frame) {
	for line := range strings.Lines(output) {
		if !strings.Contains(line, ".go:") {
			continue
		}
		if match := messageLine.FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[2])
			if frame := (sdk.Frame{File: paths.Slashed(match[1]), Line: number}); !slices.Contains(frames, frame) {
				frames = append(frames, frame)
			}
		}
	}
	return frames
}
