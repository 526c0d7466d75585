// Package source reads a file once, and gives LF text with no byte order mark. Positions are
// byte offsets into that text, and only this package turns them into lines. It imports the plugins' sdk.
package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// Len is the number of bytes.
func (s Span) Len() int { return s.End - s.Start }

// File is an immutable source file.
type File struct {
	// Path is for showing, and uses slashes.
	Path string
	// Text is empty or ends in a newline. Bytes that are not UTF-8 are kept as they are.
	Text string
	// Hash is the SHA-256 of the file's own bytes.
	Hash       string
	lineStarts []int // ends with len(Text)
	// stored is the file's own bytes. It shares its memory with Text where the two are equal.
	stored string
	// cells are those of a notebook, whose Text is their code. unreadable says why a notebook has none.
	cells      []cell
	unreadable error
}

// New decodes a file's bytes. For a notebook it also takes the Text that it gave before.
func New(path string, content []byte) *File {
	hash := sha256.Sum256(content)
	f := &File{Path: path, Hash: hex.EncodeToString(hash[:]), lineStarts: []int{0}}
	if IsNotebook(path) && !bytes.HasPrefix(content, []byte(cellHeading)) {
		f.Text, f.cells, f.unreadable = readNotebook(content)
	} else {
		f.Text = Decode(content)
	}
	f.stored = f.Text
	if string(content) != f.Text {
		f.stored = string(content)
	}
	for line := range strings.Lines(f.Text) {
		f.lineStarts = append(f.lineStarts, f.lineStarts[len(f.lineStarts)-1]+len(line))
	}
	return f
}

// Decode turns bytes into text as File.Text describes it.
func Decode(content []byte) string {
	// These decoders replace what they cannot read, and never fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	text := strings.ReplaceAll(string(decoded), "\r\n", "\n")
	// Beside newlines a stray carriage return ends no line, so that numbers agree with git's and grep's.
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

// Stored gives the file's own bytes, with its byte order mark and line ends.
func (f *File) Stored() string { return f.stored }

// Slice returns the text of a span.
func (f *File) Slice(span Span) string { return f.Text[span.Start:span.End] }

// LineCount is the number of lines.
func (f *File) LineCount() int { return len(f.lineStarts) - 1 }

// LineAt gives the line, counted from 1, that holds a byte.
func (f *File) LineAt(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// LineSpan gives the bytes of a line, with its newline.
func (f *File) LineSpan(line int) Span { return Span{f.lineStarts[line-1], f.lineStarts[line]} }

// Line returns the text of a line, without its newline.
func (f *File) Line(line int) string { return strings.TrimSuffix(f.Slice(f.LineSpan(line)), "\n") }

// Indent counts the spaces and tabs that a line starts with.
func (f *File) Indent(line int) int {
	text := f.Line(line)
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// Whitespace is what does not count as code when tokens are given to lines.
const Whitespace = " \t\n\r\v\f"

// IsBlank reports whether text is all whitespace.
func IsBlank(text string) bool { return strings.TrimLeft(text, Whitespace) == "" }

// LinesSpan gives the bytes of the lines from first to last. With last just before first, it is empty.
func (f *File) LinesSpan(first, last int) Span {
	return Span{f.lineStarts[first-1], f.lineStarts[last]}
}

// Lines gives the text of the lines from first to last, which may be none.
func (f *File) Lines(first, last int) string {
	if last < first {
		return ""
	}
	return f.Slice(f.LinesSpan(first, last))
}
