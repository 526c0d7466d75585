package scan

import (
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func cutFile(eng *engine.Engine, file *source.File, outline *sdk.Outline, context Context) []window {
	if context != FileContext {
		return layOut(file, outline, min(windowBytes, eng.WindowBytes()))
	}
	l := layout{file: file, limit: min(fileWindowBytes, eng.WindowBytes()), code: file.CodeLines(outline)}
	l.addLines(1, file.LineCount())
	return l.windowsWithCode()
}

// layOut cuts a file into windows: one for each outermost function, or several if it is long, and
// runs of lines for the code between. What holds only comments is not read.
func layOut(file *source.File, outline *sdk.Outline, limit int) []window {
	l := layout{file: file, limit: limit, code: file.CodeLines(outline)}
	next := 1
	for _, function := range outermostLines(file, outline) {
		l.addLines(next, function.first-1)
		l.addFunction(function, next)
		next = function.last + 1
	}
	l.addLines(next, file.LineCount())
	return l.windowsWithCode()
}

func (l *layout) windowsWithCode() []window {
	return slices.DeleteFunc(l.windows, func(w window) bool {
		lines := linesOf(l.file, sdk.Span{Start: w.Start + w.contextBytes, End: w.End})
		return !slices.ContainsFunc(l.code[lines.first:lines.last+1], func(line string) bool { return line != "" })
	})
}

type layout struct {
	file    *source.File
	limit   int
	code    []string // by line
	windows []window
}

// lineRange includes both ends.
type lineRange struct{ first, last int }

func linesOf(file *source.File, span sdk.Span) lineRange {
	return lineRange{file.LineAt(span.Start), file.LineAt(max(span.End-1, span.Start))}
}

// isShortLambda matches the functions that read best as part of their statement.
func isShortLambda(function sdk.Function, lines lineRange) bool {
	const maxUnnamedLines = 3
	count := lines.last - lines.first + 1
	return function.Kind == sdk.Lambda && (count == 1 || function.Name == "" && count <= maxUnnamedLines)
}

// outermostLines gives the lines of the functions, joined where they nest or share a line.
func outermostLines(file *source.File, outline *sdk.Outline) (ranges []lineRange) {
	for _, function := range outline.Functions {
		lines := linesOf(file, function.Span)
		switch last := len(ranges) - 1; {
		case last >= 0 && lines.first <= ranges[last].last:
			ranges[last].last = max(ranges[last].last, lines.last)
		case !isShortLambda(function, lines):
			ranges = append(ranges, lines)
		}
	}
	return ranges
}

func (l *layout) addLines(first, last int) {
	for first <= last && l.code[first] == "" {
		first++
	}
	for first <= last && l.code[last] == "" {
		last--
	}
	if first <= last {
		l.windows = append(l.windows, cutLines(l.file, first, last, l.limit)...)
	}
}

// addFunction lets the reader see the comment above a function first, if it fits: that is where
// the author says what the code should do.
func (l *layout) addFunction(function lineRange, firstFree int) {
	windows := cutLines(l.file, function.first, function.last, l.limit)
	top := function.first
	for top > firstFree && l.code[top-1] == "" && !source.IsBlank(l.file.Line(top-1)) {
		top--
	}
	if start := l.file.LineSpan(top).Start; len(windows) > 0 && windows[0].End-start <= l.limit {
		windows[0].contextBytes += windows[0].Start - start
		windows[0].Start = start
	}
	l.windows = append(l.windows, windows...)
}
