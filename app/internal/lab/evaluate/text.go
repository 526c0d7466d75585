package evaluate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"bugmap/app/internal/report"
)

// WriteText writes a table for each group.
func (r *Result) WriteText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, group := range r.Groups {
		fmt.Fprintf(
			table,
			"%s (n = %d)\ttop-1\ttop-3\ttop-5\tlead\tmean rank\tP@2, 3, 5\tAUC\n",
			report.Plain(group.Name),
			group.Bugs,
		)
		for _, m := range group.Methods {
			precision, auc := "-", "-"
			if len(m.Precision) > 0 {
				precision = fmt.Sprintf(
					"%.0f, %.0f, %.0f",
					100*m.Precision[2].Mean,
					100*m.Precision[3].Mean,
					100*m.Precision[5].Mean,
				)
			}
			if m.AUC != nil {
				auc = fmt.Sprintf("%.2f", *m.AUC)
			}
			fmt.Fprintf(
				table,
				"  %s\t%s\t%.1f\t%.1f\t%s\t%.1f\t%s\t%s\n",
				m.Method,
				m.Top1.Percent(group.Bugs),
				100*m.Top3.Mean,
				100*m.Top5.Mean,
				m.Lead.Percent(group.Bugs),
				m.MeanRank.Mean,
				precision,
				auc,
			)
		}
		fmt.Fprintln(table)
	}
	leftOut := map[string]int{}
	for _, bug := range r.LeftOut {
		leftOut[bug.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(leftOut)) {
		fmt.Fprintf(table, "Left out %d: %s.\n", leftOut[reason], reason)
	}
	if r.Unreachable > 0 {
		fmt.Fprintf(table, "Missed by every method, as no faulty line is code: %d.\n", r.Unreachable)
	}
	if r.Writer != "" {
		fmt.Fprintf(
			table,
			"The prompt went to %s. Bugs for which it named no line, so that all tie: %d.\n",
			report.Plain(r.Writer),
			r.Unanswered,
		)
	}
	if len(r.Groups) > 0 {
		fmt.Fprintf(
			table,
			"Top-k is the percentage of bugs with a faulty line in the first k, ties averaged; lead is top-1\n"+
				"less the longest body line's. In brackets are 95%% intervals. P@k is on the %d bugs with several\n"+
				"faulty lines, and AUC on the %d that have their fix.\n%s on %s, "+
				"with %s context and the probe: %s.\n",
			r.Groups[0].MultiLine,
			r.Groups[0].Pairs,
			report.Plain(r.Model),
			r.Device,
			r.Context,
			report.Plain(cmp.Or(r.Probe, "none")),
		)
	}
	return table.Flush()
}
