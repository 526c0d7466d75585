package repair

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun/fake"
	"bugmap/plugins/sdk"
)

const limits = "def is_full(count):\n    return count > 10\n\n\ndef is_empty(count):\n    return count < 0\n"

// passesWith is a test that runs a line of limits.py, and passes if that has a text. Passing takes so many seconds.
func passesWith(id, text string, line int, seconds float64) fake.Test {
	return fake.Test{ID: id, Run: func(files map[string]string) sdk.Result {
		result := sdk.Result{Outcome: sdk.Failed, Seconds: 0.01, Frames: []sdk.Frame{{File: "test_limits.py", Line: 1}}}
		if line > 0 {
			result.Lines = sdk.Lines{"limits.py": {line}}
		}
		switch {
		case strings.Contains(files["limits.py"], text):
			result.Outcome = sdk.Passed
			result.Seconds = seconds
			result.Frames[0].Line = 2
		case source.IsBlank(files["limits.py"]):
			result.Message = "no such function"
		}
		return result
	}}
}

// searchOn gives a search with no model, on the runner's clock.
func searchOn(t *testing.T, runner *fake.Runner, budget time.Duration) *search {
	t.Helper()
	runner.Files = map[string]string{"limits.py": limits, "test_limits.py": "assert True\nwait()\n"}
	options := Options{
		Options: diagnose.Options{Now: runner.Now, Budget: budget, Scan: scan.Options{Plugins: host}}.WithDefaults(),
	}
	facts := must(diagnose.Collect(t.Context(), runner.Project(), runner, options.Options))
	deadline := diagnose.NewDeadline(options.Options)
	reader := diagnose.NewReader(facts, options.Options, deadline, budget, nil)
	tester := newTester(facts, runner, options, new(diagnose.Notes))
	return newSearch(tester, diagnose.NewScores(facts, options.Formula), reader, deadline, runner.Now(), func() {})
}

func passing(s *search) (texts []string) {
	for _, a := range s.attempts {
		if s.passes(a) {
			texts = append(texts, string(a.contents()["limits.py"]))
		}
	}
	return texts
}

func TestAnEditThatPassesRaisesItsLine(t *testing.T) {
	runner := &fake.Runner{Tests: []fake.Test{passesWith("full", ">= 10", 2, 0.01)}}
	s := searchOn(t, runner, time.Minute)
	must(0, s.run(t.Context(), nil))
	line, _ := s.facts.Files["limits.py"].SuspectAt(2)
	if got := s.scores.Latest().Reason(line); !strings.HasSuffix(got, "`>` to `>=` passes them all") || s.outOfTime {
		t.Errorf("the reason is %q", got)
	}
}

func TestTwoFaultsTakeAPair(t *testing.T) {
	runner := &fake.Runner{
		Tests: []fake.Test{passesWith("full", ">= 10", 2, 0.01), passesWith("empty", "<= 0", 6, 0.01)},
	}
	s := searchOn(t, runner, time.Minute)
	must(0, s.run(t.Context(), nil))
	if want := strings.NewReplacer(">", ">=", "<", "<=").Replace(limits); !slices.Contains(passing(s), want) {
		t.Errorf("%q pass", passing(s))
	}
}

func TestAFailingTestThatWasNotSeenToRunTheLineIsRunToo(t *testing.T) {
	runner := &fake.Runner{
		Tests: []fake.Test{passesWith("first", ">= 10", 2, 0.01), passesWith("cached", ">= 10", 0, 0.01)},
	}
	s := searchOn(t, runner, time.Minute)
	must(0, s.run(t.Context(), nil))
	if len(passing(s)) == 0 {
		t.Error("no edit passes")
	}
}

func TestASlowTestGetsItsWholeTimeoutEvenPastTheBudget(t *testing.T) {
	runner := &fake.Runner{Tests: []fake.Test{passesWith("full", ">= 10", 2, 45)}}
	s := searchOn(t, runner, 10*time.Second)
	must(0, s.run(t.Context(), nil))
	if len(passing(s)) != 1 {
		t.Fatalf("%q pass", passing(s))
	}
	c := newChecker(s.tester)
	if check := must(c.check(t.Context(), map[string][]byte{"limits.py": []byte(passing(s)[0])})); !check.Passes() {
		t.Errorf("%+v", check)
	}
}

