package report

import (
	"bufio"
	"cmp"
	"strconv"
	"strings"

	"bugmap/app/internal/project"
)

var csvColumns = []string{
	"kind", "rank", "path", "line", "end_line", "function", "score", "status", "verdict", "comment", "code",
	"family", "fingerprint", "note",
}

// writeCSV writes one table, whose first column says what a row is.
func (r *Report) writeCSV(out *bufio.Writer) error {
	sheet := NewSheet(out, csvColumns)
	write := sheet.Add
	for _, f := range r.Findings {
		write(f.csvRow("finding"))
		for _, p := range f.Copies {
			write(
				Row{
					"kind":     "near-copy",
					"path":     p.Path,
					"line":     strconv.Itoa(p.Line),
					"function": p.Function,
					"family":   f.Family,
				},
			)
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
		write(Row{"kind": fact.Name, "note": oneLine(fact.Value)})
	}
	for _, file := range r.notedFiles() {
		write(Row{"kind": "scored another way", "path": file.Path, "note": strings.Join(file.Notes, "; ")})
	}
	for _, skip := range r.Skipped {
		write(Row{"kind": "skipped", "path": skip.Path, "status": string(skip.Reason), "note": skip.Detail})
	}
	return sheet.Close()
}

func (f Finding) csvRow(kind string) Row {
	row := decisionRow(kind, project.Decision{
		Fingerprint: f.Fingerprint,
		Path:        f.Path,
		Function:    f.Function,
		Code:        f.Code,
		Verdict:     f.Verdict,
		Comment:     f.Comment,
	})
	row["line"] = strconv.Itoa(f.Line.Line)
	row["end_line"] = strconv.Itoa(f.EndLine)
	row["score"] = strconv.FormatFloat(f.Score, 'f', -1, 64)
	row["status"] = string(f.Status)
	row["family"] = f.Family
	row["note"] = cmp.Or(f.Suppression, strings.Join(f.modelRemarks(), ". "))
	if f.Rank > 0 {
		row["rank"] = strconv.Itoa(f.Rank)
	}
	if f.Tests != nil {
		row["note"] = f.Tests.Why
	}
	return row
}

func decisionRow(kind string, d project.Decision) Row {
	return Row{
		"kind": kind, "path": d.Path, "function": d.Function, "code": d.Code, "fingerprint": d.Fingerprint,
		"verdict": string(d.Verdict), "comment": oneLine(d.Comment),
	}
}
