package cli

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/report"
	"bugmap/plugins/sdk"
)

const (
	grades = "def grade(score):\n    if score > 50:\n        return 'pass'\n    return 'fail'\n\n\ndef unused():\n    return 1\n"
	// gradeTests has one test that fails, at the boundary.
	gradeTests = `from grades import grade
def test_high(): assert grade(51) == 'pass'
def test_low(): assert grade(49) == 'fail'
def test_edge(): assert grade(50) == 'pass'
`
	crashInA = "Traceback (most recent call last):\n  File \"a.py\", line 2, in a\nValueError\n"
)

// enterTested is enter with a configuration folder of its own, and the user's cache of compiled plugins and builds.
func enterTested(t *testing.T, files map[string]string) {
	t.Helper()
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") != "1" {
		t.Skip("needs the real test tools; set BUGMAP_TEST_TOOLCHAINS=1 to run it")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("BUGMAP_DISABLE", "vulkan,gl")
	t.Chdir(t.TempDir())
	writeAll(t, files)
}

func writeAll(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func git(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).
		CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func scanTested(t *testing.T, args ...string) report.Report {
	t.Helper()
	return run(t, append([]string{"scan", "--trust", "--model", tiny, "--format", "json"}, args...)...).report(t)
}

func resultOf(t *testing.T, r report.Report, ending string) report.Test {
	t.Helper()
	i := slices.IndexFunc(r.Tests.Results, func(test report.Test) bool { return strings.HasSuffix(test.ID, ending) })
	if i < 0 {
		t.Fatalf("%s has no result in %+v", ending, r.Tests)
	}
	return r.Tests.Results[i]
}

func TestNothingRunsWithoutTrust(t *testing.T) {
	enter(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests})
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if o := run(
		t,
		"scan",
		"--sandbox",
		"none",
		"--",
		"pytest",
	); o.exit != exitFailed || !strings.Contains(o.stderr, "add --trust") ||
		o.stdout != "" {
		t.Errorf("%+v", o)
	}
}

func TestAFailingTestLeadsToTheLine(t *testing.T) {
	enterTested(
		t,
		map[string]string{"grades.py": strings.ReplaceAll(grades, "\n", "\r\n"), "test_grades.py": gradeTests},
	)
	// The command selects no passing test, and the spectrum still has them.
	r := scanTested(t, "--", "pytest", "-k", "edge")
	first := r.Findings[0]
	if want := "run by 1 of 1 failing tests and 2 of 2 passing; `>` to `>=` passes them all"; first.Line.Line != 2 ||
		first.Tests.Why != want {
		t.Errorf("line %d is first, as %q", first.Line.Line, first.Tests.Why)
	}
	if len(r.Files) != 1 ||
		slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Function == "unused" }) {
		t.Errorf("test code, or code that did not run, is a suspect: %+v", r.Files)
	}
}

func TestTestsThatMisleadAreNamed(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	t.Setenv("GRADES_DATABASE", "here")
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests + fmt.Sprintf(`
import os, socket
def test_flaky():
    first = not os.path.exists(os.path.expanduser('~/ran'))
    open(os.path.expanduser('~/ran'), 'w').close()
    assert not first
def test_hang():
    while grade(1): pass
def test_crash(): os._exit(3)
def test_server(): socket.create_connection(('127.0.0.1', %d))
def test_variable(): os.environ['GRADES_DATABASE']
`, server.Addr().(*net.TCPAddr).Port)})

	r := scanTested(t, "--tests", "--edits", "none", "--test-timeout", "2s", "--sandbox", "bubblewrap")
	for name, want := range map[string]report.Aside{"flaky": report.Flaky, "server": report.Isolated, "variable": report.Isolated, "edge": ""} {
		if got := resultOf(t, r, name); got.Aside != want {
			t.Errorf("want %q: %+v", want, got)
		}
	}
	if resultOf(t, r, "hang").Outcome != sdk.TimedOut || resultOf(t, r, "crash").Outcome != sdk.Crashed ||
		r.Findings[0].Tests.OfFailing != 3 {
		t.Errorf("%+v", r.Tests)
	}
	r = scanTested(t, "--allow-loopback", "--allow-env", "GRADES_DATABASE", "--", "pytest", "-k", "server or variable")
	if r.Tests.Tally() != "Ran 2 tests: 2 passed." || len(r.Findings) > 0 {
		t.Errorf("with the grants: %+v", r.Tests)
	}
}

