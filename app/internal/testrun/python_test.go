package testrun

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// newestPython has sys.monitoring, the newest pytest, and the plugins that the runner must tame. See .ci/tools.sh.
const newestPython = "python3.14"

func openPython(t *testing.T, files map[string]string, command ...string) (*Harness, *Driver) {
	t.Helper()
	kind, _ := sandbox.Best(t.Context())
	harness := openHarness(t, newProject(t, files), kind, sdk.Project{Command: command})
	return harness, harness.Drivers[0]
}

// wantPython checks that a run had exactly these outcomes, and gives its results by ID.
func wantPython(t *testing.T, run Run, outcomes map[string]sdk.Outcome) map[string]sdk.Result {
	t.Helper()
	results := map[string]sdk.Result{}
	for _, result := range run.Results {
		if results[result.ID] = result; result.Outcome != outcomes[result.ID] {
			t.Errorf("want %q: %+v", outcomes[result.ID], result)
		}
	}
	if len(run.Results) != len(outcomes) || len(results) != len(outcomes) {
		t.Fatalf("want %v, got %+v", outcomes, run)
	}
	return results
}

func editPython(t *testing.T, harness *Harness, file, from, to string) {
	t.Helper()
	if err := harness.Edit(
		map[string][]byte{file: []byte(strings.Replace(string(must(harness.Original(file))), from, to, 1))},
	); err != nil {
		t.Fatal(err)
	}
}

func TestPythonExamples(t *testing.T) {
	best, _ := sandbox.Best(t.Context())
	for _, c := range []struct {
		path    string
		kind    sandbox.Kind
		command []string
	}{
		{"python/invoice", best, nil},
		{"python/ratelimit", sandbox.None, []string{"pytest", "-x", "-q"}},
		{"python/changelog", best, []string{"python3", "-m", "unittest"}},
	} {
		t.Run(c.path, func(t *testing.T) {
			folder, bug := example(t, c.path)
			harness := openHarness(t, folder, c.kind, sdk.Project{Command: c.command})
			checkRunner(t, harness, harness.Drivers[0], bug)
		})
	}
}

const troubledPython = `import ctypes, os, threading
def spin():
    count = 0
    while True: count += 1
def spin_in_c():
    return sum(range(10**15))
def leave():
    os._exit(3)
def fault():
    ctypes.string_at(0)
def recurse():
    return recurse()
def work():
    return 1
def in_thread():
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
`

func TestPythonSurvivesHangsAndCrashes(t *testing.T) {
	cases := []struct {
		name    string
		outcome sdk.Outcome
		line    int
	}{
		{
			"spin",
			sdk.TimedOut,
			4,
		},
		{"spin_in_c", sdk.TimedOut, 6},
		{"leave", sdk.Crashed, 8},
		{"fault", sdk.Crashed, 10},
		{"recurse", sdk.Failed, 12},
		{"in_thread", sdk.Passed, 14},
		{"work", sdk.Passed, 14},
	}
	tests := "import unittest, trouble\nclass T(unittest.TestCase):\n"
	for _, c := range cases {
		tests += "    def test_" + c.name + "(self): trouble." + c.name + "()\n"
	}
	for tracer, command := range map[string][]string{
		"sys.monitoring": {newestPython, "-m", "pytest"},
		"coverage.py's":  {"python3", "-m", "pytest"},
		"sys.settrace":   {"python3", "-S", "-m", "unittest"},
	} {
		t.Run(tracer, func(t *testing.T) {
			prefix := "test_it.py::T::test_"
			if slices.Contains(command, "unittest") {
				prefix = "test_it.T.test_"
			}
			_, d := openPython(t, map[string]string{"trouble.py": troubledPython, "test_it.py": tests}, command...)
			outcomes := map[string]sdk.Outcome{}
			for _, c := range cases {
				outcomes[prefix+c.name] = c.outcome
			}
			results := wantPython(t, runPlan(t, d, sdk.Plan{Coverage: true, TestSeconds: 1}), outcomes)
			for _, c := range cases {
				result := results[prefix+c.name]
				hasFrame := len(result.Frames) > 0 &&
					result.Frames[0] == sdk.Frame{File: "trouble.py", Line: c.line, Function: c.name}
				if !slices.Contains(result.Lines["trouble.py"], c.line) ||
					slices.Contains(result.Lines["trouble.py"], 1) ||
					!hasFrame && c.outcome != sdk.Passed && c.name != "leave" {
					t.Errorf("want line %d: %+v", c.line, result)
				}
			}
		})
	}
}

