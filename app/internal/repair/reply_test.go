package repair

import (
	"strings"
	"testing"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/writer"
)

const box = `import os


@sealed
class Box:
    @property
    def pages(self):
        if self.n:
            audit(self)
        return self.n // 10
`

// questionOn asks for the first function of a file.
func questionOn(t *testing.T, path, text string) Question {
	t.Helper()
	site := &diagnose.Site{File: source.New(path, []byte(text)), Plugin: host.ForFile(path)}
	site.Outline = must(site.Plugin.Outline(t.Context(), []byte(text)))
	site.Function = &site.Outline.Functions[0]
	return Question{Site: site, Strategy: Resample, Span: LinesOf(site.File, *site.Function)}
}

func TestAWrittenFunctionIsTakenWithWhatItNeeds(t *testing.T) {
	pages := func(result string) string {
		return "def pages(self):\n    if self.n:\n        audit(self)\n    return " + result + "\n"
	}
	boxWith := func(result string, pairs ...string) string {
		return strings.NewReplacer(append(pairs, "self.n // 10", result)...).Replace(box)
	}
	const up = "def up(n):\n    return math.ceil(n / SIZE)\n"
	for name, c := range map[string]struct {
		path, text string
		blocks     []string
		want       string
	}{
		"after a quote": {"a.py", box, []string{"return self.n // 10", pages("self.n // 10"), pages("1"), pages("2")}, boxWith("1")},
		"tabs":          {"a.py", box, []string{strings.ReplaceAll(pages("1"), "    ", "\t")}, boxWith("1")},
		"two spaces":    {"a.py", box, []string{strings.ReplaceAll(pages("1"), "    ", "  ")}, boxWith("1")},
		"a diff": {
			"a.py", box, []string{"diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -3,2 +3,2 @@\n             audit(self)\n" +
				"-        return self.n // 10\n+        return 1\n"}, boxWith("1"),
		},
		"a diff with no headers": {"a.py", box, []string{"-        return self.n // 10\n+        return 1\n"}, boxWith("1")},
		"after a diff of other code": {
			"a.py", box, []string{"-import os\n+import sys\n", pages("2")}, boxWith("2"),
		},
		"an import apart": {
			"a.py", box, []string{"import math\nimport os\nimport re", pages("math.e or os.sep")},
			boxWith("math.e or os.sep", "import os\n", "import os\nimport math\n"),
		},
		"a method": {
			"a.py", box, []string{pages("self.up()") + "def up(self):\n    return 1\ndef unused(self):\n    pass\n"},
			boxWith("self.up()") + "\n    def up(self):\n        return 1\n",
		},
		"a helper, and what it needs": {
			"a.py", box, []string{"import math\nSIZE = 10\n" + up + "class Box:\n" + reindent(pages("up(1)"), "    ")},
			boxWith("up(1)", "import os\n", "import os\nimport math\n", "@sealed", "SIZE = 10\n\n\n"+up+"\n\n@sealed"),
		},
		"no stub for a name of the file": {
			"a.py", box, []string{"from a import Box\ndef sealed():\n    pass\n" + pages("sealed(Box)")}, boxWith("sealed(Box)"),
		},
		"the file's first line": {
			"a.py", "def f(n):\n    return n\n", []string{"import math\nSIZE = 2\ndef f(n):\n    return math.e * SIZE\n"},
			"import math\n\nSIZE = 2\n\ndef f(n):\n    return math.e * SIZE\n",
		},
		"Go": {
			"a.go", "package a\n\n// F is.\nfunc F() int {\n\treturn 1\n}\n",
			[]string{"func F() int {\n    return two()\n}\n\nfunc two() int {\n    return 2\n}\n"},
			"package a\n\nfunc two() int {\n\treturn 2\n}\n\n// F is.\nfunc F() int {\n\treturn two()\n}\n",
		},
		"Java": {
			"A.java", "class A {\n  int f() {\n    return 1;\n  }\n}\n",
			[]string{"int f() {\n    return two();\n}\nprivate int two() {\n    return 2;\n}\n"},
			"class A {\n  int f() {\n    return two();\n  }\n\n  private int two() {\n    return 2;\n  }\n}\n",
		},
	} {
		var reply writer.Reply
		for _, block := range c.blocks {
			reply.Text += "And so:\n" + writer.Fenced("", block)
		}
		d, usable := questionOn(t, c.path, c.text).DraftOf(t.Context(), reply)
		if !usable || d.Text != c.want {
			t.Errorf("%s: usable is %t, with\n%s", name, usable, d.Text)
		}
	}
}

func TestElidedCodeIsKeptOrWarnedOf(t *testing.T) {
	const skipped = "    a()\n    b()\n"
	before := source.New("a.py", []byte("def f():\n"+skipped+"    c()\n    return 1\n"))
	for remark, isElision := range map[string]bool{
		"# ... rest unchanged": true, "...": true, "// existing code here": true, "# (same as before)": true,
		"/* rest of the function */": true, "# Validation omitted for brevity.": true,
		"# Round up.": false, "# The rest of the pages are full.": false, "...others,": false,
	} {
		mended := strings.Replace(before.Text, "1", "2", 1)
		apart := source.New("a.py", []byte(strings.Replace(mended, skipped, "    "+remark+"\n", 1)))
		got := string(before.Splice(withoutElisions(before, editsBetween(before, apart))...))
		if (got == mended) != isElision {
			t.Errorf("%q gives\n%s", remark, got)
		}
		beside := source.New("a.py", []byte("def f():\n    "+remark+"\n    return 2\n"))
		warning := warningOf(before, beside)
		if strings.Contains(warning, "leaves out code") != isElision {
			t.Errorf("%q gives the warning %q", remark, warning)
		}
	}
}

func TestAReplyKeepsTheAccentsOfAFileInLatin1OrIsWarnedOf(t *testing.T) {
	const text = "def f(n):\n    return n + 1, 'caf\xe9 cr\xe8me'  # \xe0 \xe9\n"
	q := questionOn(t, "a.py", text)
	draftOf := func(line string) Draft {
		d, _ := q.DraftOf(t.Context(), writer.Reply{Text: writer.Fenced("", "def f(n):\n    "+line+"\n")})
		return d
	}
	kept := draftOf("return n - 1, 'caf\ufffd cr\ufffdme'")
	if kept.Line(2) != "    return n - 1, 'caf\xe9 cr\xe8me'" || warningOf(q.File, kept.File) != "" {
		t.Errorf("got %q, with the warning %q", kept.Text, warningOf(q.File, kept.File))
	}
	for _, line := range []string{"return n - 1, 'café crème'", "return n - 1  # \ufffd \ufffd"} {
		if warning := warningOf(q.File, draftOf(line).File); !strings.Contains(warning, "another encoding") {
			t.Errorf("%q has the warning %q", line, warning)
		}
	}
}