func TestAnUncommittedChangeIsReverted(t *testing.T) {
	good := strings.Replace(grades, "> 50", "in range(50, 101)", 1)
	enterTested(t, map[string]string{"grades.py": good, "test_grades.py": gradeTests})
	git(t, "init", "-q")
	git(t, "add", ".")
	git(t, "commit", "-qm", "Grade")
	writeAll(
		t,
		map[string]string{
			"grades.py": strings.NewReplacer("in range(50, 101)", "% 2 and score // 51", "return 1", "return 2").
				Replace(good),
		},
	)
	first := scanTested(t, "--tests", "--since", "HEAD").Findings[0]
	if first.Line.Line != 2 ||
		!strings.HasSuffix(first.Tests.Why, "in a hunk that makes them fail; reverting it passes them all") {
		t.Errorf("line %d is first, as %q", first.Line.Line, first.Tests.Why)
	}
	if o := run(t, "scan", "--tests", "--since", "nowhere"); o.exit != exitFailed ||
		!strings.Contains(o.stderr, `no commit "nowhere"`) {
		t.Errorf("%+v", o)
	}
}

func TestSinceReadsPastASubmoduleAndAFileThatBecameAFolder(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a"), "tools": "text\n"})
	git(t, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",lib")
	git(t, "commit", "-qm", "Add a submodule")
	check(t, os.Remove("tools"))
	save(t, map[string]string{
		"a.py": edited("a"), "lib/b.py": function("b"), "tools/c.py": function("c"),
		"crash.log": crashInA,
	})
	o := run(t, "scan", "--model", tiny, "--format", "json", "--trace", "crash.log", "--since", "HEAD")
	if o.exit != exitDone {
		t.Fatalf("%+v", o)
	}
	r := o.report(t)
	_, hasNew := r.File("tools/c.py")
	if _, hasForeign := r.File("lib/b.py"); !hasNew || hasForeign ||
		!strings.Contains(strings.Join(r.Tests.Notes, " "), "submodule") {
		t.Errorf("%+v, with the notes %q", r.Files, r.Tests.Notes)
	}
}

func TestAScanWithEvidenceCountsItsCachedTokens(t *testing.T) {
	enter(t, map[string]string{"a.py": function("a"), "crash.log": crashInA})
	first, second := scanTested(t, "--trace", "crash.log"), scanTested(t, "--trace", "crash.log")
	if first.Tokens == 0 || first.CachedTokens != 0 || second.CachedTokens != first.Tokens {
		t.Errorf("of %d tokens, %d were cached, and then %d", first.Tokens, first.CachedTokens, second.CachedTokens)
	}
}

func TestTheCanaryFindsEditsThatAreNotRun(t *testing.T) {
	enterTested(
		t,
		map[string]string{
			"grades.py":      grades,
			"frozen.txt":     grades,
			"test_grades.sh": "python3 -c \"$(cat frozen.txt)\nassert grade(50) == 'pass'\"",
		},
	)
	r := scanTested(t, "--", "sh", "test_grades.sh")
	if notes := strings.Join(r.Tests.Notes, "\n"); r.Tests.Edits != 0 ||
		!strings.Contains(notes, "No edits were tried in grades.py") {
		t.Errorf("%d edits, and the notes %s", r.Tests.Edits, notes)
	}
}

func TestTheCanaryBelievesAFailureWhoseWordsVary(t *testing.T) {
	enterTested(t, map[string]string{
		"limit.py":      "import os\ndef check(n):\n    if n >= 5:\n        raise ValueError(os.urandom(8))\n",
		"test_limit.py": "import limit\ndef test_five(): limit.check(5)\n",
	})
	if r := scanTested(t, "--tests", "--budget", "10s"); r.Tests.Edits == 0 {
		t.Errorf("the notes are %q", r.Tests.Notes)
	}
}

