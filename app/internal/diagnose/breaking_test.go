package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/testrun/fake"
	"bugmap/plugins/sdk"
)

// tenFunctions has function N return its word on line 3N+2.
func tenFunctions(word string) string {
	var text strings.Builder
	for n := range 10 {
		fmt.Fprintf(&text, "def f%d():\n    return '%s%d'\n\n", n, word, n)
	}
	return text.String()
}

// collectAfterEdits has all ten functions changed since a commit. The test ends as a function of their text says.
func collectAfterEdits(
	t *testing.T,
	adjust func(*Options),
	ending func(text string) sdk.Result,
) (*Facts, *fake.Runner) {
	t.Helper()
	folder := t.TempDir()
	commitFiles(t, folder, "Start", map[string]string{"ten.py": tenFunctions("old")})
	runner := &fake.Runner{Files: map[string]string{"ten.py": tenFunctions("new")}, Tests: []fake.Test{{
		ID: "all",
		Run: func(files map[string]string) sdk.Result {
			result := ending(files["ten.py"])
			result.Seconds = 1
			result.Lines = sdk.Lines{"ten.py": {2, 5, 8, 11, 14, 17, 20, 23, 26, 29}}
			return result
		},
	}}}
	options := optionsFor(runner)
	options.Recent = []Base{{Snapshot: must(vcs.At(folder, "HEAD")), Changes: "The changes"}}
	options.MayEdit = true
	adjust(&options)
	return must(Collect(t.Context(), runner.Project(), runner, options)), runner
}

func failsWith(texts ...string) func(string) sdk.Result {
	return func(text string) sdk.Result {
		if slices.ContainsFunc(texts, func(needed string) bool { return !strings.Contains(text, needed) }) {
			return sdk.Result{Outcome: sdk.Passed}
		}
		return sdk.Result{Outcome: sdk.Failed, Message: "wrong"}
	}
}

func linesWhere(facts *Facts, holds func(Suspect) bool) (lines []int) {
	for _, s := range facts.Suspects {
		if holds(s) {
			lines = append(lines, s.Line)
		}
	}
	return lines
}

func breaks(s Suspect) bool { return s.Breaks }

func isChanged(s Suspect) bool { return s.Changed }

func TestOneHunkOfTenIsFoundAndRankedFirst(t *testing.T) {
	for n := range 10 {
		facts, runner := collectAfterEdits(t, func(*Options) {}, failsWith(fmt.Sprint("new", n)))
		ranking := Ranking{Facts: facts, Scores: NewScores(facts, optionsFor(runner).Formula).Latest()}
		got := linesWhere(facts, breaks)
		if !slices.Equal(got, []int{3*n + 2}) || ranking.Leaders(1)[0].Line != 3*n+2 || len(runner.Edits) > 10 {
			t.Errorf(
				"function %d: lines %v after %d runs, and %v is first",
				n,
				got,
				len(runner.Edits),
				ranking.Leaders(1),
			)
		}
	}
}

func TestHunksThatBreakATestOnlyTogetherAreBothKept(t *testing.T) {
	facts, _ := collectAfterEdits(t, func(*Options) {}, failsWith("new1", "new8"))
	if got := linesWhere(facts, breaks); !slices.Equal(got, []int{5, 26}) {
		t.Error(got)
	}
}

func TestAnotherFailureDoesNotClearAHunk(t *testing.T) {
	facts, _ := collectAfterEdits(t, func(*Options) {}, func(text string) sdk.Result {
		if strings.Contains(text, "new7") && !strings.Contains(text, "new2") {
			return sdk.Result{Outcome: sdk.Failed, Message: "no such name"}
		}
		return failsWith("new2", "new7")(text)
	})
	if got := linesWhere(facts, breaks); !slices.Equal(got, []int{8, 23}) {
		t.Error(got)
	}
}

func TestChangesAreNoEvidenceIfTheTestFailsWithoutThem(t *testing.T) {
	facts, _ := collectAfterEdits(t, func(*Options) {}, failsWith())
	if got := linesWhere(facts, isChanged); len(got)+len(facts.Reverts) > 0 || len(facts.RoutineNotes) != 1 {
		t.Errorf("lines %v, and the notes %q", got, facts.RoutineNotes)
	}
}

func TestNoChangeIsTakenBackUnlessEditsMayRun(t *testing.T) {
	facts, runner := collectAfterEdits(t, func(o *Options) { o.MayEdit = false }, failsWith("new3"))
	if len(runner.Edits)+len(linesWhere(facts, isChanged)) > 0 || len(facts.RoutineNotes) != 1 {
		t.Errorf("%d edits, and the notes %q", len(runner.Edits), facts.RoutineNotes)
	}
}

func TestNarrowingKeepsToItsPartOfTheBudget(t *testing.T) {
	facts, _ := collectAfterEdits(t, func(o *Options) { o.Budget = 5 * time.Second }, failsWith("new0"))
	got := linesWhere(facts, breaks)
	if len(got) != 5 || facts.Spent != 2*time.Second || !strings.HasPrefix(facts.Notes[1], "Time ran out") {
		t.Errorf("lines %v after %v, and the notes %q", got, facts.Spent, facts.Notes)
	}
}
