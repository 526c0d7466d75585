package testrun

import (
	"path"
	"slices"
	"strings"

	"bugmap/plugins/sdk"
)

// slashed also takes the paths of a trace that was made on Windows and pasted elsewhere.
func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func isAbsolute(name string) bool { return path.IsAbs(name) || strings.Index(name, ":/") == 1 }

// matcher holds the project's files by their base names in lower case.
type matcher map[string][]string

func newMatcher(files []string) matcher {
	m := matcher{}
	for _, file := range files {
		base := strings.ToLower(path.Base(file))
		m[base] = append(m[base], file)
	}
	return m
}

func (m matcher) withBaseName(name string) []string { return m[strings.ToLower(path.Base(name))] }

func (m matcher) has(name string) bool { return slices.Contains(m.withBaseName(name), name) }

// byEnding finds the file that a tool or a trace means, where one of the two paths ends with the other. The longest
// match wins, and then the one in the folder. A name that still fits several files fits none.
func (m matcher) byEnding(name, folder string) (file string, found bool) {
	name = path.Clean(slashed(name))
	if m.has(name) {
		return name, true
	}
	wanted, best := strings.ToLower("/"+strings.TrimPrefix(name, "/")), 0
	for _, candidate := range m.withBaseName(name) {
		own := strings.ToLower("/" + candidate)
		if !strings.HasSuffix(own, wanted) && !strings.HasSuffix(wanted, own) {
			continue
		}
		fit := 2 * min(len(own), len(wanted))
		if strings.HasPrefix(candidate, folder+"/") {
			fit++
		}
		if fit >= best {
			file = candidate
			found = fit > best
			best = fit
		}
	}
	return file, found
}

// placeFrames keeps the frames that are in the project.
func placeFrames(frames []sdk.Frame, place func(string) (string, bool)) (placed []sdk.Frame) {
	for _, frame := range frames {
		if file, found := place(frame.File); found && frame.Line > 0 {
			frame.File = file
			placed = append(placed, frame)
		}
	}
	return placed
}
