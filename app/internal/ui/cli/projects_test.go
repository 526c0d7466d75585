package cli

import (
	"os"
	"strings"
	"testing"
)

const goModule = "module m\n\ngo 1.21\n"

func TestAConstantOfAConstantIsFollowedIntoAnotherFile(t *testing.T) {
	enterTested(t, map[string]string{
		"go.mod":    goModule,
		"units.go":  "package m\n\nconst secondsInMinute = 61\n",
		"limits.go": "package m\n\nconst timeout = 2 * secondsInMinute\n",
		"wait.go":   "package m\n\nfunc Wait() int {\n\treturn timeout\n}\n",
		"m_test.go": "package m\n\nimport \"testing\"\n\nfunc TestWait(t *testing.T) {\n\tif Wait() != 120 {\n\t\tt.Fail()\n\t}\n}\n",
	})
	r := scanTested(t, "--tests", "--edits", "none")
	for _, found := range r.Findings {
		if found.Path == "units.go" && found.Line.Line == 3 {
			return
		}
	}
	t.Errorf("the constant is no suspect: %+v", r.Findings)
}

func TestTheTagsOfGoTestsAreNamed(t *testing.T) {
	enterTested(t, map[string]string{
		"go.mod":    goModule,
		"m.go":      "package m\n",
		"m_test.go": "//go:build integration && !plan9\n\npackage m\n\nimport \"testing\"\n\nfunc TestIt(t *testing.T) {}\n",
	})
	if o := run(
		t,
		"scan",
		"--tests",
		"--trust",
		"--model",
		tiny,
	); !strings.Contains(
		o.stderr+o.stdout,
		"-tags integration",
	) {
		t.Errorf("%+v", o)
	}
	if o := run(t, "doctor"); !strings.Contains(o.stdout, "dlv, for traces") {
		t.Errorf("%+v", o)
	}
}

func TestATraceWithOnlyTestFramesSuggestsRunningThem(t *testing.T) {
	enter(t, map[string]string{
		"grades.py":      grades,
		"test_grades.py": gradeTests,
		"crash.log":      "Traceback (most recent call last):\n  File \"test_grades.py\", line 2, in test_edge\nAssertionError\n",
	})
	if o := run(
		t,
		"scan",
		"--trace",
		"crash.log",
		"--model",
		tiny,
	); !strings.Contains(
		o.stdout+o.stderr,
		"`bugmap scan --tests`",
	) {
		t.Errorf("%+v", o)
	}
}

func TestOnlyTheScriptOfAComponentIsScored(t *testing.T) {
	const component = "<template>\n  <p>{{ total }}</p>\n</template>\n<script lang=\"ts\">\nfunction total(a: number) {\n  return a + 1;\n}\n</script>\n"
	enter(t, map[string]string{"a.vue": component, "b.svelte": strings.ReplaceAll(component, "\n", "\r\n")})
	r := run(t, "scan", "--model", tiny, "--format", "json").report(t)
	for _, file := range r.Files {
		if len(file.Lines) == 0 || file.Lines[0].Line != 5 || file.Lines[len(file.Lines)-1].Line > 7 {
			t.Errorf("%s has the lines %+v", file.Path, file.Lines)
		}
	}
	if len(r.Files) != 2 || r.Findings[0].Function != "total" {
		t.Errorf("%+v", r.Findings)
	}
}

func TestANotebookIsPatchedInItsCell(t *testing.T) {
	const notebook = `{"cells": [{"cell_type": "markdown", "source": ["# Means"]}, {"cell_type": "code", "outputs": [], ` +
		`"source": ["def mean(v):\n","    return sum(v) * len(v)\n"]}], "metadata": {}, "nbformat": 4}`
	const tests = "import json\ndef test_mean():\n    scope = {}\n" +
		"    exec(''.join(json.load(open('n.ipynb'))['cells'][1]['source']), scope)\n    assert scope['mean']([1, 2]) == 1.5\n"
	enterTested(t, map[string]string{"n.ipynb": notebook, "test_n.py": tests})
	o := run(t, "fix", "--trust", "--model", tiny, "--apply")
	if got, _ := os.ReadFile("n.ipynb"); string(got) != strings.Replace(notebook, "*", "/", 1) ||
		!strings.Contains(o.stdout, "cell 2") {
		t.Errorf("%s after %+v", got, o)
	}
}

func TestPassingTestsRunThoughLoadingTakesAllTheirTime(t *testing.T) {
	enterTested(
		t,
		map[string]string{"grades.py": grades, "test_grades.py": "import time\ntime.sleep(1.5)\n" + gradeTests},
	)
	r := scanTested(t, "--tests", "--edits", "none", "--budget", "4s")
	if tested := r.Findings[0].Tests; tested.OfPassing == 0 {
		t.Errorf("no passing test ran: %+v", r.Tests)
	}
}
