package redtests

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"bugmap/app/internal/brief"
	"bugmap/app/internal/diagnose"
)

// restOfBrief is about the tokens of a trace and of edits, which stored bugs lack. The measured page leaves room for them.
const restOfBrief = 300

// WriteBriefs writes how often a brief has a faulty line, beside the source of the functions at the frames of the
// failing tests. CountTokens is that of any model.
func WriteBriefs(w io.Writer, store Store, projects []Project, countTokens func(string) int) error {
	type tally struct{ bugs, inBrief, atFrames, mostTokens int }
	tallies := map[string]*tally{"all": {}}
	names := []string{"all"}
	err := store.Each(projects, func(project Project, bug *Bug) {
		if tallies[project.Repository] == nil {
			tallies[project.Repository] = &tally{}
			names = append(names, project.Repository)
		}
		ranking := bug.Rank(AfterEdits)
		page, lines := brief.Brief{
			Ranking: ranking,
			Shown:   func(path string) string { return path },
		}.Write(brief.Limit - restOfBrief)
		for _, t := range []*tally{tallies["all"], tallies[project.Repository]} {
			t.bugs++
			t.mostTokens = max(t.mostTokens, countTokens(page))
			if bug.hasFaultyLine(func(path string, line int) bool { return slices.Contains(lines[path], line) }) {
				t.inBrief++
			}
			if bug.hasFaultyLine(func(path string, line int) bool { return isAtAFrame(ranking, path, line) }) {
				t.atFrames++
			}
		}
	})
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tbugs\tin the brief\tat the frames\tmost tokens")
	for _, name := range names {
		t := tallies[name]
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", name, t.bugs, t.inBrief, t.atFrames, t.mostTokens)
	}
	if err != nil {
		return err
	}
	return table.Flush()
}

func (b *Bug) hasFaultyLine(holds func(path string, line int) bool) bool {
	for path, lines := range b.Faulty {
		if slices.ContainsFunc(lines, func(line int) bool { return holds(path, line) }) {
			return true
		}
	}
	return false
}

// isAtAFrame reports whether a line is in the function of any frame of any failing test.
func isAtAFrame(ranking *diagnose.Ranking, path string, line int) bool {
	for _, failure := range ranking.Failures() {
		for _, frame := range failure.Frames {
			function := ranking.FunctionAt(path, line)
			if frame.File == path &&
				(frame.Line == line || function > 0 && function == ranking.FunctionAt(path, frame.Line)) {
				return true
			}
		}
	}
	return false
}
