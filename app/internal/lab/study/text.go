package study

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"bugmap/app/internal/report"
)

// Rule says what counts as a win.
func (*Report) Rule() string {
	return fmt.Sprintf("Localization wins if it leads the placebo by %.0f points of success per "+
		"attempt, with an adjusted p under %g, "+
		"and is ahead of blind, in %d families of models.", 100*minLead, maxP, minFamilies)
}

// Conclusion says whether the rule is met.
func (r *Report) Conclusion() string {
	switch {
	case r.Win:
		return "Localization wins, in " + strings.Join(r.Families, " and ") + "."
	case len(r.Families) > 0:
		return "Localization meets the rule in " + r.Families[0] + " alone. A win needs another family of models."
	case !slices.ContainsFunc(r.Groups, func(g Group) bool { return g.Tasks > 0 }):
		return "No task has been completed, so nothing was compared."
	}
	return "Localization does not win: no writer meets the rule."
}

// Name is the writer's, or the pool's.
func (g Group) Name() string { return cmp.Or(g.Writer, "All writers, pooled") }

// WriteText writes a table for each group.
func (r *Report) WriteText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, g := range r.Groups {
		fmt.Fprintf(table, "%s: %d of %d records count\n", report.Plain(g.Name()), g.Tasks, g.Records)
		for _, loss := range g.LeftOut {
			fmt.Fprintf(table, "  %d left out, as %s\n", loss.Count, loss.Stage)
		}
		if g.Unfinished > 0 {
			fmt.Fprintf(table, "  %d unfinished\n", g.Unfinished)
		}
		if g.Tasks > 0 {
			fmt.Fprintln(table, "  arm\tsuccess\tunlocked\ttokens\tno-op\tdistinct\tunparsed\tcut off")
		}
		for _, f := range g.Arms {
			fmt.Fprintf(
				table,
				"  %s\t%s\t%d, or %s\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\n",
				f.Arm,
				f.Success.Percent(g.Tasks),
				f.Unlocked,
				f.UnlockedShare,
				f.Tokens,
				100*f.NoOp,
				100*f.Distinct,
				100*f.Unparsed,
				100*f.CutOff,
			)
		}
		for _, c := range g.Comparisons {
			fmt.Fprintf(
				table,
				"  localized minus %s: %s points; unlocked by only one of them %d to %d, p = %.3g, adjusted %.3g\n",
				c.Against,
				c.Lead.Percent(g.Tasks),
				c.Wins,
				c.Losses,
				c.P,
				c.Adjusted,
			)
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintf(
		table,
		"%s\n%s\nRates are in percent of the attempts, with 95%% intervals. Success is averaged over bugs: "+
			"the pool counts a bug once, however many writers tried it. The study has %s.\n",
		report.Plain(r.Conclusion()),
		r.Rule(),
		report.Plain(r.Design.String()),
	)
	return table.Flush()
}
