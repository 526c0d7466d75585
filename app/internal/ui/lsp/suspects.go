package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// mostSuspects applies when Top is 0, as every line that a failing test ran is a suspect.
const mostSuspects = 20

// leastSuspiciousness is the least that does not read as 0%.
const leastSuspiciousness = 0.005

// testRun is what one run of the tests found. It is never edited, and its methods take nil for no run.
type testRun struct {
	root, summary string
	// rankings and patches are by absolute path.
	rankings map[string]*ranking
	patches  map[string][]core.Patch
	// haveTestsChanged compares the files of tests with what they were when it started.
	haveTestsChanged func() bool
}

func (r *testRun) hasSuspectsIn(path string) bool { return r != nil && r.rankings[path] != nil }

// patchesOf gives none for a text that differs from the one that was tested.
func (r *testRun) patchesOf(path string, now *source.File) []core.Patch {
	if r == nil {
		return nil
	}
	return madeFor(now, r.patches[path])
}

// runOf gives a hint to the most suspicious lines, and to each line that has a repair. A failing test is new
// evidence, so no earlier triage decision hides these.
func (s *Server) runOf(ranked *core.Ranking, proposal *core.Proposal) *testRun {
	run := &testRun{
		root: proposal.Root, summary: summaryOf(ranked, proposal),
		rankings: map[string]*ranking{}, patches: map[string][]core.Patch{},
	}
	type place struct {
		name string
		line int
	}
	hasPatch, isLeader := map[place]bool{}, map[place]bool{}
	for _, found := range proposal.Patches {
		path := filepath.Join(run.root, found.Path)
		run.patches[path] = append(run.patches[path], found)
		hasPatch[place{found.Path, found.Line}] = true
	}
	for _, leader := range ranked.Leaders(cmp.Or(s.options.Top, mostSuspects)) {
		isLeader[place{leader.File, leader.Line}] = true
	}
	ranked.EachFile(func(file *source.File, scored report.Scored) {
		lines := slices.DeleteFunc(scored.Lines, func(line score.Line) bool {
			at := place{file.Path, line.Line}
			return !hasPatch[at] && (!isLeader[at] || line.Score < leastSuspiciousness)
		})
		slices.SortStableFunc(lines, func(a, b score.Line) int { return cmp.Compare(b.Score, a.Score) })
		own := &ranking{file: file}
		for _, line := range lines {
			message := strings.TrimSuffix(
				fmt.Sprintf("Suspiciousness %s: %s", percent(line.Score), report.Plain(line.Tests.Why)),
				": ",
			)
			own.hints = append(
				own.hints,
				hint{line: line.Line, severity: warningSeverity, message: message, reasons: testReasons(line)},
			)
			run.rankings[filepath.Join(run.root, file.Path)] = own
		}
	})
	for _, note := range notesOf(proposal.Tests) {
		s.editor.log(note)
	}
	return run
}

// summaryOf has the notes too, unless a repair passes all tests.
func summaryOf(ranked *core.Ranking, proposal *core.Proposal) string {
	parts := []string{proposal.Tests.Tally()}
	if len(proposal.Patches) > 0 {
		best := proposal.Patches[0]
		parts = append(parts, fmt.Sprintf("A code action at %s:%d %s.", best.Path, best.Line, best.Summary()))
		if best.Likelihood() != "" {
			parts = append(parts, best.Likelihood())
		}
		if best.Verdict == core.PassesAll {
			return strings.Join(append(parts, "Passing is not proof: read it before you keep it."), " ")
		}
	} else if leaders := ranked.Leaders(1); len(leaders) > 0 {
		parts = append(
			parts,
			fmt.Sprintf(
				"%s:%d is the most suspicious line, and %s.",
				leaders[0].File,
				leaders[0].Line,
				proposal.Tests.WhyNoPatch(),
			),
		)
	}
	const mostNotes = 3
	notes := notesOf(proposal.Tests)
	if len(notes) > mostNotes {
		notes = append(notes[:mostNotes], "The editor's log has more.")
	}
	return strings.Join(append(parts, notes...), " ")
}

func notesOf(tests *report.Tests) (notes []string) {
	for _, test := range tests.Results {
		if test.Advice != "" {
			notes = append(
				notes,
				fmt.Sprintf("%s was set aside (%s): %s.", test.ID, test.Aside, strings.TrimSuffix(test.Advice, ".")),
			)
		}
	}
	return append(notes, tests.Notes...)
}
