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
	return onlyOne(m.allByEnding(name, folder))
}

func onlyOne(files []string) (file string, found bool) {
	if len(files) != 1 {
		return "", false
	}
	return files[0], true
}

// allByEnding gives all the files that fit equally well.
func (m matcher) allByEnding(name, folder string) []string {
	name = path.Clean(slashed(name))
	if m.has(name) {
		return []string{name}
	}
	name = strings.TrimPrefix(name, "/")
	return m.bestFitting(name, 1, func(candidate string) int {
		if !endsWithPath(candidate, name) && !endsWithPath(name, candidate) {
			return 0
		}
		fit := 2 * min(len(candidate), len(name))
		if strings.HasPrefix(candidate, folder+"/") {
			fit++
		}
		return fit
	})
}

// bestFitting gives the files with a name's base name that have the highest fit, unless that is under the least.
func (m matcher) bestFitting(name string, least int, fitOf func(file string) int) (files []string) {
	best := least
	for _, file := range m.withBaseName(name) {
		fit := fitOf(file)
		if fit > best {
			best = fit
			files = nil
		}
		if fit == best {
			files = append(files, file)
		}
	}
	return files
}

func endsWithPath(name, end string) bool {
	return strings.HasSuffix(strings.ToLower("/"+name), strings.ToLower("/"+end))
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
