package node

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/runners/internal/paths"
	"bugmap/plugins/sdk"
)

// Frames implements [sdk.Runner]. It keeps those in installed packages, as the project may be one of them.
func (*Runner) Frames(trace string) []sdk.Frame { return readFrames(trace) }

// ownFrames is for a test that ran in the project itself.
func ownFrames(trace string) []sdk.Frame {
	return slices.DeleteFunc(
		readFrames(trace),
		func(frame sdk.Frame) bool { return isUnder(frame.File, "node_modules") },
	)
}

// causeHeading starts the stack of an error that caused the one before, or that is one of its errors.
var causeHeading = regexp.MustCompile(`^\s*(\[cause\]|\[errors\]|Caused by|Cause):`)

// readFrames puts a cause before what it led to.
func readFrames(trace string) (frames []sdk.Frame) {
	var effects []sdk.Frame
	for line := range strings.Lines(trace) {
		if causeHeading.MatchString(line) {
			effects = append(frames, effects...)
			frames = nil
		}
		frame, ok := readFrame(strings.TrimSpace(withoutColour(line)))
		// Node heads an uncaught error with its place, which is then the first frame again.
		if last := len(frames) - 1; ok && last >= 0 && frames[last] == (sdk.Frame{File: frame.File, Line: frame.Line}) {
			frames[last] = frame
		} else if ok {
			frames = append(frames, frame)
		}
	}
	return append(frames, effects...)
}

// browserFrame matches the "f@file:1:2" of Firefox and Safari, the "f @ file:1" of Chrome's console, and the "f URL:1" of
// Firefox's.
var browserFrame = regexp.MustCompile(
	`^(?:(?:async\*)?([\w$.<>/]*)@([\w-]+:/\S+|/\S+)|(\S+) @ (\S+)|([\w$.<>]+) +(https?:\S+))(:\d+)$`,
)

// readFrame reads V8's and Jest's "at f (file:1:2)" and "at file:1:2", Vitest's "❯ f file:1:2", the "f (file:1:2)" of
// node:test's TAP, and the bare "file:1" above a syntax error.
func readFrame(line string) (frame sdk.Frame, ok bool) {
	line = strings.TrimSuffix(line, " {") // the error's properties follow
	line = browserFrame.ReplaceAllString(line, "at $1$3$5 ($2$4$6$7)")
	place, marked := strings.CutPrefix(line, "at ")
	if rest, found := strings.CutPrefix(line, "❯ "); found {
		place = rest
		marked = true
		if function, file, named := strings.Cut(rest, " "); named && !strings.Contains(function, "/") {
			if function == "new" {
				class, after, _ := strings.Cut(file, " ")
				function = "new " + class
				file = after
			}
			frame.Function = function
			place = file
		}
	}
	place = strings.TrimPrefix(place, "async ")
	if function, file, named := strings.Cut(place, " ("); named && strings.HasSuffix(file, ")") {
		frame.Function = strings.TrimPrefix(function, "(anonymous)")
		place = strings.TrimSuffix(file, ")")
		marked = true
	}
	for range 2 {
		colon := strings.LastIndexByte(place, ':')
		number, err := strconv.Atoi(place[colon+1:])
		if colon < 0 || err != nil {
			break
		}
		place = place[:colon]
		frame.Line = number
	}
	marked = marked || strings.HasPrefix(place, "/") || strings.HasPrefix(place, "file://") ||
		strings.Index(place, `:\`) == 1
	frame.File = filePath(place)
	extension := strings.TrimPrefix(path.Ext(frame.File), ".")
	isScript := slices.Contains(scriptExtensions, extension) || extension == "vue" || extension == "svelte"
	return frame, marked && frame.Line > 0 && isScript && !strings.HasPrefix(place, "eval at ")
}

func filePath(place string) string {
	place, _, _ = strings.Cut(paths.Slashed(place), "?")
	address, isURL := strings.CutPrefix(place, "file://")
	if !isURL {
		return place
	}
	if strings.Index(address, ":/") == 2 { // "/C:/"
		address = address[1:]
	}
	var decoded []byte
	for i := 0; i < len(address); i++ {
		c := address[i]
		if c == '%' && i+2 < len(address) {
			if code, err := strconv.ParseUint(address[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		decoded = append(decoded, c)
	}
	return string(decoded)
}

func withoutColour(line string) string {
	for {
		before, sequence, found := strings.Cut(line, "\x1b[")
		if !found {
			return line
		}
		_, after, _ := strings.Cut(sequence, "m")
		line = before + after
	}
}
