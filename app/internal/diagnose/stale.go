package diagnose

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// A pasted trace is often from another version of the code, whose lines have moved since. Its frames' names show that.

// addPastedFrames is addFrames for such a trace. In a file that has changed, it goes by the functions' names alone.
func (c *collector) addPastedFrames(ctx context.Context) {
	isStale := map[string]bool{}
	for _, frame := range c.Trace {
		f := c.open(ctx, frame.File)
		if f != nil && !isStale[f.Path] && f.contradicts(frame) {
			isStale[f.Path] = true
			c.facts.Doubts.Add("The trace seems to be of another version of %s, whose line %d is not in %s. "+
				"Only the names of its functions count there: check out the code that ran, to use its lines.",
				f.Path, frame.Line, frame.Function)
		}
	}
	c.addFrames(ctx, c.Trace, true, isStale)
}

// alias is the name under which V8 says that a function was called.
var alias = regexp.MustCompile(` \[as .*\]$`)

// ownName gives the last name in that of a frame's function, or "" if that is anonymous or mangled.
func ownName(frame sdk.Frame) string {
	name, _, _ := strings.Cut(alias.ReplaceAllString(frame.Function, ""), "(")
	if strings.Contains(frame.Function, ").") { // a method of Go, after its receiver
		name = frame.Function
	}
	words := source.Identifier.FindAllString(name, -1)
	if len(words) == 0 || strings.ContainsAny(name, "<{[$") || strings.HasPrefix(name, "_Z") {
		return ""
	}
	return words[len(words)-1]
}

// functionNamedBy gives the index of the function with a frame's name that is nearest to its line, or -1.
func (f *File) functionNamedBy(frame sdk.Frame) int {
	name := ownName(frame)
	nearest, least := -1, 0
	for index, function := range f.Outline.Functions {
		first, last := f.linesOf(function.Span)
		distance := max(first-frame.Line, frame.Line-last, 0)
		if name != "" && function.Name == name && (nearest < 0 || distance < least) {
			nearest, least = index, distance
		}
	}
	return nearest
}

// contradicts reports whether a frame's line is surely not in the function that the frame names.
func (f *File) contradicts(frame sdk.Frame) bool {
	if !f.IsOutlined || ownName(frame) == "" {
		return false
	}
	holdsLine := func(function sdk.Function) bool {
		first, last := f.linesOf(function.Span)
		return first <= frame.Line && frame.Line <= last
	}
	// A runtime may call a lambda by any name.
	if slices.ContainsFunc(f.Outline.Functions, func(function sdk.Function) bool {
		return holdsLine(function) && (function.Kind == sdk.Lambda || function.Name == ownName(frame))
	}) {
		return false
	}
	isInFile := func(word string) bool { return strings.Contains(f.Text, word) }
	return f.functionNamedBy(frame) >= 0 ||
		!slices.ContainsFunc(source.Identifier.FindAllString(frame.Function, -1), isInFile)
}
