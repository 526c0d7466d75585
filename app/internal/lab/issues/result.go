package issues

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/report"
)

// Version is that of the JSON of a Result, which docs/formats.md describes.
const Version = 1

// Result is the figures of one evaluation.
type Result struct {
	Version int `json:"version"`
	// Groups starts with all cases together, and is empty if there were none. One for each repository follows.
	Groups  []Group   `json:"groups"`
	LeftOut []LeftOut `json:"left_out"`

	// measures name the figures in the order of their columns, and legend explains them.
	measures []string
	legend   string
}

// Group is some of the cases.
type Group struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
	// Methods has each one's figures by name. They are shares, from 0 to 1.
	Methods map[string]map[string]Figure `json:"methods"`
}

// Figure is a mean over the cases that it applies to.
type Figure struct {
	Cases int `json:"cases"`
	stats.Estimate
}

// outcome has the values of one case, by method and measure. A measure that does not apply is missing.
type outcome struct {
	repository string
	values     map[string]map[string]float64
}

func newResult(outcomes []outcome, leftOut []LeftOut, measures []string, legend string) *Result {
	result := &Result{
		Version:  Version,
		Groups:   []Group{},
		LeftOut:  append([]LeftOut{}, leftOut...),
		measures: measures,
		legend:   legend,
	}
	byRepository := map[string][]outcome{}
	for _, o := range outcomes {
		byRepository[o.repository] = append(byRepository[o.repository], o)
	}
	if len(outcomes) > 0 {
		result.Groups = append(result.Groups, groupOf("all", outcomes))
	}
	if len(byRepository) > 1 {
		for _, name := range slices.Sorted(maps.Keys(byRepository)) {
			result.Groups = append(result.Groups, groupOf(name, byRepository[name]))
		}
	}
	return result
}

func groupOf(name string, outcomes []outcome) Group {
	group := Group{Name: name, Cases: len(outcomes), Methods: map[string]map[string]Figure{}}
	for method := range outcomes[0].values {
		values := map[string][]float64{}
		for _, o := range outcomes {
			for measure, value := range o.values[method] {
				values[measure] = append(values[measure], value)
			}
		}
		group.Methods[method] = map[string]Figure{}
		for measure, all := range values {
			group.Methods[method][measure] = Figure{len(all), stats.Bootstrap(all)}
		}
	}
	return group
}

// WriteText writes a table of percentages.
func (r *Result) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\tcases\tmethod")
	for _, measure := range r.measures {
		fmt.Fprint(table, "\t", measure)
	}
	fmt.Fprintln(table)
	for _, group := range r.Groups {
		for _, method := range slices.Sorted(maps.Keys(group.Methods)) {
			fmt.Fprintf(table, "%s\t%d\t%s", report.Plain(group.Name), group.Cases, method)
			for _, measure := range r.measures {
				fmt.Fprint(table, "\t", group.Methods[method][measure].text(group.Cases))
			}
			fmt.Fprintln(table)
		}
	}
	fmt.Fprintf(table, "\n%s\n", r.legend)
	r.writeLeftOut(table)
	return table.Flush()
}

func (f Figure) text(all int) string {
	switch f.Cases {
	case 0:
		return "-"
	case all:
		return fmt.Sprintf("%.1f", 100*f.Mean)
	}
	return fmt.Sprintf("%.1f of %d", 100*f.Mean, f.Cases)
}

func (r *Result) writeLeftOut(w io.Writer) {
	byReason := map[string][]string{}
	for _, left := range r.LeftOut {
		byReason[left.Reason] = append(byReason[left.Reason], left.ID)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		ids := byReason[reason]
		fmt.Fprintf(w, "Left out %d, such as %s: %s\n", len(ids), report.Plain(ids[0]), report.Plain(reason))
	}
}

var issueMeasures = []string{
	"function_top1", "function_top5", "function_top10", "any_function_top5", "file_top1", "line_top1", "line_top10",
	"strong", "strong_right",
}

const issueLegend = `The function figures are of the fixes that change a function, and need all such functions in the top.
strong is the share of answers that were called so, and strong_right how many of those had a faulty function first.`

// Measure searches for each report, and compares the ranking with plain BM25 on the same functions.
func Measure(ctx context.Context, c *core.Core, cases []Case, progress func(done, total int)) (*Result, error) {
	var outcomes []outcome
	leftOut, err := Run(ctx, c, cases, progress, func(t *Trial) {
		own := t.measure(func(f RankedFunction) float64 { return f.LogOdds })
		t.measureLines(own)
		outcomes = append(outcomes, outcome{t.Repository, map[string]map[string]float64{
			"bugmap": own, "bm25": t.measure(func(f RankedFunction) float64 { return f.BM25 }),
		}})
	})
	return newResult(outcomes, leftOut, issueMeasures, issueLegend), err
}

func share(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (t *Trial) sorted(scoreOf func(RankedFunction) float64) []RankedFunction {
	return slices.SortedStableFunc(slices.Values(t.Ranked), func(a, b RankedFunction) int {
		return cmp.Compare(scoreOf(b), scoreOf(a))
	})
}

func (t *Trial) measure(scoreOf func(RankedFunction) float64) map[string]float64 {
	ranked := t.sorted(scoreOf)
	values := map[string]float64{"file_top1": share(len(ranked) > 0 && ranked[0].FaultyFile)}
	if t.Functions == 0 {
		return values
	}
	faultyInTop := func(k int) (count int) {
		for _, f := range ranked[:min(k, len(ranked))] {
			count += int(share(f.Faulty))
		}
		return count
	}
	for _, k := range []int{1, 5, 10} {
		values[fmt.Sprint("function_top", k)] = share(faultyInTop(k) == min(t.Functions, k))
	}
	values["any_function_top5"] = share(faultyInTop(5) > 0)
	return values
}

func (t *Trial) measureLines(values map[string]float64) {
	var lines stats.Ranking
	for _, line := range t.Lines {
		lines = append(lines, line.Ranked)
	}
	values["line_top1"] = lines.TopK(1)
	values["line_top10"] = lines.TopK(10)
	isStrong := t.Confidence != nil && t.Confidence.Strong
	values["strong"] = share(isStrong)
	if isStrong {
		values["strong_right"] = share(t.sorted(func(f RankedFunction) float64 { return f.LogOdds })[0].Faulty)
	}
}
