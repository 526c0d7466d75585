package report

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"bugmap/app/internal/project"
)

var csvColumns = strings.Fields("kind rank path line end_line function score status verdict comment code family fingerprint note")

// formula matches where a spreadsheet would start one: at the front of a cell, or after a semicolon, where it cuts
// cells in much of the world.
var formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

type csvRow map[string]string

// writeCSV writes one table, whose first column says what a row is.
func (r *Report) writeCSV(out *bufio.Writer) error {
	fmt.Fprint(out, "\ufeff") // or Excel would not read it as UTF-8
	table := csv.NewWriter(out)
	table.UseCRLF = true
	_ = table.Write(csvColumns) // Error gives the first failure
	write := func(row csvRow) {
		cells := make([]string, len(csvColumns))
		for i, column := range csvColumns {
			cells[i] = formula.ReplaceAllString(Plain(row[column]), "$1'$2")
		}
		_ = table.Write(cells)
	}
	for _, f := range r.Findings {
		write(f.csvRow("finding"))
		for _, p := range f.Copies {
			write(csvRow{"kind": "near-copy", "path": p.Path, "line": strconv.Itoa(p.Line), "function": p.Function, "family": f.Family})
		}
	}
	for _, f := range r.Audit.Suppressed {
		write(f.csvRow("suppressed"))
	}
	for _, d := range r.Audit.Fixed() {
		write(decisionRow("fixed", d))
	}
	for _, d := range r.Audit.Lapsed {
		write(decisionRow("lapsed", d))
	}
	for _, fact := range r.facts() {
		write(csvRow{"kind": fact.Name, "note": oneLine(fact.Value)})
	}
	for _, file := range r.notedFiles() {
		write(csvRow{"kind": "scored another way", "path": file.Path, "note": strings.Join(file.Notes, "; ")})
	}
	for _, skip := range r.Skipped {
		write(csvRow{"kind": "skipped", "path": skip.Path, "status": string(skip.Reason), "note": skip.Detail})
	}
	table.Flush()
	return table.Error()
}

func (f Finding) csvRow(kind string) csvRow {
	row := decisionRow(kind, project.Decision{
		Fingerprint: f.Fingerprint, Path: f.Path, Function: f.Function, Code: f.Code, Verdict: f.Verdict, Comment: f.Comment,
	})
	row["line"], row["end_line"], row["score"] = strconv.Itoa(f.Line.Line), strconv.Itoa(f.EndLine), strconv.FormatFloat(f.Score, 'f', -1, 64)
	row["status"], row["family"], row["note"] = string(f.Status), f.Family, f.Suppression
	if f.Rank > 0 {
		row["rank"] = strconv.Itoa(f.Rank)
	}
	if f.Tests != nil {
		row["note"] = f.Tests.Why
	}
	return row
}

func decisionRow(kind string, d project.Decision) csvRow {
	return csvRow{
		"kind": kind, "path": d.Path, "function": d.Function, "code": d.Code, "fingerprint": d.Fingerprint,
		"verdict": string(d.Verdict), "comment": oneLine(d.Comment),
	}
}
