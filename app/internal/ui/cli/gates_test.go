package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestADeletedLineChangesTheFunctionThatHadIt(t *testing.T) {
	const nested = "def outer(n):\n    def inner(a):\n        return a + 1\n    n = min(n, 9)\n    return inner(n)\n"
	files := map[string]string{
		"decorated.py": "import auth\n\n@auth.required\n" + function("view"),
		"nested.py":    nested,
		"whole.py":     function("stays") + "def goes():\n    print(1)\n",
		"a.rs":         "use x;\n#[inline]\nfn quick(a: u8) -> u8 {\n    a + 1\n}\n",
		"a.ts":         "class A {\n  n = 1;\n  @Get()\n  @Guarded()\n  list() {\n    return this.n;\n  }\n}\n",
	}
	enterRepository(t, files)
	for name, line := range map[string]string{
		"decorated.py": "@auth.required\n", "nested.py": "    n = min(n, 9)\n", "whole.py": "def goes():\n    print(1)\n",
		"a.rs": "#[inline]\n", "a.ts": "  @Guarded()\n",
	} {
		save(t, map[string]string{name: strings.Replace(files[name], line, "", 1)})
	}
	wantFunctions(t, audited(t, "--diff", "HEAD").Findings, "A.list", "outer", "quick", "view")
}

func TestALargeNotebookIsComparedByItsCode(t *testing.T) {
	notebook := func(count int, code string) map[string]string {
		const text = `{"cells": [{"cell_type": "code", "execution_count": %d, "metadata": {}, "source": [%q],
			"outputs": [{"output_type": "display_data", "data": {"image/png": %q}, "metadata": {}}]}],
			"metadata": {"language_info": {"name": "python"}}, "nbformat": 4, "nbformat_minor": 4}`
		return map[string]string{"n.ipynb": fmt.Sprintf(text, count, code, strings.Repeat("A", 3<<20))}
	}
	enterRepository(t, notebook(1, function("f")))
	save(t, notebook(2, function("f")))
	wantFunctions(t, audited(t, "--diff", "HEAD").Findings)
	save(t, notebook(2, edited("f")))
	git(t, "add", "-A")
	wantFunctions(t, audited(t, "--staged").Findings, "f")
}

func TestASuppressionCoversTheFunctionThatItIsWrittenFor(t *testing.T) {
	enterAudited(t, map[string]string{
		"a.rs": "// bugmap:ignore checked\n#[inline]\nfn quick(a: u8) -> u8 {\n    a + 1\n}\n",
		"a.py": function("ends") + "    # bugmap:ignore checked\n" + function("next") +
			"# bugmap:ignore checked\ndef outer(n):\n    def inner(a):\n        return a + 1\n    return inner(n)\n",
	})
	r := audited(t)
	wantFunctions(t, r.Findings, "next")
	wantFunctions(t, r.Audit.Suppressed, "ends", "inner", "outer", "quick")
}

func TestARenamedFileIsNotNewWhenOnlyItIsNamed(t *testing.T) {
	enterRepository(t, map[string]string{"a.py": function("a"), "c.py": function("c")})
	scanTiny(t, "--write-baseline").want(t, exitDone, "wrote the baseline")
	git(t, "mv", "a.py", "b.py")
	git(t, "rm", "c.py")
	if got := audited(t, "b.py").Audit.Baseline; got.New != 0 || got.StillThere != 1 || len(got.Fixed) != 0 {
		t.Errorf("%+v", got)
	}
}

func TestAGateHoldsWhileABaselineIsWritten(t *testing.T) {
	enterAudited(t, map[string]string{"a.py": function("a")})
	scanTiny(t, "--write-baseline", "--fail-on", "new").want(t, exitDone, "wrote the baseline")
	scanTiny(t, "--write-baseline", "--fail-on", "any").want(t, exitUnmet, "wrote the baseline")
}

