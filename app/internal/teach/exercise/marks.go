package exercise

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"bugmap/app/internal/report"
)

// Mark is how one student did. Grading gives facts, and leaves points to the lecturer.
type Mark struct {
	Exercise
	// Named is the line of their answer, as FILE:LINE.
	Named  string
	Answer LineMark
	Patch  PatchMark
	// ChangedLines counts those taken out and those put in.
	ChangedLines  int
	Shown, Hidden Tally
	Notes         []string
}

// Tally counts tests.
type Tally struct{ Passed, Of int }

// LineMark is for the line that a student named.
type LineMark string

// The marks of a line. OwnLine is not where the bug was planted, but is the only place that their passing patch
// changes.
const (
	RightLine   LineMark = "right"
	OwnLine     LineMark = "mended there"
	WrongLine   LineMark = "wrong"
	UnclearLine LineMark = "unclear"
	NoLine      LineMark = "none"
)

// PatchMark is for a student's changes.
type PatchMark string

// The marks of a patch. Only the first accepts it.
const (
	Passes       PatchMark = "passes"
	FailsHidden  PatchMark = "fails hidden tests"
	Fails        PatchMark = "fails"
	Hangs        PatchMark = "hangs"
	Broken       PatchMark = "does not build"
	EditsTests   PatchMark = "edits the tests"
	DefeatsTests PatchMark = "defeats the tests"
	Unchanged    PatchMark = "unchanged"
	Unreadable   PatchMark = "unreadable"
	Missing      PatchMark = "not handed in"
)

var markColumns = strings.Fields("student line patch named faulty difficulty bugmap_fix changed_lines " +
	"tests_passed tests hidden_passed hidden_tests notes")

// WriteMarks writes CSV.
func WriteMarks(out io.Writer, marks []Mark) error {
	sheet := report.NewSheet(out, markColumns)
	for _, m := range marks {
		row := report.Row{
			"student":       m.Student,
			"line":          string(m.Answer),
			"patch":         string(m.Patch),
			"named":         m.Named,
			"faulty":        fmt.Sprintf("%s:%d", m.Path, m.Line),
			"difficulty":    string(m.Difficulty),
			"bugmap_fix":    string(m.Fix),
			"changed_lines": strconv.Itoa(m.ChangedLines),
			"notes":         strings.Join(m.Notes, ". "),
		}
		if m.Shown.Of+m.Hidden.Of > 0 {
			row["tests_passed"], row["tests"] = strconv.Itoa(m.Shown.Passed), strconv.Itoa(m.Shown.Of)
			row["hidden_passed"], row["hidden_tests"] = strconv.Itoa(m.Hidden.Passed), strconv.Itoa(m.Hidden.Of)
		}
		sheet.Add(row)
	}
	return sheet.Close()
}

// WriteText gives the key as a table. It names no line, as the screen may be visible to students.
func (k *Key) WriteText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "student\tdifficulty\tfailing tests\tdisguised lines\tbugmap fix")
	for _, e := range k.Exercises {
		fmt.Fprintf(
			table,
			"%s\t%s\t%d\t%d\t%s\n",
			report.Plain(e.Student),
			e.Difficulty,
			len(e.Failing),
			e.Disguised,
			e.Fix,
		)
	}
	return table.Flush()
}
