package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
	"bugmap/plugins/sdk"
)

// Tests is the part of a report that tests, or other symptoms, add.
type Tests struct {
	// Sandbox is empty if nothing was run. Isolation says what it blocked.
	Sandbox   string           `json:"sandbox,omitempty"`
	Isolation string           `json:"isolation,omitempty"`
	Formula   spectrum.Formula `json:"formula"`
	// ByIssue means that a bug report is evidence, and ByLikeness that a known fault is.
	ByIssue    bool `json:"by_issue,omitempty"`
	ByLikeness bool `json:"by_likeness,omitempty"`
	// Signals says, by name, what each signal of the ranking measures.
	Signals map[string]string `json:"signals,omitempty"`
	Results []Test            `json:"results"`
	// Edits is how many were run, and Untried how many were listed and not reached.
	Edits   int     `json:"edits"`
	Untried int     `json:"untried_edits"`
	Seconds float64 `json:"seconds"`
	// OutOfTime means that the budget ended while edits were still waiting to run, or to be given more time.
	OutOfTime bool `json:"out_of_time,omitempty"`
	// FailedSuites did not build, or have a command that fails though none of their tests was seen to.
	FailedSuites []string `json:"failed_suites,omitempty"`
	// Notes say what limited the evidence.
	Notes []string `json:"notes"`
	// Routine are those of the notes that most runs have, and Leading those to read before the ranking.
	Routine, Leading []string `json:"-"`
	// Confidence is nil unless lines are ranked by the coverage of failing tests, or by a bug report alone.
	Confidence *score.Confidence `json:"confidence,omitempty"`
}

// Test is one test's result on the code as it is.
type Test struct {
	Suite string `json:"suite"`
	sdk.Result
	// Assertion is the line of test code at which it failed, if it is evidence and that is known.
	Assertion string `json:"assertion,omitempty"`
	// Aside says why a test that did not pass is left out of the ranking, and Advice what to do about that.
	Aside  Aside  `json:"aside,omitempty"`
	Advice string `json:"advice,omitempty"`
}

// Aside is a reason not to count a test.
type Aside string

// The reasons.
const (
	Flaky     Aside = "flaky"
	Isolated  Aside = "isolation"
	NotChosen Aside = "not chosen"
	// Lost was not found when it was to run again.
	Lost Aside = "lost"
	// NotReproduced fails as bugmap runs it, while the project's own command passes.
	NotReproduced Aside = "not reproduced"
	// WrongCommand could not be loaded by a command that bugmap guessed.
	WrongCommand Aside = "wrong command"
	// UnexpectedPass fails only as it is marked to, and does not.
	UnexpectedPass Aside = "unexpected pass"
)

// maxTestsShown is how many of the tests that did not pass get a line of text.
const maxTestsShown = 8

// WriteResults gives the leading notes, and lists the tests that did not pass.
func (ts *Tests) WriteResults(out *strings.Builder, t Terminal) {
	if ts == nil {
		return
	}
	for _, note := range ts.Leading {
		fmt.Fprintf(out, "%s\n\n", Plain(note))
	}
	if len(ts.Results) == 0 {
		return
	}
	notPassed := slices.DeleteFunc(
		slices.Clone(ts.Results),
		func(test Test) bool { return test.Outcome == sdk.Passed || test.Outcome == sdk.Skipped },
	)
	// What is set aside comes first, so that it is never cut off.
	slices.SortStableFunc(notPassed, func(a, b Test) int { return len(b.Advice) - len(a.Advice) })
	fmt.Fprintln(out, t.paint(bold, ts.Tally()))
	for _, test := range limit(notPassed, maxTestsShown) {
		message, _, _ := strings.Cut(strings.TrimSpace(test.Message), "\n")
		fmt.Fprintln(out, t.fit(fmt.Sprintf("  %s %s  %s", test.Outcome, Plain(test.ID), Plain(message))))
		if test.Assertion != "" && test.Assertion != message {
			fmt.Fprintln(out, t.paint(faint, t.fit("    "+Plain(test.Assertion))))
		}
		if test.Aside != "" {
			fmt.Fprintln(out, t.paint(faint, fmt.Sprintf("    %s: %s", test.Aside, Plain(test.Advice))))
		}
	}
	if more := len(notPassed) - maxTestsShown; more > 0 {
		fmt.Fprintf(out, "  and %d more (--format json lists all)\n", more)
	}
	fmt.Fprintln(out)
}

