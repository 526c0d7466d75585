package ctest

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

const (
	sourceEnding = `\.(?:c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tpp)`
	sourceFile   = `(?P<file>(?:[A-Za-z]:)?[^\s:][^:]*?` + sourceEnding + `)`
)

// stackFormats give whole stacks, and placeFormats the one place where a check failed.
var stackFormats, placeFormats []*regexp.Regexp

// compileFormats is put off until a trace is read, as every runner's start would pay for it.
func compileFormats() {
	stackFormats = []*regexp.Regexp{
		regexp.MustCompile(
			`#\d+ +(?:0x[0-9a-f]+ in )?(?P<function>.+?) \(.*\) at ` + sourceFile + `:(?P<line>\d+)`,
		), // gdb
		regexp.MustCompile(
			"frame #\\d+: .*?`(?P<function>.+) at " + sourceFile + `:(?P<line>\d+)`,
		), // lldb
		regexp.MustCompile(
			`==\s+(?:at|by) 0x[0-9A-F]+: (?P<function>.+) \(` + sourceFile + `:(?P<line>\d+)\)`,
		), // Valgrind
		regexp.MustCompile(
			`#\d+ +(?:0x[0-9a-f]+ in )?(?P<function>.+?) (?P<file>(?:/[^:()]+|[A-Za-z]:[^:]+|` +
				`[^\s:]+)` + sourceEnding + `):(?P<line>\d+)`,
		), // sanitizers
	}
	placeFormats = []*regexp.Regexp{
		regexp.MustCompile(
			`^.*?: ` + sourceFile + `:(?P<line>\d+): (?P<function>.*): Assertion `,
		), // glibc
		regexp.MustCompile(
			`Assertion failed: .*?(?:function (?P<function>.+), )?file ` + sourceFile + `, line (?P<line>\d+)`,
		), // macOS and Windows
		// GoogleTest, Catch2, doctest, Boost.Test, Unity, UBSan and most home-made checks
		regexp.MustCompile(
			`^(?:\d+: )?\s*` + sourceFile + `[:(](?P<line>\d+)(?::\d+|\))?:(?:\w+:)? ?(?i:fail|(?:fatal |` +
				`runtime )?error|check|assert)`,
		),
	}
}

// Frames implements [sdk.Runner].
func (*Runner) Frames(trace string) []sdk.Frame { return parseFrames(trace) }

func parseFrames(trace string) []sdk.Frame {
	if stackFormats == nil {
		compileFormats()
	}
	var stack, places, undefined []sdk.Frame
	for line := range strings.Lines(trace) {
		if len(line) > 4<<10 || !strings.Contains(line, ".") {
			continue
		}
		if frame, found := parseFrame(stackFormats, line); found {
			stack = append(stack, frame)
		} else if frame, found := parseFrame(placeFormats, line); found {
			places = append(places, frame)
			if len(stack) == 0 && strings.Contains(line, "runtime error") {
				undefined = append(undefined, frame)
			}
		}
	}
	if len(stack) == 0 {
		return places
	}
	// The program goes on after undefined behaviour, so a stack that follows may be that of another error.
	isInStack := func(frame sdk.Frame) bool {
		return slices.ContainsFunc(stack, func(other sdk.Frame) bool {
			return path.Base(other.File) == path.Base(frame.File) && other.Line == frame.Line
		})
	}
	return append(slices.DeleteFunc(undefined, isInStack), stack...)
}

func parseFrame(formats []*regexp.Regexp, line string) (frame sdk.Frame, found bool) {
	for _, format := range formats {
		parts := format.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		if function := format.SubexpIndex("function"); function >= 0 {
			frame.Function = parts[function]
		}
		frame.File = paths.Slashed(parts[format.SubexpIndex("file")])
		for strings.HasPrefix(frame.File, "../") {
			frame.File = frame.File[len("../"):] // it starts in a build folder
		}
		frame.Line, _ = strconv.Atoi(parts[format.SubexpIndex("line")]) // one too large stays out of every file
		return frame, true
	}
	return frame, false
}
