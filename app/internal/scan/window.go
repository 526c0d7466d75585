package scan

import (
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"bugmap/app/internal/source"
)

const (
	// windowBytes is about 600 tokens of code, context included. Attention costs more past that, and
	// a small model gains little.
	windowBytes = 2048
	// fileWindowBytes is about 200 lines. A file costs half as much again in such windows, and four times in
	// the longest that the default reader takes.
	fileWindowBytes = 8192
	// contextShare is the part of a window that may repeat what came before it.
	contextShare = 5
)

// window is a stretch of a file to score, and the text just before it that the reader sees first.
type window struct {
	source.Span
	contextBytes int
}

func (w window) scoredBytes() int { return w.Len() - w.contextBytes }

func (w window) holdsAny(file *source.File, wanted func(line int) bool) bool {
	for line := file.LineAt(w.Start + w.contextBytes); line <= file.LineAt(w.End-1); line++ {
		if wanted(line) {
			return true
		}
	}
	return false
}

// cutLines covers whole lines of a file with windows of at most limit bytes.
//
// It splits at the best boundary, and again on each side until every part fits. As a boundary is
// judged by its own line alone, an edit leaves the other windows, and their cached scores, as they were.
func cutLines(file *source.File, first, last, limit int) []window {
	c := cutter{file: file, contextLimit: limit / contextShare, bodyLimit: limit - limit/contextShare, first: first}
	for line := first; line <= last; line++ {
		c.boundaries = append(c.boundaries, boundaryAbove(file, line))
	}
	c.split(first, last)
	return c.windows
}

type cutter struct {
	file                    *source.File
	contextLimit, bodyLimit int
	first                   int
	boundaries              []boundary // from the line first on
	windows                 []window
}

// boundary says how good a place the start of a line is for a cut. Lower is better.
type boundary uint64

// standsAlone is the worst boundary that needs no context: an unindented line after a blank one.
const standsAlone boundary = 1<<32 - 1

func boundaryAbove(file *source.File, line int) boundary {
	text := file.Line(line)
	code := strings.TrimLeft(text, source.Whitespace)
	badness := len(text) - len(code)
	switch {
	case code == "":
		badness = 1 << 21
	case line > 1 && !source.IsBlank(file.Line(line-1)):
		badness += 1 << 20
	}
	// The hash breaks ties the same way wherever the line stands.
	return boundary(badness)<<32 | boundary(crc32.ChecksumIEEE([]byte(strings.TrimRight(text, source.Whitespace))))
}

func (c *cutter) split(first, last int) {
	span := source.Span{Start: c.file.LineSpan(first).Start, End: c.file.LineSpan(last).End}
	if span.Len() <= c.bodyLimit || first == last {
		c.emit(first, span)
		return
	}
	// The margin keeps windows from being tiny. Of equal boundaries the one nearest the middle wins, which
	// keeps a file of identical lines from taking quadratic time.
	margin := c.bodyLimit / 4
	middle := (first + last + 1) / 2
	from := c.file.LineAt(span.Start+margin) + 1
	to := c.file.LineAt(span.End - margin)
	best := min(max(middle, from), max(to, first+1), last)
	for line := from; line <= to; line++ {
		if c.boundaries[line-c.first] < c.boundaries[best-c.first] {
			best = line
		}
	}
	c.split(first, best-1)
	c.split(best, last)
}

// emit adds the window that starts at a line, or several if that one line is too long.
func (c *cutter) emit(line int, span source.Span) {
	contextStart := span.Start
	if c.boundaries[line-c.first] > standsAlone {
		for above := line - 1; above >= c.first && span.Start-c.file.LineSpan(above).Start <= c.contextLimit; above-- {
			contextStart = c.file.LineSpan(above).Start
		}
	}
	for start := span.Start; start < span.End; {
		end := c.characterAt(min(start+c.bodyLimit, span.End), -1)
		if !source.IsBlank(c.file.Text[start:end]) {
			c.windows = append(c.windows, window{source.Span{Start: contextStart, End: end}, start - contextStart})
		}
		start = end
		contextStart = c.characterAt(max(end-c.contextLimit, span.Start), +1)
	}
}

// characterAt moves an offset to a character boundary, in the given direction.
func (c *cutter) characterAt(offset, direction int) int {
	text := c.file.Text
	for range utf8.UTFMax - 1 {
		if offset == 0 || offset == len(text) || utf8.RuneStart(text[offset]) || text[offset-1] < utf8.RuneSelf {
			break
		}
		offset += direction
	}
	return offset
}