func TestAConfirmedBugInASkippedFileDoesNotPassTheGate(t *testing.T) {
	enterAudited(t, map[string]string{
		"a.py": function("a") + "DATA = '" + strings.Repeat("x", 3000) + "'\n", "b.py": function("b"),
		".bugmap/triage.json": `{"version": 1, "decisions": [{"fingerprint": "ab", "path": "a.py", "verdict": "bug"}]}`,
	})
	scanTiny(t, "--fail-on", "confirmed").want(t, exitIncomplete, "a confirmed bug may still be in a.py")
	if listed := run(t, "triage", "list"); !strings.Contains(listed.stdout, "in a.py, which was not read") {
		t.Errorf("got %s", listed.stdout)
	}
	run(t, "triage", "list", "--lapsed").want(t, exitDone, "no decisions to list")
}

func TestASyntaxErrorElsewhereDoesNotMakeAConfirmedBugFixed(t *testing.T) {
	const text = "def mean(v):\n    s = sum(v)\n    return s / len(v)\n\n\ndef top(v):\n    return v[-1]\n"
	enterAudited(t, map[string]string{
		"b.py": text,
		".bugmap/triage.json": `{"version": 1, "decisions": [
			{"fingerprint": "ab", "path": "b.py", "function": "top", "code": "return v[-1]", "verdict": "bug"}]}`,
	})
	scanTiny(t, "--write-baseline")
	broken := strings.Replace(text, "mean(v):", "mean(v:", 1)
	save(t, map[string]string{"b.py": broken})
	o := scanTiny(t, "--fail-on", "confirmed")
	if o.exit != exitIncomplete || strings.Contains(o.stdout, "b.py in top") {
		t.Errorf("%+v", o)
	}
	run(t, "triage", "list", "--lapsed").want(t, exitDone, "no decisions to list")
	save(t, map[string]string{"b.py": strings.Replace(broken, "v[-1]", "max(v)", 1)})
	if o := scanTiny(t, "--fail-on", "confirmed"); o.exit != exitDone {
		t.Errorf("%+v", o)
	}
}

func TestAConfirmedBugOfAProjectInsideOrAroundDoesNotPassTheGate(t *testing.T) {
	enterAudited(t, map[string]string{
		"inner/a.py":                function("a"),
		"other/b.py":                function("b"),
		"plain/c.py":                function("c"),
		"inner/.bugmap/triage.json": `{"version": 1, "decisions": [{"fingerprint": "ab", "path": "a.py", "verdict": "bug"}]}`,
		"other/.bugmap/ignore":      "",
		".bugmap/triage.json":       `{"version": 1, "decisions": [{"fingerprint": "cd", "path": "other/b.py", "verdict": "bug"}]}`,
	})
	scanTiny(t).want(t, exitDone, "are another project's, and do not apply here")
	scanTiny(
		t,
		"--fail-on",
		"confirmed",
		"inner",
		"plain",
	).want(t, exitIncomplete, "inner, which has its own decisions")
	scanTiny(t, "--fail-on", "confirmed", "other").want(t, exitIncomplete, "which has its own decisions")
	scanTiny(t, "--fail-on", "confirmed", "plain").want(t, exitDone, "")
}

func TestASlipThatEntersAnOldFunctionIsNew(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the default model")
	}
	const clamp = "def clamp(value, low, high):\n    if value < low:\n        return low\n" +
		"    if value > high:\n        return high\n    return value\n"
	slipped := strings.Replace(clamp, "return high", "return low", 1)
	enterTested(t, map[string]string{"clamp.py": clamp})
	for _, units := range [][2]string{{"line", "line"}, {"line", "function"}, {"function", "line"}, {"function", "function"}} {
		save(t, map[string]string{"clamp.py": clamp})
		run(t, "scan", "--write-baseline", "--unit", units[0])
		save(t, map[string]string{"clamp.py": slipped})
		o := run(t, "scan", "--fail-on", "new", "--unit", units[1])
		if o.exit == exitDone || !strings.Contains(o.stdout, "1 new") {
			t.Errorf("a new slip, by %v: %+v", units, o)
		}
		run(t, "scan", "--write-baseline", "--unit", units[0])
		save(t, map[string]string{"clamp.py": "# Limits.\n" + slipped})
		if o := run(t, "scan", "--fail-on", "new", "--unit", units[1]); o.exit != exitDone {
			t.Errorf("an old slip, by %v: %+v", units, o)
		}
	}
	if o := run(t, "scan", "--unit", "function"); !strings.Contains(o.stdout, "Possible slip on line 6") {
		t.Errorf("%+v", o)
	}
}
