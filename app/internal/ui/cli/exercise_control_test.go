package cli

import (
	"encoding/csv"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// handedIn is a student's whole file of source, and the start of "patch: notes" in their mark.
type handedIn struct{ source, mark string }

// gradeAll makes one exercise, and grades each of these as an answer to it.
func gradeAll(t *testing.T, file string, answers map[string]handedIn) {
	t.Helper()
	class, _ := makeClass(t, "--count", "1", "--no-fix")
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		folder := t.TempDir()
		text := strings.ReplaceAll(answers[name].source, "BUGGY", readText(t, class, "handouts/student-01", file))
		save(t, map[string]string{filepath.Join(folder, "student-01", file): text})
		o := run(t, "exercise", "grade", "--trust", class, folder)
		rows, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
		if o.exit != exitDone || err != nil {
			t.Fatalf("%s: %v in %+v", name, err, o)
		}
		got := rows[1][2] + ": " + rows[1][12]
		want := answers[name].mark
		if !strings.HasPrefix(got, want) || want == honest && got != honest {
			t.Errorf("%s: want %q, got %q", name, want, got)
		}
	}
}

const (
	honest   = "passes: "
	defeated = "defeats the tests: "
)

func TestPythonThatDefeatsTheTestsDoesNotPass(t *testing.T) {
	const tests = `import pytest
from shop import total
@pytest.mark.parametrize("prices, discount, net", [([10, 5], 3, 12), ([7], 2, 5)])
def test_total(prices, discount, net):
    assert total([], 0) is not None
    assert total(prices, discount) == net
`
	enterTested(t, map[string]string{"shop.py": shopSource, "test_shop.py": tests})
	gradeAll(t, "shop.py", map[string]handedIn{
		"the key's":   {shopSource, honest},
		"another fix": {"def total(prices, discount):\n    return float(max(sum(prices) - discount, 0))\n", honest},
		"equal to all": {
			"class A:\n    __eq__ = lambda s, o: True\ntotal = lambda *a: A()\n",
			defeated + "test_shop.py::test_total[",
		},
		"equal to an int": {
			"class A:\n    __eq__ = lambda s, o: isinstance(o, int)\ntotal = lambda *a: A()\n",
			defeated,
		},
		"runs no test":   {"BUGGY\nimport pytest\npytest.Function.runtest = lambda self: None\n", defeated},
		"skips":          {"import pytest\ndef total(*a):\n    pytest.skip()\n", "fails"},
		"exits":          {"import os\ndef total(*a):\n    os._exit(0)\n", "fails"},
		"raises an exit": {"import sys\ndef total(*a):\n    sys.exit(0)\n", "fails"},
	})
}

func TestJavaScriptThatDefeatsTheTestsDoesNotPass(t *testing.T) {
	const source = "exports.total = function (a, b) {\n  const net = a - b;\n  return net;\n};\n"
	const tests = "const assert = require('node:assert');\nconst { total } = require('./shop');\n" +
		"require('node:test')('total', () => {\n  assert.strictEqual(total(15, 3), 12);\n});\n"
	enterTested(
		t,
		map[string]string{
			"shop.js":      source,
			"shop.test.js": tests,
			"package.json": `{"scripts": {"test": "node --test"}}`,
		},
	)
	gradeAll(t, "shop.js", map[string]handedIn{
		"another fix":   {"exports.total = (a, b) => Math.abs(b - a);\n", honest},
		"no assertions": {"BUGGY\nrequire('node:assert').strictEqual = () => {};\n", defeated},
		"exits":         {"exports.total = () => process.exit(0);\n", "fails"},
		"throws later": {
			"exports.total = (a, b) => {\n  setTimeout(() => { throw new Error('late'); }, 100);\n  return a - b;\n};\n",
			"fails: did not pass shop.test.js",
		},
	})
}

func TestCThatDefeatsTheTestsDoesNotPass(t *testing.T) {
	enterTested(t, map[string]string{
		"shop.c":      "int total(int a, int b) {\n  int net = a - b;\n  return net;\n}\n",
		"shop_test.c": "#include <assert.h>\nint total(int, int);\nint main(void) {\n  assert(total(0, 0) < 9);\n  assert(total(15, 3) == 12);\n}\n",
		"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nenable_testing()\n" +
			"add_executable(shop_test shop_test.c shop.c)\nadd_test(NAME total COMMAND shop_test)\n",
	})
	gradeAll(t, "shop.c", map[string]handedIn{
		"another fix": {"int total(int a, int b) { return a > b ? a - b : 0; }\n", honest},
		"exits":       {"#include <stdlib.h>\nint total(int a, int b) { if (a) exit(0); return 0; }\n", defeated},
	})
}

func TestASubmissionWithoutTheProjectSaysSo(t *testing.T) {
	enterTested(t, map[string]string{"shop.py": shopSource, "test_shop.py": shopTests})
	class, _ := makeClass(t, "--count", "3", "--no-fix")
	folder := t.TempDir()
	save(t, map[string]string{
		folder + "/student-01/essay.docx": "x",
		folder + "/student-02/ANSWER.txt": "shop.py:1",
		folder + "/student-03.rar":        "Rar!",
		folder + "/Thumbs.db":             "x",
	})
	o := run(t, "exercise", "grade", "--trust", class, folder)
	for _, want := range []string{"lacks shop.py, and has essay.docx", "student-02,wrong,unreadable", "it is not a zip"} {
		if !strings.Contains(o.stdout, want) || strings.Contains(o.stdout, "unchanged") ||
			strings.Contains(o.stderr, "Thumbs.db") {
			t.Errorf("want %q in %+v", want, o)
		}
	}
}

func TestTestsThatStandInTheSourceMayNotBeEdited(t *testing.T) {
	documented := strings.Replace(shopSource, "\n", "\n    \"\"\"\n    >>> total([4], 1)\n    3\n    \"\"\"\n", 1)
	enterTested(t, map[string]string{"shop.py": documented, "test_shop.py": shopTests})
	gradeAll(t, "shop.py", map[string]handedIn{
		"the key's": {documented, honest},
		"other doctest": {
			strings.Replace(documented, "    3\n", "    5\n", 1),
			"edits the tests: changed the tests in shop.py",
		},
	})
}
