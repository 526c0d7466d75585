package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
)

// formula matches where a spreadsheet would start a formula: at the start of a cell, or after a semicolon, which
// separates cells in many locales.
var formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// Sheet is CSV that a spreadsheet opens without evaluating any cell as a formula.
type Sheet struct {
	table   *csv.Writer
	columns []string
}

// Row has cells by the names of their columns.
type Row map[string]string

// NewSheet writes the heading.
func NewSheet(out io.Writer, columns []string) *Sheet {
	fmt.Fprint(out, "\ufeff") // or Excel would not read it as UTF-8
	table := csv.NewWriter(out)
	table.UseCRLF = true
	_ = table.Write(columns) // Close gives the first failure
	return &Sheet{table, columns}
}

// Add writes a row.
func (s *Sheet) Add(row Row) {
	cells := make([]string, len(s.columns))
	for i, column := range s.columns {
		cells[i] = formula.ReplaceAllString(Plain(row[column]), "$1'$2")
	}
	_ = s.table.Write(cells)
}

// Close writes what is left, and leaves the writer open.
func (s *Sheet) Close() error {
	s.table.Flush()
	return s.table.Error()
}