func TestEditsThatLoopForEverKeepToTheBudget(t *testing.T) {
	loops := fake.Test{ID: "full", Run: func(files map[string]string) sdk.Result {
		if files["limits.py"] == limits {
			return sdk.Result{Outcome: sdk.Failed, Seconds: 0.01, Lines: sdk.Lines{"limits.py": {2}}}
		}
		return sdk.Result{Seconds: math.Inf(1), Frames: []sdk.Frame{{File: "limits.py", Line: 2}}}
	}}
	runner := &fake.Runner{Tests: []fake.Test{loops}}
	s := searchOn(t, runner, 30*time.Second)
	must(0, s.run(t.Context(), nil))
	if left := s.deadline.Left(); left < -time.Second || !s.outOfTime ||
		!strings.Contains(s.timeNotes()[0], "may loop for ever") {
		t.Errorf("%v is left, with the notes %q", left, s.timeNotes())
	}
}

func TestNoEditIsTriedInAFileThatTheTestsDoNotLoad(t *testing.T) {
	runner := &fake.Runner{Tests: []fake.Test{{ID: "full", Run: func(map[string]string) sdk.Result {
		return sdk.Result{Outcome: sdk.Failed, Lines: sdk.Lines{"limits.py": {2}}}
	}}}}
	s := searchOn(t, runner, time.Minute)
	must(0, s.run(t.Context(), nil))
	if len(s.attempts) != 0 || len(runner.Edits) != 1 ||
		!strings.Contains((*s.notes)[0], "No edits were tried in limits.py") {
		t.Errorf("%d attempts, and the notes %q", len(s.attempts), *s.notes)
	}
}

func TestAnEditUnderTheFloorStaysForALaterSearch(t *testing.T) {
	s := searchOn(t, &fake.Runner{Tests: []fake.Test{passesWith("full", ">= 10", 2, 0.01)}}, time.Minute)
	s.weigh()
	early := must(s.next(t.Context(), 10))
	if later := must(s.next(t.Context(), 0)); early != nil || later == nil {
		t.Errorf("got %v, and then %v", early, later)
	}
}

func TestARestoredSearchRunsNoEditTwice(t *testing.T) {
	tests := []fake.Test{passesWith("full", ">= 10", 2, 0.01), passesWith("empty", "<= 0", 6, 0.01)}
	first := &fake.Runner{Tests: tests}
	cut := searchOn(t, first, 60*time.Millisecond)
	must(0, cut.run(t.Context(), nil))
	if !cut.outOfTime || len(cut.attempts) == 0 {
		t.Fatalf("%d attempts, and time is left", len(cut.attempts))
	}
	cut.facts.HasPassing = true
	saved := (&Session{facts: cut.facts, search: cut, reader: cut.reader}).Save()

	second := &fake.Runner{Tests: tests}
	resumed := searchOn(t, second, time.Minute)
	resumed.restore(saved)
	must(0, resumed.run(t.Context(), nil))
	for _, a := range cut.attempts {
		text := string(a.contents()["limits.py"])
		if slices.ContainsFunc(second.Edits, func(edit map[string]string) bool { return edit["limits.py"] == text }) {
			t.Errorf("%q was run again", text)
		}
	}
	if len(passing(resumed)) == 0 {
		t.Error("no edit passes")
	}
}

func TestAnEditIsToldInWholeWords(t *testing.T) {
	for _, c := range [][3]string{
		{"if a < b:", "if a <= b:", "`<` to `<=`"},
		{"f(subtotal)", "f(total)", "`subtotal` to `total`"},
		{"n = size", "n = size - 1", "adding `- 1`"},
		{"x = abs(y)", "x = y", "`abs(y)` to `y`"},
		{"if not done:", "if done:", "dropping `not`"},
	} {
		edit := widen(c[0], source.Edit{Span: source.Span{End: len(c[0])}, Replacement: c[1]}.Narrow(c[0]))
		told := score.HelpfulEdit{TriedEdit: score.TriedEdit{Old: c[0][edit.Start:edit.End], New: edit.Replacement}}
		if got := told.Describe(); got != c[2] {
			t.Errorf("%q to %q is told as %s", c[0], c[1], got)
		}
	}
}
