package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func checkDiff(t *testing.T, diff string) outcome {
	t.Helper()
	file := filepath.Join(t.TempDir(), "fix.diff")
	writeAll(t, map[string]string{file: diff})
	return run(t, "fix", "--trust", "--check", file)
}

func TestAPatchThatSilencesATestOrDoesNotBuildBreaksTests(t *testing.T) {
	const tests = "import pytest\nimport lib\n" +
		"@pytest.mark.parametrize('size', lib.SIZES)\ndef test_size(size): assert size\n" +
		"@pytest.mark.skipif(not lib.ON, reason='off')\ndef test_on(): pass\n"
	enterTested(t, map[string]string{"lib.py": "SIZES = [1, 2]\nON = True\n", "test_lib.py": tests})
	const head = "--- a/lib.py\n+++ b/lib.py\n@@ @@\n"
	for change, want := range map[string]outcome{
		"-SIZES = [1, 2]\n+SIZES = [1]\n":    {exit: exitUnmet, stdout: "Broken: test_lib.py::test_size[2]"},
		"-SIZES = [1, 2]\n+SIZES = [1, 3]\n": {exit: exitDone, stdout: "breaks no test: 3 pass"},
		"-ON = True\n+ON = False\n":          {exit: exitUnmet, stdout: "It is skipped with the patch."},
		"-ON = True\n+ON = (\n":              {exit: exitUnmet, stdout: "SyntaxError"},
	} {
		if o := checkDiff(t, head+change); o.exit != want.exit || !strings.Contains(o.stdout, want.stdout) {
			t.Errorf("%q: want %+v, got %+v", change, want, o)
		}
	}
}

func TestATestThatOnlyRunsWithAPatchMustPass(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":      "def one():\n    return 1\n",
		"test_lib.py": "from lib import one, two\ndef test_one(): assert one() == 1\ndef test_two(): assert two() == 2\n",
	})
	const head = "--- a/lib.py\n+++ b/lib.py\n@@ @@\n     return 1\n+def two():\n"
	o := checkDiff(t, head+"+    return 3\n")
	if o.exit != exitUnmet || !strings.Contains(o.stdout, "test_lib.py::test_two:\n") ||
		!strings.Contains(o.stdout, "assert 3 == 2") {
		t.Errorf("%+v", o)
	}
	checkDiff(t, head+"+    return 2\n").want(t, exitDone, "")
}

func TestAPatchThatLetsTheTestsLoadIsJudgedByThem(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py": "ONE = 1\n", "test_lib.py": "from shapes import area\ndef test_area(): assert area(2) == 4\n",
	})
	const head = "--- /dev/null\n+++ b/shapes.py\n@@ -0,0 +1 @@\n+"
	for line, exit := range map[string]int{
		"def area(n): return n * n":  exitDone,
		"def areas(n): return n * n": exitUnmet,
		"def area(n): return 0":      exitUnmet,
	} {
		if o := checkDiff(t, head+line+"\n"); o.exit != exit {
			t.Errorf("%s: %+v", line, o)
		}
	}
	writeAll(t, map[string]string{"test_lib.py": "from lib import area\ndef test_area(): assert area(2) == 4\n"})
	o := checkDiff(t, libraryDiff+" ONE = 1\n+def area(n): __import__('pytest').skip()\n")
	if o.exit != exitUnmet || !strings.Contains(o.stdout, "skipped") {
		t.Errorf("%+v", o)
	}
}

func TestAGoPatchIsCheckedThoughTheTestsDoNotBuildWithoutIt(t *testing.T) {
	enterTested(t, map[string]string{
		"go.mod":    "module x\n\ngo 1.22\n",
		"x.go":      "package x\n\nimport \"fmt\"\n\nfunc Show() string { return fmt.Sprint(1) }\n",
		"x_test.go": "package x\n\nimport \"testing\"\n\nfunc TestTwo(t *testing.T) {\n\tif Two() != 2 {\n\t\tt.Fail()\n\t}\n}\n",
	})
	const head = "--- a/x.go\n+++ b/x.go\n@@ @@\n func Show() string { return fmt.Sprint(1) }\n+"
	for line, want := range map[string]outcome{
		"func Two() int { return 2 }":                          {exit: exitDone, stdout: "passes all tests: 1 pass, of which 1 failed before.\n"},
		"func Two() int { return 3 }":                          {exit: exitUnmet, stdout: "Still failing: x TestTwo"},
		"func Too() int { return 2 }":                          {exit: exitUnmet, stdout: "undefined: Two"},
		`func Two() int { fmt.Printf("%d\n", "a"); return 2 }`: {exit: exitUnmet, stdout: "wrong type string"},
	} {
		if o := checkDiff(t, head+line+"\n"); o.exit != want.exit || !strings.Contains(o.stdout, want.stdout) {
			t.Errorf("%s: %+v", line, o)
		}
	}
}

func TestACheckShowsAFailureThatNeedsTheOtherTests(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":      "SEEN = []\ndef add():\n    return 0\n",
		"test_lib.py": "from lib import add\ndef test_any(): add()\ndef test_one(): assert add() == 1\n",
	})
	o := checkDiff(t, "--- a/lib.py\n+++ b/lib.py\n@@ @@\n-    return 0\n+    SEEN.append(1)\n+    return len(SEEN)\n")
	if !strings.Contains(o.stdout, "assert 2 == 1") || !strings.Contains(o.stdout, "It passes alone") {
		t.Errorf("%+v", o)
	}
}

