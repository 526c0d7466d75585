package web

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
	"bugmap/app/internal/testrun/sandbox"
)

const (
	ages      = "def is_adult(age):\r\n    limit = 18\r\n    return age > limit\r\n"
	agesTests = "from ages import is_adult\n\n" +
		"def test_child():\n    assert not is_adult(17)\n\n" +
		"def test_grown():\n    assert is_adult(19)\n\n" +
		"def test_birthday():\n    print('\\x1b[31m<b>')\n    assert is_adult(18)\n"
)

func needPytest(t *testing.T) {
	t.Helper()
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs pytest; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
}

func (p *page) trustPlan() *TestPlan {
	p.t.Helper()
	plan, err := p.Plan(p.t.Context(), TestOptions{})
	must(p.t, err)
	must(p.t, p.Trust(p.t.Context(), Consent{plan.Root, true}))
	return plan
}

func (p *page) run(request TestRequest) *RunStatus {
	p.t.Helper()
	_, err := p.Test(p.t.Context(), request)
	must(p.t, err)
	return p.untilRunEnds()
}

func (p *page) untilRunEnds() *RunStatus {
	p.t.Helper()
	p.until("the run's end", func() bool { return p.last.Project.Run.Phase != phaseRunning })
	return p.last.Project.Run
}

func (p *page) content(name string) string {
	content, err := os.ReadFile(filepath.Join(p.folder, name))
	must(p.t, err)
	return string(content)
}

func TestNothingRunsWithoutTrust(t *testing.T) {
	p, ctx := openFiles(t, map[string]string{"ages.py": ages, "test_ages.py": agesTests}), t.Context()
	refused := func() {
		t.Helper()
		for _, request := range []TestRequest{{}, {Fix: true}, {Options: TestOptions{Command: "pytest", EditsWithoutSandbox: true}}} {
			_, err := p.Test(ctx, request)
			wantError(t, err, "is not trusted")
		}
	}
	refused()
	wantError(t, p.Trust(ctx, Consent{t.TempDir(), true}), "is not the project")
	plan := p.trustPlan()
	if plan.Trusted || len(plan.Suites) != 1 || plan.Suites[0].Name != "pytest" {
		t.Errorf("the plan is %+v", plan)
	}
	must(t, p.Trust(ctx, Consent{plan.Root, false}))
	refused()
	if p.untilPhase("done"); p.last.Project.Run != nil {
		t.Errorf("something ran: %+v", p.last.Project.Run)
	}
	for want, options := range map[string]TestOptions{
		"cannot be read": {Command: `pytest "`}, "no formula": {Formula: "x"}, "no strategy": {Strategy: "x"}, "and a day": {Budget: -1}, "no stack frame": {Trace: "oops"},
	} {
		_, err := p.Plan(ctx, options)
		wantError(t, err, want)
	}
}

func TestFromARedTestToAPatchAndBackBelowTheProjectsRoot(t *testing.T) {
	needPytest(t)
	p, ctx := newPage(t, t.TempDir()), t.Context()
	p.save(".git/HEAD", "ref: refs/heads/main\n")
	p.save("pytest.ini", "[pytest]\npythonpath = src\n")
	p.save("src/ages.py", ages)
	p.save("tests/test_ages.py", agesTests)
	must(t, p.Open(ctx, filepath.Join(p.folder, "src")))
	if root := p.trustPlan().Root; filepath.Base(root) != filepath.Base(p.folder) {
		t.Fatalf("the project is %s", root)
	}
	options := TestOptions{EditsWithoutSandbox: true, Budget: 600}
	first := p.run(TestRequest{Options: options})
	if first.Phase != "done" || len(p.results) != 3 || len(p.suspectFiles) != 1 || p.suspectFiles[0].Path != "ages.py" {
		t.Fatalf("%+v, %+v, %+v", first, p.results, p.suspectFiles)
	}
	output, err := p.Output(ctx, TestPlace{first.ID, p.results["tests/test_ages.py::test_birthday"].Index})
	must(t, err)
	if !strings.Contains(output.Output, "<b>") || strings.Contains(output.Output, "\x1b") ||
		output.Frames[0].File != "../tests/test_ages.py" {
		t.Errorf("%+v", output)
	}
	_, err = p.Output(ctx, TestPlace{first.ID, 3})
	wantError(t, err, "not in the latest run")
	matrix, err := p.Matrix(ctx, true)
	must(t, err)
	if a, b := matrix.Rows[0], matrix.Rows[1]; a.Rank != 1 || b.Rank != 1 || a.Tied < 2 || a.Failing != 1 ||
		a.Passing != 2 ||
		len(a.Tests) != 3 {
		t.Errorf("%+v", matrix)
	}
	_, err = p.Decide(ctx, mark("ages.py", p.suspectFiles[0].Findings[0].Fingerprint, "bug"))
	must(t, err)
	must(t, os.RemoveAll(filepath.Join(p.folder, ".bugmap")))

	fix := p.run(TestRequest{Options: options, Fix: true})
	if fix.ID != first.ID || len(fix.Patches) == 0 || fix.Patches[0].Verdict != repair.PassesAll {
		t.Fatalf("after run %d: %+v", first.ID, fix)
	}
	id := fix.Patches[0].ID
	_, err = p.Apply(ctx, -1)
	wantError(t, err, "not among")
	p.save("src/ages.py", ages+"# later\r\n")
	_, err = p.Apply(ctx, id)
	wantError(t, err, "has changed")
	p.until(
		"a stale patch",
		func() bool { return p.last.Project.Run.Patches[0].State == "stale" && p.suspectFiles[0].Outdated },
	)

	p.save("src/ages.py", ages)
	_, err = p.Apply(ctx, id)
	must(t, err)
	p.until("the patch", func() bool {
		return p.last.Project.Run.Patches[0].State == "applied" && p.last.Project.Undoable == "ages.py"
	})
	if patched := p.content("src/ages.py"); patched == ages || strings.Count(patched, "\r\n") != 3 {
		t.Errorf("patched to %q", patched)
	}
	_, err = p.Undo(ctx, struct{}{})
	must(t, err)
	p.until("the ranking again", func() bool { return !p.suspectFiles[0].Outdated && p.last.Project.Undoable == "" })
	if restored := p.content("src/ages.py"); restored != ages {
		t.Errorf("restored to %q", restored)
	}
}

