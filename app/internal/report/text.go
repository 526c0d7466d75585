package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/source"
)

// WriteText writes the heatmap, what was skipped, and a summary.
func (r *Report) WriteText(w io.Writer, t Terminal) error {
	var out strings.Builder
	r.heatmap(&out, t)
	r.listSkipped(&out, t)
	if len(r.Files) > 0 {
		lines := 0
		for _, file := range r.Files {
			lines += len(file.Lines)
		}
		fmt.Fprintf(&out, "Scored %s in %s (%s, %s cached) on %s.\n", count(lines, "line"), count(len(r.Files), "file"),
			count(r.Tokens, "token"), humanize.Comma(int64(r.CachedTokens)), Plain(fmt.Sprintf("%s (%s)", r.Device, r.DeviceName)))
		fmt.Fprintln(&out, t.paint(faint, "Heat is surprisal: how unexpected a line is to "+Plain(r.Model)+".\n"+
			"Long and unusual lines run hot too, and most hot lines are fine."))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// routine are the reasons that nobody is surprised by. Only the first few of their paths are named.
var routine = []source.Reason{source.Ignored, source.NotSource, source.Dependency, source.Empty, source.NotReached}

func (r *Report) listSkipped(out *strings.Builder, t Terminal) {
	if len(r.Skipped) == 0 {
		return
	}
	groups := map[source.Skip][]string{}
	for _, skip := range r.Skipped {
		kind := source.Skip{Reason: skip.Reason, Detail: skip.Detail}
		groups[kind] = append(groups[kind], Plain(skip.Path))
	}
	fmt.Fprintln(out, t.paint(bold, "Skipped"))
	for _, kind := range slices.SortedFunc(maps.Keys(groups), func(a, b source.Skip) int {
		return strings.Compare(string(a.Reason)+a.Detail, string(b.Reason)+b.Detail)
	}) {
		label, paths, most := string(kind.Reason), groups[kind], 50
		if kind.Detail != "" {
			label += " (" + Plain(kind.Detail) + ")"
		}
		if slices.Contains(routine, kind.Reason) {
			most = 5
		}
		fmt.Fprintf(out, "  %s: %s", label, strings.Join(limit(paths, most), ", "))
		if len(paths) > most {
			fmt.Fprintf(out, ", and %s more (--format json lists all)", humanize.Comma(int64(len(paths)-most)))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out)
}
