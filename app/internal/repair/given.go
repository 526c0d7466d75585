package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

// Change is a file without and with a patch that the user brought. Before is empty if the file is new.
type Change struct{ Before, After *source.File }

// The verdicts that only such a patch can have.
const (
	FixesNothing  Verdict = "fixes no test"
	BreaksNothing Verdict = "breaks no test"
	Breaks        Verdict = "breaks tests"
)

// Checked is what the tests make of such a patch. docs/formats.md describes its fields.
type Checked struct {
	Version int      `json:"version"`
	Paths   []string `json:"paths"`
	Verdict Verdict  `json:"verdict"`
	Check   Check    `json:"check"`
	Warning string   `json:"warning,omitempty"`
	// Unjudged says why some red tests can say nothing of it, and what to do about that.
	Unjudged string `json:"unjudged,omitempty"`
	// Notes say what the runners left out, and which files the tests do not see.
	Notes []string `json:"notes,omitempty"`
	// Failure is the first test that does not pass with it. It has no ID if the code does not build.
	Failure *CheckedFailure `json:"failure,omitempty"`
}

// CheckedFailure is how a test fails with a patch.
type CheckedFailure struct {
	ID        string `json:"id,omitempty"`
	Message   string `json:"message"`
	Assertion string `json:"assertion,omitempty"`
}

// IsGood reports whether no test speaks against the patch, and no suite's own command.
func (c *Checked) IsGood() bool { return c.passesTests() && c.Check.FailedCommand == nil }

func (c *Checked) passesTests() bool { return c.Verdict == PassesAll || c.Verdict == BreaksNothing }

// runnersNotes gives the notes about a suite, which start with its name.
func runnersNotes(ranking *diagnose.Ranking) []string {
	return slices.DeleteFunc(ranking.Limits(), func(note string) bool {
		isAboutIt := func(suite testrun.SuiteInfo) bool { return strings.HasPrefix(note, suite.Name+": ") }
		return !slices.ContainsFunc(ranking.Facts.Suites, isAboutIt)
	})
}

// CheckChanges runs the tests on a copy that has some changes.
func (s *Session) CheckChanges(ctx context.Context, changes []Change) (_ *Checked, err error) {
	if !s.mayRunEditedCode() {
		return nil, errors.New(
			"there is no sandbox, so a patch is not run: start bugmap with --sandbox none to allow that",
		)
	}
	checked := &Checked{Version: Version}
	contents := map[string][]byte{}
	for _, change := range changes {
		name := change.After.Path
		if s.facts.IsTestChange(ctx, s.options.Scan.Plugins, change.Before, change.After) {
			return nil, fmt.Errorf(
				"the patch changes test code in %s, so passing would prove nothing: leave that part out",
				name,
			)
		}
		contents[name] = []byte(change.After.Stored())
		checked.Paths = append(checked.Paths, name)
		checked.Warning = cmp.Or(checked.Warning, warningOf(change.Before, change.After))
	}
	checked.Check, err = s.checker.check(ctx, contents)
	if err != nil {
		return nil, err
	}
	checked.Check, err = s.checker.complete(ctx, contents, checked.Check)
	if err != nil {
		return nil, err
	}
	if err := s.checker.checkOwnCommands(ctx, contents, &checked.Check); err != nil {
		return nil, err
	}
	checked.Verdict = verdictOf(checked.Check)
	checked.Warning = cmp.Or(checked.Check.FailedCommand.warning(), checked.Warning)
	if checked.Verdict == FixesNothing && len(s.facts.Failing) > 0 {
		checked.Notes, err = s.checker.unseenChanges(ctx, changes)
		if err != nil {
			return nil, err
		}
	}
	ranking := s.Ranking()
	checked.Notes = append(checked.Notes, runnersNotes(ranking)...)
	if !s.facts.IsUnbuilt() {
		checked.Unjudged = ranking.Tests().Unexplained(
			func(id string) bool { return slices.Contains(checked.Check.Unrelated, id) },
		)
	}
	if checked.passesTests() {
		return checked, nil
	}
	return checked, s.checker.examine(ctx, contents, checked.Check, func(failure diagnose.Failure) error {
		checked.Failure = &CheckedFailure{failure.ID, failure.Message, failure.Assertion}
		if failure.ID == "" && checked.Verdict == FixesNothing && !s.facts.IsUnbuilt() {
			// No test ran, so none is known to fail still.
			checked.Check = Check{Broken: []string{"the build of " + failure.Suite}}
			checked.Verdict = Breaks
		}
		return nil
	})
}

func verdictOf(check Check) Verdict {
	switch {
	case check.Passes():
		return PassesAll
	case check.Fixed > 0:
		return PassesSome
	case len(check.Failing) > 0:
		return FixesNothing
	case len(check.Broken) > 0:
		return Breaks
	}
	return BreaksNothing
}

// Summary gives the verdict, with the harm that it would hide.
func (c *Checked) Summary() string {
	if c.Verdict == PassesSome && len(c.Check.Broken) > 0 {
		return fmt.Sprintf("%s, but breaks %s", c.Verdict, english.Plural(len(c.Check.Broken), "test", ""))
	}
	if failed := c.Check.FailedCommand; failed != nil {
		return fmt.Sprintf("%s, but `%s` fails", c.Verdict, failed.Command)
	}
	return string(c.Verdict)
}

// WriteText writes the verdict, and what stands against the patch.
func (c *Checked) WriteText(w io.Writer) error {
	counts := fmt.Sprintf("%d pass, of which %d failed before", c.Check.Passed, c.Check.Fixed)
	if !c.Check.ranEveryTest() && c.Check.Fixed == 0 {
		counts = "only the failing tests were run"
	}
	lines := []string{fmt.Sprintf("The patch %s: %s.", c.Summary(), counts)}
	for _, list := range []struct {
		heading string
		ids     []string
	}{{"Still failing", c.Check.Failing}, {"Broken", c.Check.Broken}, {"Failing without it too", c.Check.Unrelated}} {
		if len(list.ids) > 0 {
			lines = append(lines, list.heading+": "+some(list.ids))
		}
	}
	if f := c.Failure; f != nil {
		lines = append(lines, cmp.Or(f.ID, "The build")+":")
		for line := range strings.Lines(strings.TrimSpace(f.Assertion + "\n" + f.Message)) {
			lines = append(lines, "  "+strings.TrimSuffix(line, "\n"))
		}
	}
	if c.Unjudged != "" {
		lines = append(lines, "Not judged: "+c.Unjudged+".")
	}
	if c.Warning != "" {
		lines = append(lines, "Warning: "+c.Warning+".")
	}
	for _, line := range slices.Concat(lines, c.Notes) {
		if _, err := fmt.Fprintln(w, report.Plain(line)); err != nil {
			return err
		}
	}
	return nil
}