func TestPythonLeavesOutWhatWordsAFailure(t *testing.T) {
	files := map[string]string{
		"box.py": "class Box:\n    def __init__(self):\n        self.n = 1\n    def __repr__(self):\n        return 'box'\n",
		"test_it.py": `import unittest
from box import Box
class T(unittest.TestCase):
    def test_plain(self): assert [Box()] == [Box()]
    def test_method(self): self.assertEqual({1: Box()}, {})
    def test_asks(self): self.assertEqual(repr(Box()), "crate")
`,
	}
	for _, command := range [][]string{{newestPython, "-m", "pytest"}, {"python3", "-m", "pytest"}, {"python3", "-S", "-m", "unittest"}} {
		_, d := openPython(t, files, command...)
		run := runPlan(t, d, sdk.Plan{Coverage: true})
		if len(idsWith(run, IsFailure)) != 3 {
			t.Fatalf("%v: %+v", command, run)
		}
		for _, result := range run.Results {
			want := []int{3}
			if strings.HasSuffix(result.ID, "asks") {
				want = []int{3, 5}
			}
			if !slices.Equal(result.Lines["box.py"], want) {
				t.Errorf("%v: %s ran %v, want %v", command, result.ID, result.Lines["box.py"], want)
			}
		}
	}
}

var variedPytest = map[string]string{
	"pytest.ini":           "[pytest]\naddopts = --strict-config --doctest-modules\nfilterwarnings = error\n",
	"lib.py":               "LIMIT = 1\ndef connect():\n    return 'db'\ndef double(n):\n    '''\n    >>> double(2)\n    5\n    '''\n    return 2 * n\n",
	"faulty.py":            "SIZE = undefined\n",
	"conftest.py":          "import pytest, lib\n@pytest.fixture(scope='session')\ndef db(): return lib.connect()\n",
	"tests/test_faulty.py": "import faulty\ndef test_size(): assert faulty.SIZE\n",
	"tests/test_lib.py": `import pytest, lib
def test_first(db): print("said aloud"); assert object() is None
def test_second(db, tmp_path, monkeypatch, capsys): pass
@pytest.mark.parametrize("text", ["a::b", "é [x] /"])
def test_odd(text): assert text == "a::b"
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.skip
def test_skipped(): pass
def test_no_fixture(absent): pass
def test_chained():
    try: lib.double(None)
    except TypeError as error: raise ValueError("no") from error
`,
}

func TestPytestOutcomes(t *testing.T) {
	const in = "tests/test_lib.py::test_"
	for name, command := range map[string][]string{
		"plain":   {"pytest", "-x"},
		"plugins": {newestPython, "-m", "pytest", "-n", "2", "--cov", "--cov-fail-under=100", "--maxfail=1"},
	} {
		t.Run(name, func(t *testing.T) {
			harness, d := openPython(t, variedPytest, command...)
			run := runPlan(t, d, sdk.Plan{Coverage: true})
			results := wantPython(t, run, map[string]sdk.Outcome{
				"faulty.py":            sdk.Failed,
				"tests/test_faulty.py": sdk.Failed,
				"lib.py::lib.double":   sdk.Failed,
				in + "first":           sdk.Failed,
				in + "second":          sdk.Passed,
				in + "odd[a::b]":       sdk.Passed,
				in + `odd[\xe9 [x] /]`: sdk.Failed,
				in + "known":           sdk.Skipped,
				in + "skipped":         sdk.Skipped,
				in + "no_fixture":      sdk.Failed,
				in + "chained":         sdk.Failed,
			})
			if !slices.Equal(results[in+"second"].Lines["lib.py"], []int{3}) ||
				!slices.Equal(run.Loaded["lib.py"], []int{1, 2, 4}) {
				t.Errorf("a shared fixture ran %v, and the import %v", results[in+"second"].Lines, run.Loaded)
			}
			if first := results[in+"first"]; !strings.Contains(first.Output, "said aloud") ||
				!strings.Contains(first.Message, "at 0x…>") {
				t.Errorf("no output, or an address: %+v", first)
			}
			example := results["lib.py::lib.double"]
			if example.Message != "expected 5, got 4" ||
				!slices.Equal(example.Frames, []sdk.Frame{{File: "lib.py", Line: 6, Function: "lib.double"}}) {
				t.Errorf("the doctest: %+v", example)
			}
			if results[in+"chained"].Frames[0].File != "lib.py" ||
				results["tests/test_faulty.py"].Frames[0].File != "faulty.py" {
				t.Errorf("frames: %v and %v", results[in+"chained"].Frames, results["tests/test_faulty.py"].Frames)
			}

			editPython(t, harness, "faulty.py", "undefined", "1")
			again := []string{"tests/test_faulty.py", in + "odd[a::b]", in + `odd[\xe9 [x] /]`, in + "second"}
			wantPython(t, runPlan(t, d, sdk.Plan{Tests: again, StopAtFailure: true}),
				map[string]sdk.Outcome{again[0]: sdk.Passed, again[1]: sdk.Passed, again[2]: sdk.Failed})
		})
	}
}

