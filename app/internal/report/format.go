package report

import (
	"bufio"
	"cmp"
	"io"
	"path/filepath"
	"strings"
)

// Formats are the names that Write takes.
var Formats = []string{"text", "json", "sarif", "markdown", "csv", "html"}

// BriefFormat is one more, for a report that has a Brief.
const BriefFormat = "brief"

// FormatOf gives the format that a file's name asks for, or "".
func FormatOf(name string) string {
	ending := filepath.Ext(strings.Replace(strings.ToLower(name), ".sarif.json", ".sarif", 1))
	return map[string]string{
		".txt": "text", ".json": "json", ".sarif": "sarif", ".md": "markdown", ".markdown": "markdown",
		".csv": "csv", ".html": "html", ".htm": "html",
	}[ending]
}

// Write writes the report in one of the Formats. All but text and JSON need its Audit.
func (r *Report) Write(w io.Writer, format string, t Terminal) error {
	out := bufio.NewWriter(w) // it keeps its first error for Flush, so a format need not check each write
	var err error
	switch format {
	case "json":
		rest := *r
		rest.Files = []File{}
		err = writeJSONAround(out, rest, "files", len(r.Files), func(i int) any { return r.Files[i] })
	case "sarif":
		err = r.writeSARIF(out)
	case "markdown":
		r.writeMarkdown(out)
	case BriefFormat:
		_, err = out.WriteString(r.Brief)
	case "csv":
		err = r.writeCSV(out)
	case "html":
		err = r.writeHTML(out)
	default:
		err = r.WriteText(out, t)
	}
	return cmp.Or(err, out.Flush())
}
