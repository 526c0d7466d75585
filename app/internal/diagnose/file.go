package diagnose

import (
	"bytes"
	"encoding/gob"
	"slices"

	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// File is a source file, with its structure by line.
type File struct {
	*source.File
	// Content is the file's own bytes.
	Content []byte
	// Outline is empty unless IsOutlined, which means that a language plugin could read the file.
	Outline    *sdk.Outline
	IsOutlined bool

	// These are by line: its code, and the indexes of its function, its statement and its suspect, or -1.
	code                            []string
	functions, statements, suspects []int
	// linesByStatement is what [File.statementLines] gives. One statement may be a table of many thousand lines.
	linesByStatement [][]int
}

// newFile takes a nil outline for a file that has none.
func newFile(text *source.File, content []byte, outline *sdk.Outline) *File {
	f := &File{File: text, Content: content, Outline: outline, IsOutlined: outline != nil}
	if outline == nil {
		f.Outline = &sdk.Outline{}
	}
	f.code = text.CodeLines(f.Outline)
	f.functions = scan.Owners(text, f.Outline)
	f.suspects = slices.Repeat([]int{-1}, len(f.code))
	f.statements = slices.Repeat([]int{-1}, len(f.code))
	for index, statement := range f.Outline.Statements {
		first, last := f.linesOf(statement.Span)
		for line := first; line <= last; line++ {
			// A statement inside a lambda takes a line from the one around it, unless they start on it together.
			if f.statements[line] < 0 || f.LineAt(f.Outline.Statements[f.statements[line]].Start) < line {
				f.statements[line] = index
			}
		}
	}
	f.linesByStatement = make([][]int, len(f.Outline.Statements))
	for line, statement := range f.statements {
		if statement >= 0 && f.maySuspect(line) {
			f.linesByStatement[statement] = append(f.linesByStatement[statement], line)
		}
	}
	return f
}

// storedFile is what cannot be derived.
type storedFile struct {
	Path       string
	Content    []byte
	Outline    sdk.Outline
	IsOutlined bool
	Suspects   []int
}

// GobEncode implements [gob.GobEncoder].
func (f *File) GobEncode() ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(storedFile{f.Path, f.Content, *f.Outline, f.IsOutlined, f.suspects})
	return encoded.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (f *File) GobDecode(encoded []byte) error {
	var stored storedFile
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&stored); err != nil {
		return err
	}
	*f = *newFile(source.New(stored.Path, stored.Content), stored.Content, &stored.Outline)
	f.IsOutlined = stored.IsOutlined
	f.suspects = stored.Suspects
	return nil
}

func (f *File) has(line int) bool { return f != nil && line >= 1 && line < len(f.code) }

// codeBefore gives the nearest line of code above a line, or "".
func (f *File) codeBefore(line int) string {
	for _, code := range slices.Backward(f.code[:line]) {
		if code != "" {
			return code
		}
	}
	return ""
}

// SuspectAt gives the index of a line's suspect.
func (f *File) SuspectAt(line int) (suspect int, isSuspect bool) {
	if !f.has(line) {
		return -1, false
	}
	return f.suspects[line], f.suspects[line] >= 0
}

// SuspectsIn gives the indexes of the suspects on some lines, in the order of the lines.
func (f *File) SuspectsIn(first, last int) []int {
	return slices.DeleteFunc(slices.Clone(f.suspects[first:last+1]), func(suspect int) bool { return suspect < 0 })
}

// HeaderOf gives the line of the signature of a line's function, or 0.
func (f *File) HeaderOf(line int) int {
	if f.functions[line] < 0 {
		return 0
	}
	return f.LineAt(f.Outline.Functions[f.functions[line]].Signature.Start)
}

func (f *File) functionName(line int) string {
	if f.functions[line] < 0 {
		return ""
	}
	return scan.QualifiedName(f.Outline.Functions[f.functions[line]])
}

func (f *File) linesOf(span sdk.Span) (first, last int) {
	return f.LineAt(span.Start), f.LineAt(span.End - 1)
}

func (f *File) surroundings(line int) (first, last int) {
	switch {
	case f.functions[line] >= 0:
		return f.linesOf(f.Outline.Functions[f.functions[line]].Span)
	case f.statements[line] >= 0:
		return f.linesOf(f.Outline.Statements[f.statements[line]].Span)
	}
	return line, line
}

// statementLines gives the lines of code of the statement at a line, as tools differ in which of them they report. It
// gives none in test code. The caller must not change them.
func (f *File) statementLines(line int) []int {
	switch {
	case !f.has(line):
		return nil
	case f.statements[line] >= 0:
		return f.linesByStatement[f.statements[line]]
	case f.maySuspect(line):
		return []int{line}
	}
	return nil
}

func (f *File) maySuspect(line int) bool {
	return source.Identifier.MatchString(f.code[line]) && !f.isTestLine(line)
}

// statementSuspects gives the indexes of the suspects of the statement at a line.
func (f *File) statementSuspects(line int) (suspects []int) {
	for _, line := range f.statementLines(line) {
		if f.suspects[line] >= 0 {
			suspects = append(suspects, f.suspects[line])
		}
	}
	return suspects
}

// unitAt gives the innermost unit that holds a line, or else the line.
func (f *File) unitAt(line int, unit sdk.Unit) sdk.Span {
	statement := f.statements[line]
	switch {
	case unit == sdk.ByFunction && f.functions[line] >= 0:
		return f.Outline.Functions[f.functions[line]].Span
	case unit == sdk.ByStatement && statement >= 0:
		return f.Outline.Statements[statement].Span
	case unit == sdk.ByBlock && statement >= 0:
		for _, block := range slices.Backward(f.Outline.Blocks) {
			if block.Holds(f.Outline.Statements[statement].Span) {
				return block
			}
		}
	}
	return sdk.Span(f.LineSpan(line))
}
