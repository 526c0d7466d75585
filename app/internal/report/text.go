package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// WriteText writes the heatmap, what was skipped, and a summary.
func (r *Report) WriteText(w io.Writer, t Terminal) error {
	var out strings.Builder
	confidence := r.confidence()
	if confidence != nil {
		fmt.Fprintf(&out, "%s\n\n", t.Strong(confidence.Summary))
	}
	r.Tests.WriteResults(&out, t)
	r.heatmap(&out, t)
	r.Audit.writeText(&out, t, len(r.Findings))
	r.noteGroups().write(&out, t, "Scored another way")
	r.skipGroups().write(&out, t, "Skipped")
	r.Tests.WriteNotes(&out, t)
	switch {
	case r.Method == score.Prompt:
		fmt.Fprintf(&out, "Asked %s about %s.\n%s\n", Plain(r.Model), count(len(r.Files), "file"), t.paint(faint,
			"Heat is the order in which it names lines, when told that a function has a bug. "+
				"It names some in working code too,\nand no function is ranked above another."))
	case len(r.Files) > 0 && r.Tests.isSearch():
		fmt.Fprintln(&out, t.paint(faint, r.caption()))
	case len(r.Files) > 0 && (!t.Brief || confidence == nil):
		fmt.Fprintf(
			&out,
			"Scored %s in %s (%s, %s cached) on %s.\n",
			count(r.scoredLines(), "line"),
			count(len(r.Files), "file"),
			count(r.Tokens, "token"),
			humanize.Comma(int64(r.CachedTokens)),
			Plain(fmt.Sprintf("%s (%s)", r.Device, r.DeviceName)),
		)
		if unread := r.UnreadLines(); unread > 0 {
			fmt.Fprintf(&out, "The model has not read %s of them, whose scores are estimates from their text.\n",
				humanize.Comma(int64(unread)))
		}
		fmt.Fprintln(&out, t.paint(faint, r.caption()))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// confidence may be nil.
func (r *Report) confidence() *score.Confidence {
	if r.Tests == nil {
		return nil
	}
	return r.Tests.Confidence
}

// caption says what the heat is, and what it is not.
func (r *Report) caption() string {
	if r.Tests.isSearch() && r.Tests.ByIssue {
		return "Heat is how well the code matches the report, which does not show that it is wrong."
	}
	if r.Tests.isSearch() {
		return "Heat is how much the code resembles the known fault. No change that is shown has been checked."
	}
	heat := "Heat is " + r.Method.Signal().Heat + "."
	switch r.Method {
	case score.Fused:
		heat = "Heat is where fixes tend to land, by probes trained on real bugs."
	case score.Prompt:
		heat = "Heat is the order in which a model names lines, when told that a function has a bug."
	case score.Surprisal:
		heat = fmt.Sprintf("Heat is surprisal (its %s): %s to %s.", r.Reduction, r.Method.Signal().Heat, Plain(r.Model))
	}
	if len(r.Findings) > 0 && r.Findings[0].Tests != nil {
		return "Heat is a line's suspiciousness, from all signals combined. " +
			"Code that is not known to bear on the failure is not scored."
	}
	ranked := fmt.Sprintf("Each function is ranked by its hottest %s.", r.Unit)
	if r.Unit == sdk.ByFunction {
		ranked = "Only functions are ranked."
	}
	if r.History != nil {
		heat += fmt.Sprintf(
			"\nCode that changed often in the last %s counts for more.",
			count(r.History.Commits, "commit"),
		)
	}
	meaning := "This is only an order to read in: in working code, most hot lines are fine."
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Slip != nil }) {
		meaning = "This is only an order to read in, and no test has checked the possible slips.\n" +
			"In working code, most hot lines are fine, and most slips are false alarms."
	}
	return heat + "\n" + ranked + " " + meaning
}

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// routineReasons are the expected reasons to skip a path. Only the first few of their paths are named.
var routineReasons = []source.Reason{
	source.Ignored,
	source.NotSource,
	source.Dependency,
	source.Empty,
	source.NotReached,
}

// pathGroups groups paths by the label that is printed for them.
type pathGroups map[pathLabel][]string

type pathLabel struct {
	text     string
	maxNamed int
}

func (r *Report) skipGroups() pathGroups {
	groups := pathGroups{}
	for _, skip := range r.Skipped {
		label := pathLabel{string(skip.Reason), 50}
		if skip.Detail != "" {
			label.text += " (" + skip.Detail + ")"
		}
		if slices.Contains(routineReasons, skip.Reason) {
			label.maxNamed = 5
		}
		groups[label] = append(groups[label], skip.Path)
	}
	return groups
}

func (r *Report) noteGroups() pathGroups {
	groups := pathGroups{}
	for _, file := range r.Files {
		place := file.Path
		if file.ParseErrorLine > 0 {
			place += fmt.Sprint(":", file.ParseErrorLine)
		}
		for _, note := range file.Notes {
			groups[pathLabel{note, 5}] = append(groups[pathLabel{note, 5}], place)
		}
	}
	return groups
}

func (g pathGroups) write(out *strings.Builder, t Terminal, heading string) {
	if len(g) == 0 {
		return
	}
	fmt.Fprintln(out, t.paint(bold, heading))
	for _, label := range slices.SortedFunc(maps.Keys(g), func(a, b pathLabel) int { return strings.Compare(a.text, b.text) }) {
		fmt.Fprintf(out, "  %s: %s", Plain(label.text), Plain(strings.Join(limit(g[label], label.maxNamed), ", ")))
		if more := len(g[label]) - label.maxNamed; more > 0 {
			fmt.Fprintf(out, ", and %s more (--format json lists all)", humanize.Comma(int64(more)))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out)
}