func TestAChangeOfDataMakesARunOutdatedAndOneOfADocumentDoesNot(t *testing.T) {
	needPytest(t)
	p := openFiles(t, map[string]string{
		"ages.py": ages, "test_ages.py": agesTests, "data/limits.json": "[18]", "README.md": "Ages", "server.log": "",
	})
	p.trustPlan()
	p.run(TestRequest{})
	p.save("README.md", "Ages, and who is an adult")
	p.save("server.log", "Started")
	p.project.compareWithDisk()
	if locked(p.App, p.App.project.status).Run.Outdated {
		t.Error("a document or a log made the run outdated")
	}
	p.save("data/limits.json", "[18, 21]")
	p.until("an outdated run", func() bool { return p.last.Project.Run.Outdated })
	if page, err := p.Brief(t.Context(), struct{}{}); err != nil || !strings.Contains(page, "has changed since") {
		t.Errorf("the brief of an outdated run: %s, %v", page, err)
	}
	if p.run(TestRequest{}).Outdated {
		t.Error("a new run is outdated")
	}
}

func TestWithNoSandboxEditsNeedTheirOwnYes(t *testing.T) {
	needPytest(t)
	findSandbox = func(context.Context) (sandbox.Kind, []string) { return sandbox.None, nil }
	t.Cleanup(func() { findSandbox = nil })
	p := openFiles(t, map[string]string{"ages.py": ages, "test_ages.py": agesTests})
	p.trustPlan()
	first := p.run(TestRequest{})
	if first.Edits != 0 || first.Ranked == 0 ||
		!slices.ContainsFunc(first.Notes, func(note string) bool { return strings.Contains(note, "no sandbox") }) {
		t.Errorf("%+v", first)
	}
	p.save("notes.txt", "A change that no scan sees.")
	if again := p.run(TestRequest{Fix: true}); again.ID == first.ID || again.Edits != 0 || len(again.Patches) != 0 {
		t.Errorf("after run %d: %+v", first.ID, again)
	}
}

func TestTheReaderIsFreeWhileTestsRunAndRevokingTrustEndsThem(t *testing.T) {
	needPytest(t)
	p := openFiles(
		t,
		map[string]string{
			"ages.py":      ages,
			"test_ages.py": agesTests + "\ndef test_slow():\n    import time\n    time.sleep(900)\n",
		},
	)
	plan := p.trustPlan()
	_, err := p.Test(t.Context(), TestRequest{Options: TestOptions{TestTimeout: 900}})
	must(t, err)
	p.until("the quick tests", func() bool { return len(p.results) == 3 })
	_, err = p.Inspect(t.Context(), Subject{Path: "pad.py", Text: new(function("mean"))})
	must(t, err)
	must(t, p.Trust(t.Context(), Consent{plan.Root, false}))
	if run := p.untilRunEnds(); run.Phase != "stopped" {
		t.Errorf("%+v", run)
	}
}

func TestATraceRanksWithNoTestsAndNoTrust(t *testing.T) {
	p := openFiles(t, map[string]string{"mean.py": function("mean")})
	_, err := p.Test(t.Context(), TestRequest{})
	wantError(t, err, "no tests to run")
	trace := "Traceback (most recent call last):\n  File \"/srv/mean.py\", line 3, in mean\nZeroDivisionError: division by zero\n"
	if run := p.run(TestRequest{Options: TestOptions{Trace: trace}}); run.Phase != "done" || !run.Request.NoTests {
		t.Fatalf("%+v", run)
	}
	suspects, err := p.Suspects(t.Context(), "mean.py")
	must(t, err)
	if !slices.ContainsFunc(suspects.Lines, func(l ScoredLine) bool { return l.Line.Line == 3 && l.Tests.Frame == 1 }) {
		t.Errorf("%+v", suspects.Lines)
	}
}
