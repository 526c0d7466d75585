package mcp

import (
	"context"
	"strings"
	"unicode/utf8"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

const proposeDescription = "Give up to three small patches that bugmap found by trying edits against the tests. " +
	"Passing is not proof, and most real bugs need a larger change. Nothing is written to the project."

type proposed struct {
	Patches    []patch `json:"patches"`
	EditsTried int     `json:"edits_tried"`
	// WhyNone is set if there are no patches.
	WhyNone string `json:"why_none,omitempty"`
}

type patch struct {
	Diff    string   `json:"diff" jsonschema:"with paths from the project's root"`
	Verdict string   `json:"verdict"`
	Origin  string   `json:"origin"`
	Warning string   `json:"warning,omitempty"`
	Chance  *float64 `json:"chance,omitempty" jsonschema:"how likely it is to be the fix, from 0 to 1, and not to pass by luck"`
	Example string   `json:"example,omitempty" jsonschema:"a call beyond the tests that the patch changes"`
	Note    string   `json:"note,omitempty"`
}

// newPatch keeps the file's own tabs, line ends and byte order mark, so that the diff applies.
func newPatch(found core.Patch) patch {
	p := patch{
		Verdict: string(found.Verdict),
		Chance:  found.Chance,
		Origin:  string(found.Origin),
		Warning: found.Warning,
		Example: found.Example.String(),
	}
	var exact strings.Builder
	err := found.WritePatch(&exact)
	p.Diff = exact.String()
	if err != nil || !utf8.ValidString(p.Diff) {
		p.Diff = found.Diff
		p.Note = "The file is not in UTF-8, so this diff does not apply as it is. `bugmap fix --apply --pick N` keeps its encoding."
	}
	return p
}

func (s *server) propose(ctx context.Context, _ struct{}) (result proposed, err error) {
	r, err := s.current(ctx, s.lastSymptoms(), true)
	if err != nil {
		return result, err
	}
	if r.proposal == nil {
		r.proposal, err = r.diagnosis.Fix(ctx, core.FixRequest{Most: 3})
		if err != nil {
			return result, err
		}
		r.isRefined = true
	}
	tests := r.proposal.Tests
	result = proposed{Patches: []patch{}, EditsTried: tests.Edits}
	for _, found := range r.proposal.Patches {
		if found.Check != nil {
			result.Patches = append(result.Patches, newPatch(found))
		}
	}
	if tests.Evidence() == 0 {
		result.WhyNone = "no test fails that can be followed into the code"
	} else if len(result.Patches) == 0 {
		result.WhyNone = tests.WhyNoPatch()
	}
	return result, nil
}

const checkDescription = "Check a patch of yours: it is applied to a copy in a sandbox, the failing tests run, and if they " +
	"pass so does every test. The user's files are not touched. Give the patch before you apply it. " +
	"It may change or add source files, and no tests."

type checkInput struct {
	Diff string `json:"diff" jsonschema:"a unified diff against the files as they are now; its line numbers may be rough"`
}

type checked struct {
	Verdict string   `json:"verdict" jsonschema:"passes all tests, passes some, fixes no test, breaks tests or breaks no test"`
	Passed  int      `json:"passed"`
	Fixed   int      `json:"fixed" jsonschema:"how many of those failed before"`
	Failing testList `json:"still_failing"`
	Broken  testList `json:"broken"`
	// Unrelated fail without it too, and were never evidence.
	Unrelated testList `json:"unrelated"`
	Failure   *failure `json:"first_failure,omitempty" jsonschema:"it has no id if the code does not build"`
	Warning   string   `json:"warning,omitempty"`
	Unjudged  string   `json:"unjudged,omitempty" jsonschema:"why some red tests can say nothing of the patch"`
	Notes     []string `json:"notes,omitempty" jsonschema:"what the test runners left out"`
}

type testList struct {
	Count int      `json:"count"`
	First []string `json:"first,omitempty"`
}

func listOf(ids []string) testList {
	const most = 5
	list := testList{Count: len(ids)}
	for _, id := range ids[:min(len(ids), most)] {
		list.First = append(list.First, report.Plain(id))
	}
	return list
}

func (s *server) check(ctx context.Context, input checkInput) (result checked, err error) {
	given := s.lastSymptoms()
	plan, err := s.plan(ctx, given)
	if err != nil {
		return result, err
	}
	defer plan.Close()
	changes, err := plan.ReadPatch(input.Diff)
	if err != nil {
		return result, err
	}
	r, err := s.diagnose(ctx, plan, given, core.DiagnoseOptions{Purpose: core.ToCheck})
	if err != nil {
		return result, err
	}
	c := r.checks[input.Diff]
	if c == nil {
		c, err = r.diagnosis.Check(ctx, changes)
		if err != nil {
			return result, err
		}
		r.checks[input.Diff] = c
	}
	result = checked{
		Verdict: string(c.Verdict), Passed: c.Check.Passed, Fixed: c.Check.Fixed, Warning: c.Warning,
		Failing: listOf(c.Check.Failing), Broken: listOf(c.Check.Broken), Unrelated: listOf(c.Check.Unrelated),
		Unjudged: report.Plain(c.Unjudged),
	}
	for _, note := range c.Notes {
		result.Notes = append(result.Notes, report.Plain(note))
	}
	if f := c.Failure; f != nil {
		result.Failure = new(newFailure(f.ID, f.Assertion, f.Message))
	}
	return result, nil
}