// Evidence counts the tests that failed, and were not set aside.
func (ts *Tests) Evidence() (count int) {
	for _, test := range ts.Results {
		if test.Aside == "" && test.Outcome != sdk.Passed && test.Outcome != sdk.Skipped {
			count++
		}
	}
	return count
}

// isSearch reports whether the ranking is by a bug report or a known fault, and by no failing test.
func (ts *Tests) isSearch() bool {
	return ts != nil && (ts.ByIssue || ts.ByLikeness) && ts.Evidence() == 0
}

// Tally counts the results by outcome, in a sentence.
func (ts *Tests) Tally() string {
	counts := map[sdk.Outcome]int{}
	parts := []string{}
	for _, test := range ts.Results {
		counts[test.Outcome]++
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
	}
	return fmt.Sprintf("Ran %s: %s.", count(len(ts.Results), "test"), strings.Join(parts, ", "))
}

// fullSandbox is the one that stops all that tests should not do. What any other lets through is no routine note.
const fullSandbox = "bubblewrap"

// WriteNotes says what limited the evidence, and how the tests were isolated.
func (ts *Tests) WriteNotes(out *strings.Builder, t Terminal) {
	if ts == nil {
		return
	}
	folded := 0
	for _, note := range ts.Notes {
		switch {
		case slices.Contains(ts.Leading, note):
		case t.Brief && slices.Contains(ts.Routine, note):
			folded++
		default:
			fmt.Fprintln(out, Plain(note))
		}
	}
	if folded > 0 {
		fmt.Fprintln(
			out,
			t.paint(faint, "--verbose shows "+count(folded, "more note")+" on what limited the evidence."),
		)
	}
	if ts.Sandbox != "" {
		tried := fmt.Sprintf("Tried %s in %.1f s", count(ts.Edits, "edit"), ts.Seconds)
		if ts.Untried > 0 {
			tried += fmt.Sprintf(", and left %s", count(ts.Untried, "lower-ranked one"))
		}
		tried += "."
		if !t.Brief || ts.Sandbox != fullSandbox {
			tried += "\n" + Plain(ts.Isolation)
		}
		fmt.Fprintln(out, t.paint(faint, tried))
	}
}

// Unexplained describes the failures that were set aside, which no ranking or patch accounts for, or returns "" if
// there are none. stillFails, which may be nil, limits that to the tests that also fail with a patch.
func (ts *Tests) Unexplained(stillFails func(id string) bool) string {
	var unexplained []Test
	for _, test := range ts.Results {
		isUnexplained := test.Aside != "" && test.Aside != NotChosen && test.Aside != NotReproduced
		if isUnexplained && (stillFails == nil || stillFails(test.ID)) {
			unexplained = append(unexplained, test)
		}
	}
	switch {
	case len(unexplained) == 1:
		return fmt.Sprintf("%s fails, and is set aside: %s", unexplained[0].ID, unexplained[0].Advice)
	case len(unexplained) > 1:
		return fmt.Sprintf(
			"%d tests fail and are set aside, such as %s: %s",
			len(unexplained),
			unexplained[0].ID,
			unexplained[0].Advice,
		)
	case len(ts.FailedSuites) > 0:
		return fmt.Sprintf("%s fails outside any test: the notes have its output", strings.Join(ts.FailedSuites, ", "))
	}
	return ""
}

// WhyNoPatch says why the search for edits found no patch.
func (ts *Tests) WhyNoPatch() string {
	switch {
	case ts.OutOfTime:
		return fmt.Sprintf("time ran out after %s, and a larger --budget tries more", count(ts.Edits, "edit"))
	case ts.Edits == 0:
		return "no edit was tried"
	}
	return "no small edit helps"
}
