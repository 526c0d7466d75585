package tested

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"bugmap/app/internal/report"
)

// WriteText writes a table for each group.
func (r *Result) WriteText(out io.Writer) error {
	const columns = "\tline top-1\ttop-5\tlead\tfunction top-1\ttop-5\tlead"
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, g := range r.Groups {
		fmt.Fprintf(table, "%s (n = %d", report.Plain(g.Name), g.Bugs)
		switch g.Labelled {
		case 0:
			fmt.Fprintln(table, "): no ranking is measured, as their faulty lines are not known.")
		case g.Bugs:
			fmt.Fprintln(table, ")"+columns)
		default:
			fmt.Fprintf(table, ", of which %d have known faulty lines)%s\n", g.Labelled, columns)
		}
		for _, m := range g.Methods {
			fmt.Fprintf(table, "  %s", m.Method)
			for _, t := range []Tops{m.ByLine, m.ByFunction} {
				fmt.Fprintf(
					table,
					"\t%s\t%.1f\t%s",
					t.Top1.Percent(g.Labelled),
					100*t.Top5.Mean,
					t.Top1Lead.Percent(g.Labelled),
				)
			}
			fmt.Fprintln(table)
		}
		fmt.Fprintf(table, "The median bug took %.0f edits and %.1f s.\n", g.Edits, g.Seconds)
		if p := g.Repairs; p != nil {
			fmt.Fprintf(table, "A patch passes for %d of %d, after a median of %.0f runs and %.1f s. The "+
				"first one shown is the real fix for %d.\n", p.Passing, g.Bugs, p.Runs, p.Seconds, p.Real)
			fmt.Fprintf(
				table,
				"fix --apply would take %d, of which %d are the real fix.\n",
				p.Recommended,
				p.RecommendedReal,
			)
			if p.Asked > 0 {
				fmt.Fprintf(
					table,
					"The writer was asked about the %d that no edit is likely to fix, and fixed %d.\n",
					p.Asked,
					p.Written,
				)
			}
			if p.HeldBack > 0 {
				fmt.Fprintf(table, "It passes the tests held back for %d of %d.\n", p.Survive, p.HeldBack)
			}
		}
		if g.Versus != nil {
			g.Versus.write(table)
		}
		fmt.Fprintln(table)
	}
	leftOut := map[string][]string{}
	for _, bug := range r.LeftOut {
		leftOut[bug.Reason] = append(leftOut[bug.Reason], report.Plain(bug.ID))
	}
	for _, reason := range slices.Sorted(maps.Keys(leftOut)) {
		fmt.Fprintf(
			table,
			"Left out %d, as %s: %s.\n",
			len(leftOut[reason]),
			report.Plain(reason),
			strings.Join(leftOut[reason], ", "),
		)
	}
	fmt.Fprintln(table, "Figures are in percent, with ties averaged and 95% intervals. Every method ranks the "+
		"same suspects. Lead is in top-1, over Ochiai.")
	return table.Flush()
}

func (t Trial) summary() string {
	if t.LeftOut != "" {
		return strings.TrimSpace(
			fmt.Sprintf("%s is left out, as %s\n%.300s", t.ID, t.LeftOut, strings.Join(t.Notes, "\n")),
		)
	}
	summary := fmt.Sprintf(
		"%s: rank %.1f of %d lines, after %d edits and %.1f s",
		t.ID,
		t.byLine(fusion).FirstRank(),
		len(t.Lines),
		t.Edits,
		t.Seconds,
	)
	if t.Unlabelled {
		summary = fmt.Sprintf("%s: %d edits and %.1f s", t.ID, t.Edits, t.Seconds)
	}
	if t.Repair != nil && t.Repair.Passes {
		summary += "; a patch passes"
	}
	return summary
}