func TestAPastedTraceRunsNothing(t *testing.T) {
	enter(t, map[string]string{"grades.py": grades, "crash.log": "\ufeffTraceback (most recent call last):\r\n" +
		"  File \"C:\\work\\grades.py\", line 2, in grade\r\n    if score > 50:\r\nTypeError: no order\r\n"})
	r := run(t, "scan", "--model", tiny, "--format", "json", "--trace", "crash.log").report(t)
	if len(r.Findings) != 1 || r.Findings[0].Line.Line != 2 || r.Findings[0].Tests.Frame != 1 || r.Tests.Sandbox != "" {
		t.Errorf("%+v", r)
	}
	if o := run(t, "scan", "--trace", "grades.py"); o.exit != exitFailed ||
		!strings.Contains(o.stderr, "no stack frame") {
		t.Errorf("%+v", o)
	}
}

func TestEvalTakesBackAFix(t *testing.T) {
	enterTested(
		t,
		map[string]string{"grades.py": grades, "test_grades.py": strings.Split(gradeTests, "def test_edge")[0]},
	)
	git(t, "init", "-q")
	commit := func(subject string, files map[string]string) {
		writeAll(t, files)
		git(t, "add", ".")
		git(t, "commit", "-qm", subject)
	}
	fixed := strings.Replace(grades, ">", ">=", 1)
	commit("Grade", nil)
	commit("Fix the boundary", map[string]string{"grades.py": fixed, "test_grades.py": gradeTests})
	commit("Say what it is for", map[string]string{"grades.py": "# Marks.\n\n\n" + fixed})

	record := t.TempDir() + "/record.jsonl"
	o := run(t, "eval", "--repair", "--trust", "--model", tiny, "--from-history", ".", "--record", record)
	if !strings.Contains(o.stderr, "rank 1.0 of") || !strings.Contains(o.stdout, "passes for 1 of 1") ||
		!strings.Contains(o.stdout, "real fix for 1.") {
		t.Errorf("%+v", o)
	}
	if again := run(t, "eval", "--tests", "--record", record); again.stdout != o.stdout {
		t.Errorf("from the record: %+v", again)
	}
}

func TestEvalMakesATestOfEachAssertion(t *testing.T) {
	enterTested(
		t,
		map[string]string{
			"set.jsonl": `{"id": "sign", "language": "python", "faulty_lines": [3], "prefix": "import math\n",` +
				`"buggy": "def sign(x):\n    if x < 0:\n        return 1\n    return 1\n", "fixed": "def sign(x):\n    if x < 0:\n        return -1\n    return 1\n",` +
				`"tests": "def check(f):\n    assert f(2) == 1\n    assert f(-2) == -1\ncheck(sign)\n"}`,
		},
	)
	o := run(t, "eval", "--tests", "--trust", "--edits", "none", "--model", tiny, "set.jsonl")
	if _, row, _ := strings.Cut(o.stdout, "Ochiai"); !strings.HasPrefix(strings.TrimSpace(row), "100.0") {
		t.Errorf("%+v", o)
	}
}

func TestEvalStopsAtAMissingToolAndLeavesNoBugOutForIt(t *testing.T) {
	enterTested(
		t,
		map[string]string{
			"set.jsonl": `{"id": "one", "language": "java", "faulty_lines": [1], "buggy": "class One {}", "tests": "class Main {}"}`,
		},
	)
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	o := run(t, "eval", "--tests", "--trust", "--sandbox", "none", "--model", tiny, "--record", "trials", "set.jsonl")
	if _, err := os.Stat(
		"trials",
	); o.exit != exitFailed || !strings.Contains(o.stderr, "is missing") || !strings.Contains(o.stderr, "project is kept") ||
		err == nil {
		t.Errorf("%+v", o)
	}
}
