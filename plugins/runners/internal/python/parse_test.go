package python

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

func TestFrames(t *testing.T) {
	const handled = `Traceback (most recent call last):
  File "a.py", line 2, in lookup
    return cache[k]
KeyError: 'a'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "a.py", line 6, in compute
    %s
Error
`
	for name, c := range map[string]struct{ trace, want string }{
		"chained": {`Traceback (most recent call last):
  File "C:\my app\a.py", line 3, in load
    parse()
    ~~~~~^^
  File "<frozen importlib._bootstrap>", line 9, in _load
  File "b.py", line 7, in parse
KeyError: 1

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "main.py", line 1, in <module>
  File "C:\my app\a.py", line 5, in load
ValueError
`, "[{b.py 7 parse} {C:/my app/a.py 3 load} {C:/my app/a.py 5 load} {main.py 1 <module>}]"},
		"group": {`  + Exception Group Traceback (most recent call last):
  |   File "a.py", line 4, in run
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "b.py", line 2, in task
`, "[{b.py 2 task} {a.py 4 run}]"},
		"group, trimmed": {`+ Exception Group Traceback (most recent call last):
  |   File "a.py", line 4, in run
    | Traceback (most recent call last):
    |   File "b.py", line 2, in task
`, "[{b.py 2 task} {a.py 4 run}]"},
		"a handler that crashes": {fmt.Sprintf(handled, "return 10 / n"), "[{a.py 6 compute} {a.py 2 lookup}]"},
		"a handler that raises":  {fmt.Sprintf(handled, "raise Missing(k)"), "[{a.py 2 lookup} {a.py 6 compute}]"},
		"syntax error":           {"  File \"a.py\", line 2\n    )\nSyntaxError: unmatched ')'\n", "[{a.py 2 }]"},
		"faulthandler":           {"Stack (most recent call first):\n  File \"b.py\", line 2 in inner\n  File \"a.py\", line 4 in outer\n", "[{b.py 2 inner} {a.py 4 outer}]"},
		"pytest, long and short": {`______ test_one ______

    def test_one():
        def unused(): pass
>       lib.outer()

tests/test_a.py:5: 
_ _ _ _ _ _ _ _ _ _ 
lib.py:2: in outer
    return inner()
_ _ _ _ _ _ _ _ _ _ 

    def inner():
>       1 / 0
E       ZeroDivisionError: division by zero

lib.py:9: ZeroDivisionError
______ test_two ______
tests/test_a.py:8: in test_two
=== warnings summary ===
  lib.py:1: DeprecationWarning: old
`, "[{lib.py 9 inner} {lib.py 2 outer} {tests/test_a.py 5 test_one} {tests/test_a.py 8 test_two}]"},
		"not Python": {"panic: no\n\t/src/main.go:12 +0x1d\n\tat Main.run(Main.java:3)\n", "[]"},
	} {
		for _, trace := range []string{c.trace, strings.ReplaceAll(c.trace, "\n", "\r\n")} {
			if got := fmt.Sprint(new(Runner).Frames(trace)); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestParseCommand(t *testing.T) {
	for command, want := range map[string]string{
		"pytest -k a":                                   "{ pytest false [] [-k a] pytest  }",
		"python3.12 -W error -m unittest -v":            "{ python3.12 true [-W error] [-v] unittest  }",
		`venv\Scripts\python.exe -mpytest`:              `{ venv\Scripts\python.exe true [] [] pytest  }`,
		"uv run --with pytest --directory api pytest a": "{uv pytest false [] [a] pytest  api}",
		"uv run -m pytest":                              "{uv python true [] [] pytest  }",
		"python manage.py test shop":                    "{ python false [] [test shop] Django manage.py }",
		"poetry run pytest":                             "{poetry pytest false [] [] pytest  }",
		"python manage.py -m pytest":                    "", "python -m nose": "", "python -m": "", "uv run --with pytest": "", "make pytest": "",
	} {
		if call, ours := parseCommand(
			strings.Fields(command),
		); ours != (want != "") ||
			ours && fmt.Sprint(call) != want {
			t.Errorf("%s: got %v and %v, want %s", command, call, ours, want)
		}
	}
}

func TestShebangPython(t *testing.T) {
	for script, want := range map[string]string{
		"#!/opt/v/bin/python3.9 -E\nimport sys":                    "/opt/v/bin/python3.9",
		"#!/usr/bin/env python3\n":                                 "python3",
		"#!/bin/sh\n'''exec' \"/my env/bin/python\" \"$0\" \"$@\"": "/my env/bin/python",
		"#!/usr/bin/env bash\nexec pyenv exec pytest":              "",
	} {
		if got := shebangPython(script); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

type readOnly struct {
	sdk.Machine
	files map[string]string
}

func (r readOnly) Read(name string) ([]byte, error) { return []byte(r.files[name]), nil }

func TestDetect(t *testing.T) {
	const plain, classic = "def test_it(): pass\n", "import unittest\nclass T(unittest.TestCase): pass\n"
	for want, files := range map[string]map[string]string{
		"":                        {"setup.py": "", "lib/testing.py": "def test_helper(): pass\n"},
		"pytest in marked":        {"marked/setup.py": "", "marked/test_a.py": "\ufeff" + plain},
		"unittest in .":           {"app/tests.py": classic},
		"pytest in .":             {"test_a.py": classic, "tests/fixtures/demo/setup.py": "", "tests/fixtures/demo/test_b.py": plain},
		"pytest in lib":           {"lib/setup.cfg": "[tool:pytest]\npython_files = check_*.py\n", "lib/check_a.py": plain},
		"pytest in a,pytest in b": {"pyproject.toml": "[tool.pytest]\n", "a/setup.py": "", "a/test_a.py": classic, "b/setup.py": "", "b/b_test.py": plain},
	} {
		var project sdk.Project
		for name := range files {
			project.Files = append(project.Files, name)
		}
		suites, err := new(Runner).Detect(readOnly{files: files}, project)
		var got []string
		for _, suite := range suites {
			got = append(got, suite.Tool+" in "+suite.Folder)
			if slices.Contains(suite.TestFiles, "**/check_*.py") != (suite.Folder == "lib") {
				t.Errorf("%s has the test files %q", suite.Folder, suite.TestFiles)
			}
		}
		if err != nil || strings.Join(got, ",") != want {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
}