func TestPytestKeepsTheUsersSelectionToTheFirstRun(t *testing.T) {
	_, d := openPython(t, map[string]string{
		"tests/test_a.py": "def test_one(): pass\ndef test_two(): pass\n",
		"tests/test_b.py": "def test_parts(subtests):\n    for n in (1, 2):\n        with subtests.test(n): assert n == 2\n",
	}, newestPython, "-m", "pytest", "tests/test_a.py", "-k", "one")
	wantPython(t, runPlan(t, d, sdk.Plan{}), map[string]sdk.Outcome{"tests/test_a.py::test_one": sdk.Passed})
	if listed := must(d.List(t.Context())); len(listed) != 3 {
		t.Errorf("listed %v", listed)
	}
	const two, parts = "tests/test_a.py::test_two", "tests/test_b.py::test_parts"
	results := wantPython(
		t,
		runPlan(t, d, sdk.Plan{Tests: []string{parts, two}}),
		map[string]sdk.Outcome{two: sdk.Passed, parts: sdk.Failed},
	)
	if results[parts].Message != "AssertionError: assert 1 == 2" {
		t.Errorf("%+v", results[parts])
	}
}

func TestUnittestOutcomes(t *testing.T) {
	harness, d := openPython(t, map[string]string{
		"lib.py":               "def connect():\n    return 'db'\n",
		"faulty.py":            "SIZE = undefined\n",
		"tests/test_faulty.py": "import faulty\n",
		"tests/test_lib.py": `import unittest, lib
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): lib.connect()
    @unittest.expectedFailure
    def test_known(self): self.fail()
    def test_parts(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 2)
    def test_plain(self): pass
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no database")
    def test_one(self): pass
    def test_two(self): pass
`,
	}, newestPython, "-m", "unittest", "discover", "-s", "tests", "-f")
	outcomes := map[string]sdk.Outcome{
		"test_faulty (import)": sdk.Failed, "test_lib.A.test_known": sdk.Skipped, "test_lib.A.test_parts": sdk.Failed,
		"test_lib.A.test_plain": sdk.Passed, "test_lib.B.test_one": sdk.Failed, "test_lib.B.test_two": sdk.Failed,
	}
	run := runPlan(t, d, sdk.Plan{Coverage: true})
	if plain := wantPython(t, run, outcomes)["test_lib.A.test_plain"]; !slices.Equal(plain.Lines["lib.py"], []int{2}) {
		t.Errorf("the class's fixture does not count: %+v", plain)
	}
	editPython(t, harness, "faulty.py", "undefined", "1")
	outcomes["test_faulty (import)"] = sdk.Passed
	wantPython(t, runPlan(t, d, sdk.Plan{Tests: idsWith(run, func(sdk.Outcome) bool { return true })}), outcomes)
}

func TestPythonSaysThatOutputIsCut(t *testing.T) {
	for _, capture := range []string{"--capture=fd", "--capture=no"} {
		_, d := openPython(t, map[string]string{"test_a.py": "def test_it(): print('é' * 40000)\n"}, "pytest", capture)
		if output := runPlan(t, d, sdk.Plan{}).Results[0].Output; !strings.HasPrefix(output, "[… cut by bugmap …]\n") {
			t.Errorf("with %s, the output starts %.40q", capture, output)
		}
	}
}

func TestPythonRunsEveryEdit(t *testing.T) {
	harness, d := openPython(
		t,
		map[string]string{
			"lib.py":      "VALUE = 0\n",
			"test_lib.py": "import lib\ndef test_it(): raise ValueError(lib.VALUE)\n",
		},
	)
	plan := sdk.Plan{Tests: []string{"test_lib.py::test_it"}, StopAtFailure: true, TestSeconds: 1}
	for _, digit := range strings.Split("0123456789", "") {
		editPython(t, harness, "lib.py", "0", digit)
		if run := runPlan(t, d, plan); len(run.Results) != 1 || run.Results[0].Message != "ValueError: "+digit {
			t.Fatalf("with %s: %+v", digit, run)
		}
	}
	for edit, reason := range map[string]string{")": "SyntaxError", "x": "NameError"} {
		editPython(t, harness, "lib.py", "0", edit)
		if run := runPlan(t, d, plan); len(run.Results) > 0 || !strings.Contains(run.Broken, reason) {
			t.Errorf("with %s: %+v", edit, run)
		}
	}
	editPython(t, harness, "lib.py", "0", "0\nwhile True: pass")
	wantPython(t, runPlan(t, d, plan), map[string]sdk.Outcome{plan.Tests[0]: sdk.TimedOut})
}
