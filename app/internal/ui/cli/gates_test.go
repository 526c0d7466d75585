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
}
