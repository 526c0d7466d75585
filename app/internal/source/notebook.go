package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// notebookLimit is above SizeLimit, as most of a notebook is its outputs.
const notebookLimit = 64 << 20

// cellHeading stands before each cell in a notebook's text, as in the scripts that editors make of notebooks.
const cellHeading = "# %% cell "

var (
	// magicLine is a command of IPython or of the shell, which is no Python.
	magicLine = regexp.MustCompile(`(?m)^[ \t]*[%!][%A-Za-z./].*$`)
	// foreignCell starts a cell in another language.
	foreignCell = regexp.MustCompile(`^\s*%%(\w+)`)
	pythonMagic = []string{"time", "timeit", "capture", "prun"}
)

// cell is one with code.
type cell struct {
	// number counts all cells, from 1.
	number int
	code   string
	// text is its place in the file's Text, and stored that of its source's JSON in the file's own bytes.
	text, stored Span
}

// IsNotebook goes by a file's name.
func IsNotebook(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// readNotebook gives the code of a Jupyter notebook as one text.
func readNotebook(content []byte) (text string, cells []cell, err error) {
	whole := strings.TrimPrefix(string(content), utf8BOM)
	all := gjson.Get(whole, "cells")
	if !json.Valid([]byte(whole)) || !all.IsArray() {
		return "", nil, errors.New("it is not the JSON of a notebook in format 4")
	}
	language := cmp.Or(
		gjson.Get(whole, "metadata.language_info.name").Str,
		gjson.Get(whole, "metadata.kernelspec.language").Str,
	)
	if language != "" && !strings.HasPrefix(strings.ToLower(language), "python") {
		return "", nil, fmt.Errorf("only notebooks in Python are read, and it is in %.20q", language)
	}
	var joined strings.Builder
	for i, item := range all.Array() {
		stored := item.Get("source")
		c := cell{number: i + 1}
		for _, line := range stored.Array() { // a string is a list of one
			c.code += line.Str
		}
		magic := foreignCell.FindStringSubmatch(c.code)
		if item.Get("cell_type").Str != "code" || IsBlank(c.code) ||
			magic != nil && !slices.Contains(pythonMagic, magic[1]) {
			continue
		}
		c.stored.Start = len(content) - len(whole) + stored.Index
		c.stored.End = c.stored.Start + len(stored.Raw)
		fmt.Fprint(&joined, cellHeading, c.number, "\n")
		c.text.Start = joined.Len()
		joined.WriteString(magicLine.ReplaceAllStringFunc(Decode([]byte(c.code)), asComment))
		c.text.End = joined.Len()
		cells = append(cells, c)
	}
	return joined.String(), cells, nil
}

// asComment keeps a line's length, and so all offsets. An indented one may be an operator that goes on with a statement.
func asComment(line string) string {
	if line[0] != '%' && line[0] != '!' {
		return line
	}
	return "#" + line[1:]
}

// CellPlace is a line of a notebook as its user sees it. Both count from 1, and are 0 in any other file.
type CellPlace struct {
	Cell     int `json:"cell,omitempty"`
	CellLine int `json:"cell_line,omitempty"`
}

// Suffix follows a place in a message.
func (p CellPlace) Suffix() string {
	if p.Cell == 0 {
		return ""
	}
	return fmt.Sprintf(" (cell %d, line %d)", p.Cell, p.CellLine)
}

// cellAt takes a cell's heading for a part of it.
func (f *File) cellAt(offset int) cell {
	i, _ := slices.BinarySearchFunc(f.cells, offset+1, func(c cell, end int) int { return c.text.End - end })
	return f.cells[min(i, len(f.cells)-1)]
}

// CellOf gives the place of a line of Text.
func (f *File) CellOf(line int) CellPlace {
	if f.cells == nil {
		return CellPlace{}
	}
	c := f.cellAt(f.LineSpan(line).Start)
	return CellPlace{c.number, max(line-f.LineAt(c.text.Start), 0) + 1}
}

// StoredLine gives the line of the file's own bytes that holds a line of Text.
func (f *File) StoredLine(line int) int {
	if f.cells == nil {
		return line
	}
	c := f.cellAt(f.LineSpan(line).Start)
	within := min(f.CellOf(line).CellLine, strings.Count(f.stored[c.stored.Start:c.stored.End], "\n"))
	return 1 + strings.Count(f.stored[:c.stored.Start], "\n") + within
}

// Splice is [Splice] for any file. In a notebook it writes anew only the cells that change, and what of an edit lies
// outside its first cell is left out.
func (f *File) Splice(edits ...Edit) []byte {
	if f.cells == nil {
		return Splice([]byte(f.stored), edits...)
	}
	byCell := map[int][]Edit{}
	for _, edit := range edits {
		c := f.cellAt(edit.Start)
		if edit.Start < c.text.Start && edit.Start > 0 && edit.Len() == 0 { // it adds to the end of the cell before
			c = f.cellAt(edit.Start - 1)
		}
		edit.Start = min(max(edit.Start, c.text.Start), c.text.End) - c.text.Start
		edit.End = min(max(edit.End, c.text.Start), c.text.End) - c.text.Start
		byCell[c.number] = append(byCell[c.number], edit)
	}
	content := []byte(f.stored)
	for _, c := range slices.Backward(f.cells) {
		if own := byCell[c.number]; own != nil {
			written := encodeLike(f.stored[c.stored.Start:c.stored.End], string(Splice([]byte(c.code), own...)))
			content = slices.Replace(content, c.stored.Start, c.stored.End, []byte(written)...)
		}
	}
	return content
}

// encodeLike gives code as JSON in the layout of an earlier value: one string, or a list of lines.
func encodeLike(earlier, code string) string {
	known := map[string]string{}
	for _, line := range gjson.Parse(earlier).Array() {
		known[line.Str] = line.Raw
	}
	quote := func(text string) string {
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text) // a string always encodes
		return cmp.Or(known[text], strings.TrimSpace(quoted.String()))
	}
	if earlier[0] != '[' {
		return quote(code)
	}
	var lines []string
	for line := range strings.Lines(code) {
		lines = append(lines, quote(line))
	}
	indent := earlier[1:strings.IndexByte(earlier, '"')]
	return "[" + indent + strings.Join(lines, ","+indent) + earlier[strings.LastIndexByte(earlier, '"')+1:]
}
