// Package diagnose gathers the facts of a failure: it runs tests and records what happened, finds the suspect lines,
// and has the model read them. It weighs nothing, and the only edits that it runs take changes back.
//
// [Collect] gives [Facts] as soon as the failing tests have run, and [AddPassing] adds the passing ones. A [Reader] has
// the model read the suspects. [Scores] hands all that to the scorer, and a [Ranking] shows the result.
package diagnose

import (
	"slices"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Facts are what is known of a failure before the search for edits. They are never changed, and encoding/gob can store them.
type Facts struct {
	Root string
	// Suites is empty if nothing was run.
	Suites []testrun.SuiteInfo
	// Tests has every result on the code as it is. Failing and Passing are the indexes of those that are evidence: the
	// quickest failing ones first, and the passing ones nearest to them.
	Tests            []Test
	Failing, Passing []int
	// HasPassing means that [AddPassing] has run to its end.
	HasPassing bool

	// Files are those that may hold the fault, by path.
	Files    map[string]*File
	Suspects []Suspect
	Reverts  []Revert
	// Formatters are those of the plugins' conventions.
	Formatters map[string][]string
	// Preparations have the suspects that ran only while files were loaded.
	Preparations []Preparation
	// SettingReads is by the index of the suspect.
	SettingReads map[int]SettingRead
	// NewFunctions names those that the passing commit lacks, in the hunks that break the tests.
	NewFunctions []string
	// Matches, by function, and LineMatches, by suspect, are nil without a bug report. Likenesses is by suspect too, and
	// nil without a known fault.
	Matches     []score.Match
	LineMatches []score.LineMatch
	Likenesses  []score.Likeness
	// Past has the commits that bear on the failing tests, the latest first.
	Past []score.PastCommit

	// Sources are the files of the project that a plugin knows, if tests were run.
	Sources []string

	// FailedSuites is as in [report.Tests]. Notes say what limited the evidence, and RoutineNotes what does in most runs.
	FailedSuites, Notes, RoutineNotes []string
	// Doubts are signs that the cause may lie in none of the suspects. Caveats say what the ranking takes on trust.
	Doubts, Caveats Notes
	// Explanations are doubts that a likely fix dispels.
	Explanations Notes
	// DataFiles names the few that the failing tests' code does, or is "".
	DataFiles string
	// Withheld has the environment variables that a doubt names.
	Withheld []string
	// Spent is the part of the budget that the search among changes took.
	Spent time.Duration
}

// Test is one test's result on the code as it is.
type Test struct {
	report.Test
	// Steady means that it failed in the same words twice, so that other words tell of an edit's effect.
	Steady bool
	// Ran has the indexes of the suspects that it ran, in order.
	Ran []int
	// Code is the text of a failing test up to where it failed.
	Code string
	// After has the tests that must run before it, in one process, for it to fail. Its Lines include theirs.
	After []sdk.Result
}

// Suspect is a line that may be the fault.
type Suspect struct {
	Path string
	Line int
	// Frame is its place in a stack trace, from 1, and FunctionFrame that of its function.
	Frame, FunctionFrame int
	// Changed means that it differs from the passing commit, and Breaks that it is in the fewest such hunks that make the
	// tests fail.
	Changed, Breaks bool
	// IsNew means that it breaks them, and that the passing commit lacks its function.
	IsNew bool
}

// Revert takes back some of what has changed in a file since the passing commit.
type Revert struct {
	Edits []source.Edit
	// Suspects are the indexes of the changed lines. There is at least one.
	Suspects []int
}

// Runs reports whether the test ran a suspect.
func (t *Test) Runs(suspect int) bool {
	_, found := slices.BinarySearch(t.Ran, suspect)
	return found
}

// IsEvidence reports whether the test failed, and was not set aside.
func (t *Test) IsEvidence() bool { return testrun.IsFailure(t.Outcome) && t.Aside == "" }

// EndsAsBefore reports whether another run of the test went as this one did.
func (t *Test) EndsAsBefore(result sdk.Result) bool {
	return result.Outcome == t.Outcome && (!t.Steady || testrun.Symptom(result) == testrun.Symptom(t.Result))
}

// IsUnbuilt reports whether no test ran, as no suite built or loaded.
func (f *Facts) IsUnbuilt() bool { return len(f.Tests) == 0 && len(f.FailedSuites) > 0 }

// TestsAt gives the tests with some indexes.
func (f *Facts) TestsAt(indexes []int) []*Test {
	tests := make([]*Test, len(indexes))
	for i, index := range indexes {
		tests[i] = &f.Tests[index]
	}
	return tests
}

// TestsWhere gives the tests that match.
func (f *Facts) TestsWhere(matches func(*Test) bool) (tests []*Test) {
	for i := range f.Tests {
		if matches(&f.Tests[i]) {
			tests = append(tests, &f.Tests[i])
		}
	}
	return tests
}

// hasCoverage reports whether any failing test is known to have run lines of a suspect file.
func (f *Facts) hasCoverage() bool {
	for _, t := range f.TestsAt(f.Failing) {
		for name := range t.Lines {
			if f.Files[name] != nil {
				return true
			}
		}
	}
	return false
}

// FileOf gives the file of a suspect.
func (f *Facts) FileOf(suspect int) *File { return f.Files[f.Suspects[suspect].Path] }

// Surroundings are the lines of a suspect's function or, outside one, of its statement.
func (f *Facts) Surroundings(suspect int) (first, last int) {
	return f.FileOf(suspect).surroundings(f.Suspects[suspect].Line)
}

// InSuite picks the tests of one suite.
func InSuite(suite string, tests []*Test) []*Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool { return t.Suite != suite })
}

// IDsOf gives the IDs of some tests, in their order.
func IDsOf(tests []*Test) (ids []string) {
	for _, t := range tests {
		ids = append(ids, t.ID)
	}
	return ids
}

// ByID indexes the tests of one suite.
func ByID(tests []*Test) map[string]*Test {
	byID := map[string]*Test{}
	for _, t := range tests {
		byID[t.ID] = t
	}
	return byID
}
