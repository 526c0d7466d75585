package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/core"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun/sandbox"
)

const (
	grades     = "def grade(score):\n    if score > 50:\n        return 'pass'\n    return 'fail'\n"
	gradeTests = "from grades import grade\ndef test_high(): assert grade(51) == 'pass'\ndef test_low(): assert grade(49) == 'fail'\ndef test_edge(): assert grade(50) == 'pass'\n"
)

func editsIn(actions []codeAction) []codeAction {
	return slices.DeleteFunc(actions, func(a codeAction) bool { return a.Edit == nil })
}

func TestRepairsWithNoTestsAreLabelledUnchecked(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	const clamp = "def clamp(value, low, high):\n    if value < low:\n        return low\n    if value > high:\n" +
		"        return low\n    return value\n"
	files := map[string]string{
		"clamp.py": clamp,
		"right.py": strings.Replace(clamp, "low\n    return", "high\n    return", 1),
	}
	c := start(t, files, func(o *setup) { o.Engine = core.EngineOptions{Device: "cpu"} })
	if repairs := editsIn(c.actions("right.py", c.open("right.py")[0].Range, invoked)); len(repairs) > 0 {
		t.Errorf("repairs of right code: %+v", repairs)
	}
	hint := c.open("clamp.py")[0]
	if !strings.HasPrefix(hint.Message, "Possible slip: `low` here; `high` fits far better") {
		t.Errorf("the hint says %q", hint.Message)
	}
	at := hint.Range
	if repairs := editsIn(c.actions("clamp.py", at, automatic)); len(repairs) > 0 {
		t.Errorf("a moving cursor set the model to work: %+v", repairs)
	}
	repairs := editsIn(c.actions("clamp.py", at, invoked))
	if len(repairs) == 0 ||
		slices.ContainsFunc(
			repairs,
			func(a codeAction) bool { return a.IsPreferred || !strings.HasPrefix(a.Title, "bugmap, unchecked: ") },
		) {
		t.Fatalf("%+v", repairs)
	}
	c.tell("didChange", "clamp.py", clamp+"# Not saved.\n")
	if repairs := editsIn(c.actions("clamp.py", at, invoked)); len(repairs) > 0 {
		t.Errorf("repairs of another text: %+v", repairs)
	}
	await[message](c, "window/showMessage", "clamp.py is not saved")
}

func TestNothingRunsUnlessTheUserTrustsTheProject(t *testing.T) {
	ran := filepath.Join(t.TempDir(), "ran")
	c := start(t, map[string]string{"grades.py": grades}, func(o *setup) {
		o.Tests.Command, o.Tests.Sandbox = []string{"touch", ran}, sandbox.None
	})
	actions := c.actions("grades.py", c.open("grades.py")[0].Range, automatic)
	for _, step := range []struct {
		answer, outcome string
		runs            bool
	}{
		{"", "this editor cannot ask", false},
		{"Run nothing", "is not trusted", false},
		{"Trust it, and run the tests", "Ran 1 test", true},
		{"", "Ran 1 test", true},
	} {
		c.answer = step.answer
		c.choose(actions, "run the tests")
		await[message](c, "window/showMessage", step.outcome)
		if trusted, _ := c.server.core.IsTrusted(c.root); trusted != step.runs || (os.Remove(ran) == nil) != step.runs {
			t.Fatalf("%+v: trusted is %v", step, trusted)
		}
	}
}

func TestTheTestsCanBeStopped(t *testing.T) {
	c := start(t, map[string]string{"grades.py": grades}, func(o *setup) { o.Tests.Command = []string{"sleep", "600"} })
	c.must(c.server.core.SetTrust(c.root, true))
	at := c.open("grades.py")[0].Range
	c.choose(c.actions("grades.py", at, automatic), "run the tests")
	c.choose(c.actions("grades.py", at, automatic), "stop the tests")
	await[message](c, "window/showMessage", "the tests were stopped")
}

func TestACheckedRepairHoldsOnlyForTheTextThatWasTested(t *testing.T) {
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
	c := start(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests}, func(o *setup) { o.Top = 1 })
	c.must(c.server.core.SetTrust(c.root, true))
	c.open("test_grades.py")
	c.choose(c.actions("test_grades.py", source.Range{}, automatic), "run the tests")
	suspects := c.hints("grades.py") // which is not open
	if c.wantLines(suspects, 1); suspects[0].Severity != warningSeverity ||
		!strings.Contains(suspects[0].Message, "`>` to `>=` passes them all") {
		t.Errorf("%+v", suspects)
	}
	await[message](c, "window/showMessage", "grades.py:2 passes all tests (3)")

	c.open("grades.py")
	if best := c.actions("grades.py", suspects[0].Range, automatic)[0]; best.Title != "bugmap, passes all tests (3): write `if score >= 50:`" ||
		!best.IsPreferred {
		t.Errorf("%+v", best)
	}
	c.tell("didChange", "grades.py", strings.Replace(grades, "'fail'", "'pass'", 1))
	if repairs := editsIn(c.actions("grades.py", suspects[0].Range, automatic)); len(repairs) > 0 {
		t.Errorf("%+v", repairs)
	}
	c.tell("didSave", "grades.py", "")
	if reasons := c.hover("grades.py", 1); reasons != nil &&
		strings.Contains(reasons.Contents.Value, "suspiciousness") {
		t.Errorf("the tests’ hint outlived a save: %+v", reasons)
	}
}

func TestTheTestsWarningsGoWhenTheirFileOrATestChangesOnTheDisk(t *testing.T) {
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
	for file, text := range map[string]string{
		"grades.py":      strings.Replace(grades, ">", ">=", 1),
		"test_grades.py": "def test_nothing(): pass\n",
	} {
		t.Run(file, func(t *testing.T) {
			c := start(
				t,
				map[string]string{"grades.py": grades, "test_grades.py": gradeTests},
				func(o *setup) { o.Top = 1 },
			)
			c.must(c.server.core.SetTrust(c.root, true))
			c.open("test_grades.py")
			c.choose(c.actions("test_grades.py", source.Range{}, automatic), "run the tests")
			c.wantLines(c.hints("grades.py"), 1)
			c.write(file, text)
			c.must(c.conn.Notify(t.Context(), "workspace/didChangeWatchedFiles", object{}))
			c.wantLines(c.hints("grades.py"))
		})
	}
}

func TestARepairsTitleShowsWhatChanges(t *testing.T) {
	long := "total = " + strings.Repeat("price + ", 12)
	for want, texts := range map[string][2]string{
		"write `a >= b`":         {"  a > b\n", "  a >= b\n"},
		"drop `b` and add `d`":   {"a\nb\nc\n", "a\nc\nd\n"},
		"reindent `b`":           {"a\nb\n", "a\n  b\n"},
		"write `` `${b}\\x1b ``": {"`${a}\n", "`${b}\x1b\n"},
		"write `…price + price + price + price + price + fee`": {long + "tax\n", long + "fee\n"},
	} {
		if got := describe(repair.Patch{Before: []byte(texts[0]), After: []byte(texts[1])}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
