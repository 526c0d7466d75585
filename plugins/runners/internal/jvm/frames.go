package jvm

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bugmap/plugins/sdk"
)

// frameLine allows a log's prefix before it, and a class loader and module before the class.
// An error page of Tomcat has no "at".
var frameLine = regexp.MustCompile(
	`(?:\bat |^\s*)(?:[^\s(]*/)?([^\s(/]+)\.([^.(/]+)\(([^():]+\.(?:java|kt|groovy|scala)):(\d+)\)`,
)

// initials matches the start of a package that a logger has shortened, as in o.a.m.model.
var initials = regexp.MustCompile(`^(?:[a-z]\.){2,}`)

// Frames implements [sdk.Runner]. Of each trace, the root cause comes first.
func (*runner) Frames(text string) []sdk.Frame {
	var frames, chain, section []sdk.Frame
	suppressedAt, wasFrame, caused := -1, false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		isFrame := strings.Contains(line, "\tat ") ||
			strings.Contains(line, " at ") && strings.HasSuffix(trimmed, ")") ||
			strings.HasPrefix(trimmed, "at ") ||
			strings.HasSuffix(trimmed, ")") && frameLine.MatchString(line)
		switch {
		case strings.HasPrefix(trimmed, "Suppressed: ") && suppressedAt < 0:
			suppressedAt = indent
		case suppressedAt >= 0 && indent >= suppressedAt && (indent > 0 || isFrame):
		case strings.Contains(line, "Caused by: "):
			suppressedAt = -1
			caused = true
		case isFrame:
			if !wasFrame {
				chain = append(section, chain...)
				section = nil
				if !caused {
					frames = append(frames, chain...)
					chain = nil
				}
			}
			if frame, found := parseFrame(line); found {
				section = append(section, frame)
			}
			caused = false
		default:
			suppressedAt = -1
		}
		wasFrame = isFrame
	}
	return slices.Concat(frames, section, chain)
}

func parseFrame(line string) (sdk.Frame, bool) {
	parts := frameLine.FindStringSubmatch(line)
	if parts == nil {
		return sdk.Frame{}, false
	}
	number, err := strconv.Atoi(parts[4])
	folder, class := path.Split(strings.ReplaceAll(initials.ReplaceAllString(parts[1], ""), ".", "/"))
	return sdk.Frame{File: folder + parts[3], Line: number, Function: class + "." + parts[2]}, err == nil
}
