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
	text, _, _ := strings.Cut(b.Line(line), "\r")
	text = strings.TrimRight(text, Whitespace)
	if line == 1 && strings.HasPrefix(b.original, utf8BOM) {
		text = utf8BOM + text
	}
	indent := len(text) - len(strings.TrimLeft(text, utf8BOM+Whitespace))
	at := b.editorLine(line)
	return Range{Position{at, units(text[:indent])}, Position{at, units(text)}}
}

// editorLine counts from 0. For an editor, a stray carriage return ends a line too.
func (b *Buffer) editorLine(line int) int {
	return line - 1 + strings.Count(b.Lines(1, line-1), "\r")
}

// Touches reports whether a range of the editor covers a line of Text.
func (b *Buffer) Touches(r Range, line int) bool { return r.Covers(b.editorLine(line) + 1) }

// Replacement gives edits of Text as the one smallest change of the editor's own text.
func (b *Buffer) Replacement(edits ...Edit) (Range, string) {
	whole := Edit{Span{0, len(b.original)}, string(Splice([]byte(b.original), edits...))}.Narrow(b.original)
	return Range{b.positionAt(whole.Start), b.positionAt(whole.End)}, whole.Replacement
}

// positionAt takes an offset into the editor's own text.
func (b *Buffer) positionAt(offset int) Position {
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(b.original[:offset])
	return Position{strings.Count(before, "\n"), units(before[strings.LastIndex(before, "\n")+1:])}
}

func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}