func TestAPatchMustLeaveTheProjectsOwnCommandPassing(t *testing.T) {
	const rejectsPlus = "if (require('fs').readFileSync('lib.js', 'utf8').includes('+')) throw 'no plus here';\n"
	files := map[string]string{
		"package.json": `{"scripts": {"test": "node lint.js && node --test"}}`,
		"lint.js":      rejectsPlus,
		"lib.js":       "exports.next = function (n) {\n  return n - 1;\n};\n",
		"lib.test.js":  "require('node:test')('counts up', () => require('node:assert').equal(require('./lib').next(5), 6));\n",
	}
	enterTested(t, files)
	const head = "--- a/lib.js\n+++ b/lib.js\n@@ @@\n-  return n - 1;\n"
	if o := checkDiff(
		t,
		head+"+  return n + 1;\n",
	); o.exit != exitUnmet ||
		!strings.Contains(o.stdout, "no plus here") {
		t.Errorf("%+v", o)
	}
	checkDiff(t, head+"+  return n - -1;\n").want(t, exitDone, "")
	o := checkDiff(t, head+"+  setTimeout(() => { throw new Error('late'); }, 100);\n+  return n - -1;\n")
	if o.exit != exitUnmet || !strings.Contains(o.stdout, "Still failing: lib.test.js") {
		t.Errorf("%+v", o)
	}

	o = run(t, "fix", "--trust", "--model", tiny, "--apply", "--budget", "10s")
	if !strings.Contains(o.stdout, "`npm test` fails with it") || strings.Contains(readText(t, ".", "lib.js"), "+") {
		t.Errorf("%+v", o)
	}

	// A command that never gets to the tests says nothing of a patch.
	files["lint.js"] = "process.exit(1);\n"
	writeAll(t, files)
	o = checkDiff(t, head+"+  return n + 1;\n")
	if o.exit != exitDone || !strings.Contains(o.stdout, "no patch was checked against `npm test`") {
		t.Errorf("%+v", o)
	}
}

func TestACheckSaysThatTheTestsRunAnotherCopy(t *testing.T) {
	const code = "def one():\n    return 2\n"
	enterTested(t, map[string]string{
		"src/lib.py": code, "lib.py": code, "test_lib.py": "from lib import one\ndef test_one(): assert one() == 1\n",
	})
	const hunk = "@@ @@\n-    return 2\n+    return 3\n"
	for file, isUnseen := range map[string]bool{"src/lib.py": true, "lib.py": false} {
		o := checkDiff(t, "--- a/"+file+"\n+++ b/"+file+"\n"+hunk)
		if o.exit != exitUnmet || strings.Contains(o.stdout, "The patch of "+file+" has no effect") != isUnseen {
			t.Errorf("%s: %+v", file, o)
		}
	}
}

func TestACheckSaysWhyATestCannotJudgeThePatch(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":      "import os\ndef url():\n    return os.environ['SHOP_URL'] + '/v1'\n",
		"test_lib.py": "from lib import *\ndef test_url(): assert url().endswith('/v1')\ndef test_ok(): pass\n",
	})
	t.Setenv("SHOP_URL", "x")
	o := checkDiff(t, "--- a/lib.py\n+++ b/lib.py\n@@ @@\n-import os\n+import os, sys\n")
	if !strings.Contains(o.stdout, "Not judged: test_lib.py::test_url") ||
		!strings.Contains(o.stdout, "--allow-env SHOP_URL") {
		t.Errorf("%+v", o)
	}
}

func TestAPatchMustLeaveGoPackagesWithNoTestsBuilding(t *testing.T) {
	if os.Getenv("BUGMAP_TEST_TOOLCHAINS") == "" {
		t.Skip("set BUGMAP_TEST_TOOLCHAINS=1 to run go test on a project")
	}
	enterTested(t, map[string]string{
		"go.mod":      "module x\n\ngo 1.22\n",
		"x.go":        "package x\n\nfunc One() int { return 1 }\n\nfunc Two() int { return 2 }\n",
		"x_test.go":   "package x\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) { One() }\n",
		"cmd/main.go": "package main\n\nimport \"x\"\n\nfunc main() { x.Two() }\n",
		"old/old.go":  "package old\n\nvar a = missing\n",
	})
	const head = "--- a/x.go\n+++ b/x.go\n@@ @@\n-func Two() int { return 2 }\n"
	o := checkDiff(t, head+"+func Three() int { return 3 }\n")
	if o.exit != exitUnmet || !strings.Contains(o.stdout, "Broken: x/cmd\n") ||
		!strings.Contains(o.stdout, "undefined: x.Two") {
		t.Errorf("%+v", o)
	}
	o = checkDiff(t, head+"+func Two() int { return 1 + 1 }\n")
	if o.exit != exitDone || !strings.Contains(o.stdout, "Failing without it too: x/old") {
		t.Errorf("%+v", o)
	}
}

func TestAFileThatDoesNotParseIsNamedAsTheCause(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":      "def add(a, b)\n    return a + b\n",
		"test_lib.py": "from lib import *\ndef test_it(): assert add(1, 2)\n",
	})
	o := run(t, "fix", "--trust", "--model", tiny)
	if !strings.Contains(o.stdout, "lib.py does not parse") || strings.Contains(o.stdout, "subprocess") {
		t.Errorf("%+v", o)
	}
}
