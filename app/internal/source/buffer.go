package source

import (
	"strings"
	"unicode/utf16"
)

// Position is a place as editors count: lines from 0, and UTF-16 code units from the start of the line.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range ends before its End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Covers reports whether a range touches a line that is counted from 1. A selection of whole lines ends at the start
// of the next one, which it does not cover.
func (r Range) Covers(line int) bool {
	return line-1 == r.Start.Line ||
		line-1 > r.Start.Line && (line-1 < r.End.Line || line-1 == r.End.Line && r.End.Character > 0)
}

// Buffer is a text as an editor holds it, with its own line ends and any byte order mark that the editor kept.
type Buffer struct {
	*File
	original string
}

// NewBuffer takes UTF-8.
func NewBuffer(path, text string) *Buffer { return &Buffer{New(path, []byte(text)), text} }

// RangeOfLine gives a line without the white space at its ends.
func (b *Buffer) RangeOfLine(line int) Range {
	text := strings.TrimRight(b.Line(line), Whitespace)
	if line == 1 && strings.HasPrefix(b.original, utf8BOM) {
		text = utf8BOM + text
	}
	indent := len(text) - len(strings.TrimLeft(text, utf8BOM+Whitespace))
	return Range{Position{line - 1, units(text[:indent])}, Position{line - 1, units(text)}}
}

// Replacement gives edits of Text as the one smallest change of the editor's own text.
func (b *Buffer) Replacement(edits ...Edit) (Range, string) {
	whole := Edit{Span{0, len(b.original)}, string(Splice([]byte(b.original), edits...))}.Narrow(b.original)
	return Range{b.positionAt(whole.Start), b.positionAt(whole.End)}, whole.Replacement
}

// positionAt takes an offset into the editor's own text.
func (b *Buffer) positionAt(offset int) Position {
	before, lineEnd := b.original[:offset], "\n"
	if !strings.Contains(b.original, lineEnd) {
		lineEnd = "\r"
	}
	return Position{strings.Count(before, lineEnd), units(before[strings.LastIndex(before, lineEnd)+1:])}
}

func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}
