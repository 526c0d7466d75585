package diagnose

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/testrun/fake"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

var host *plugins.Host

func TestMain(m *testing.M) {
	plugins.HandOver()
	host = must(plugins.Open(plugins.Options{CacheDir: filepath.Join(must(os.UserCacheDir()), "bugmap", "plugins")}))
	defer host.Close()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const grades = "LIMIT = 50\ndef grade(score):\n    if score > LIMIT:\n        return 'pass'\n    return 'fail'\n"

func always(id string, outcome sdk.Outcome, lines ...int) fake.Test {
	return fake.Test{ID: id, Run: func(map[string]string) sdk.Result {
		return sdk.Result{Outcome: outcome, Seconds: 0.01, Lines: sdk.Lines{"grades.py": lines, "test_grades.py": {1}}}
	}}
}

// thenEnds fails the first time that it is run.
func thenEnds(id string, later sdk.Outcome) fake.Test {
	outcome := sdk.Failed
	return fake.Test{ID: id, Run: func(map[string]string) sdk.Result {
		defer func() { outcome = later }()
		return sdk.Result{Outcome: outcome}
	}}
}

func newRunner(tests ...fake.Test) *fake.Runner {
	return &fake.Runner{Files: map[string]string{"grades.py": grades, "test_grades.py": "assert True\n"}, Tests: tests}
}

func optionsFor(runner *fake.Runner) Options {
	return Options{Now: runner.Now, Scan: scan.Options{Plugins: host, Unit: sdk.ByLine}}.WithDefaults()
}

func collect(t *testing.T, runner *fake.Runner) *Facts {
	t.Helper()
	return must(Collect(t.Context(), runner.Project(), runner, optionsFor(runner)))
}

func suspectLines(facts *Facts) (lines []int) {
	for _, s := range facts.Suspects {
		lines = append(lines, s.Line)
	}
	return slices.Sorted(slices.Values(lines))
}

func TestTheSuspectsAreWhatFailingTestsRanAndWhatThatNames(t *testing.T) {
	facts := collect(t, newRunner(always("edge", sdk.Failed, 3, 5), always("high", sdk.Passed, 3, 4)))
	if got := suspectLines(facts); !slices.Equal(got, []int{1, 2, 3, 5}) || len(facts.Files) != 1 {
		t.Errorf("lines %v of %d files", got, len(facts.Files))
	}
}

func TestPassingTestsComeAsNewFacts(t *testing.T) {
	runner := newRunner(always("edge", sdk.Failed, 3, 5), always("high", sdk.Passed, 3, 4))
	before := collect(t, runner)
	scores := NewScores(before, "")
	after := must(AddPassing(t.Context(), before, runner, scores.Latest().Probabilities(), optionsFor(runner)))
	if len(before.Passing) != 0 || len(before.Tests[1].Ran) != 0 || len(after.Passing) != 1 || !after.HasPassing {
		t.Fatalf("before: %+v\nafter: %+v", before, after)
	}
	scores.SetTests(after)
	ranking := Ranking{Facts: after, Scores: scores.Latest()}
	if first := ranking.Leaders(1)[0]; first.Line != 5 {
		t.Errorf("line %d is first, and only line 5 is run by no passing test", first.Line)
	}
}

func TestWhatIsSetAsideGoesByWhatWasSeen(t *testing.T) {
	runner := newRunner(
		always("real", sdk.Failed, 3), thenEnds("flaky", sdk.Passed), thenEnds("renamed", testrun.Vanished),
		always("connects", sdk.Failed, 3), always("only says so", sdk.Failed, 3),
	)
	runner.Isolation = map[string]testrun.Isolation{
		"connects":     {Observed: true},
		"only says so": {Advice: "add a grant"},
	}
	facts := collect(t, runner)
	var asides []report.Aside
	for _, test := range facts.Tests {
		asides = append(asides, test.Aside)
	}
	if want := []report.Aside{"", report.Flaky, report.Lost, report.Isolated, ""}; !slices.Equal(asides, want) {
		t.Errorf("got %q, want %q", asides, want)
	}
	if !slices.Equal(facts.Failing, []int{0, 4}) || !strings.Contains(strings.Join(facts.Notes, " "), "add a grant") {
		t.Errorf("the evidence is %v, and the notes %q", facts.Failing, facts.Notes)
	}
}

func TestTheOwnCommandHasTheLastWord(t *testing.T) {
	for name, c := range map[string]struct {
		outcome          sdk.Outcome
		own              testrun.OwnRun
		ranked, isFailed bool
	}{
		"both fail":         {sdk.Failed, testrun.OwnRun{Ended: true, Code: 1}, true, false},
		"only we fail":      {sdk.Failed, testrun.OwnRun{Ended: true}, false, false},
		"only it fails":     {sdk.Passed, testrun.OwnRun{Ended: true, Code: 2}, false, true},
		"it does not start": {sdk.Failed, testrun.OwnRun{}, true, false},
	} {
		runner := newRunner(always("edge", c.outcome, 3))
		runner.Own = &c.own
		if facts := collect(t, runner); (len(facts.Suspects) > 0) != c.ranked ||
			(len(facts.FailedSuites) > 0) != c.isFailed {
			t.Errorf("%s: %+v", name, facts)
		}
	}
}

func TestTestCodeInASourceFileIsNoSuspectAndIsNotChanged(t *testing.T) {
	const code = "pub fn double(n: u8) -> u8 {\n    n + 2\n}\n#[cfg(test)]\nmod tests {\n" +
		"    #[test]\n    fn three() {\n        assert_eq!(super::double(3), 6);\n    }\n}\n"
	runner := &fake.Runner{
		Files: map[string]string{"lib.rs": code},
		Tests: []fake.Test{{ID: "three", Run: func(map[string]string) sdk.Result {
			return sdk.Result{Outcome: sdk.Failed, Frames: []sdk.Frame{{File: "lib.rs", Line: 8}}}
		}}},
	}
	facts := collect(t, runner)
	if got := suspectLines(facts); !slices.Equal(got, []int{1, 2}) ||
		!strings.HasPrefix(facts.Tests[0].Assertion, "assert_eq!") {
		t.Errorf("lines %v, with the assertion %q", got, facts.Tests[0].Assertion)
	}
	for edit, want := range map[[2]string]bool{{"n + 2", "n * 2"}: false, {", 6)", ", 5)"}: true, {"#[cfg(test)]", "#[cfg(any())]"}: true} {
		if got := facts.ChangesTests(
			t.Context(),
			host,
			"lib.rs",
			[]byte(strings.Replace(code, edit[0], edit[1], 1)),
		); got != want {
			t.Errorf("%q changes the tests: %v", edit, got)
		}
	}
}

func TestStoredFactsRankAsTheyDid(t *testing.T) {
	facts := collect(t, newRunner(always("edge", sdk.Failed, 3, 5)))
	var stored bytes.Buffer
	var opened Facts
	must(0, gob.NewEncoder(&stored).Encode(facts))
	must(0, gob.NewDecoder(&stored).Decode(&opened))
	linesOf := func(facts *Facts) []Line {
		return (&Ranking{Facts: facts, Scores: NewScores(facts, "").Latest()}).Lines()
	}
	if got, want := linesOf(&opened), linesOf(facts); len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALargeFileIsToldOfAsOversized(t *testing.T) {
	runner := newRunner(always("edge", sdk.Failed, 3))
	runner.Files["grades.py"] = strings.Repeat("x\n", source.SizeLimit)
	if facts := collect(t, runner); !slices.Contains(facts.Notes, "grades.py is no suspect, as it is oversized.") {
		t.Error(facts.Notes)
	}
}

func TestAFileOfKeysIsASuspectOnlyIfItIsNamed(t *testing.T) {
	runner := newRunner(fake.Test{ID: "edge", Run: func(map[string]string) sdk.Result {
		return sdk.Result{Outcome: sdk.Failed, Lines: sdk.Lines{"grades.py": {3}, "secrets.py": {1}}}
	}})
	runner.Files["secrets.py"] = "API_KEY = 'FAKESECRET'\n"
	facts := collect(t, runner)
	if facts.Files["secrets.py"] != nil ||
		!strings.Contains(strings.Join(facts.Notes, "\n"), "secrets.py is no suspect") {
		t.Errorf("files %v, notes %q", facts.Files, facts.Notes)
	}
	options := optionsFor(runner)
	options.NamesFile = func(path string) bool { return path == "secrets.py" }
	if must(Collect(t.Context(), runner.Project(), runner, options)).Files["secrets.py"] == nil {
		t.Error("the named file is no suspect")
	}
}
