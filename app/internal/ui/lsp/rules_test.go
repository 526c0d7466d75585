package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/project"
)

func TestHintsHeedTheProjectsSettings(t *testing.T) {
	const settings = ".bugmap/config.toml"
	const two = "def one(a):\n    return sum(a) / (len(a) - 1) + max(a) * min(a)\n\ndef two(a):\n    return max(a) - min(a) * (len(a) + 1) / sum(a)\n"
	c := start(t, map[string]string{"a.py": two, settings: "top = 1\n"}, nil)
	c.wantLines(c.open("a.py"), 1, 4)
	alone := c.hover("a.py", 4).Contents.Value
	with := func(text string) []diagnostic {
		c.write(settings, text)
		c.must(c.conn.Notify(t.Context(), "workspace/didChangeWatchedFiles", object{}))
		return c.hints("a.py")
	}
	if c.wantLines(with("\ufeffContext = 'File'\r\n"), 1, 4); c.hover("a.py", 4).Contents.Value == alone {
		t.Errorf("the context changes nothing: %s", alone)
	}
	whole := with("unit = 'function'\n")
	if c.wantLines(whole, 0, 3); !strings.Contains(whole[0].Message, "the start of the hottest part of one") {
		t.Errorf("%+v", whole)
	}
	c.wantLines(with("min_score = 1\n"))

	for text, want := range map[string]string{"unit = 'word'": "has unit = word", "min-score = nan": "has min-score = NaN", "unit =": "cannot read"} {
		c.write(settings, text)
		c.tell("didSave", "a.py", "")
		await[message](c, "window/showMessage", want)
		c.wantLines(c.hints("a.py"))
	}
}

func TestSuppressionsAndIgnoredFilesStayQuietUnlessTheyAreDisregarded(t *testing.T) {
	suppressed := strings.NewReplacer("a - b", "a - b  # bugmap:ignore it is meant", "* 3", "* 3  # bugmap:ignore").
		Replace(lambdas)
	files := map[string]string{"a.py": suppressed, "gen/b.py": lambdas, ".bugmap/ignore": "gen/\n"}
	c := start(t, files, nil)
	c.tell("didOpen", "a.py", suppressed)
	await[message](c, "window/showMessage", "a.py:5 suppresses nothing")
	c.wantLines(c.hints("a.py"), 0, 4)
	c.tell("didOpen", "gen/b.py", lambdas)
	await[message](c, "window/logMessage", "a scan passes over gen (ignored: by bugmap's ignore file)")
	c.wantLines(c.hints("gen/b.py"))

	auditor := project.Workspace{State: t.TempDir(), Disregard: true}
	c = start(t, files, func(o *setup) { o.Workspace = auditor })
	c.wantLines(c.open("gen/b.py"), 0, 2, 4)
	hints := c.open("a.py")
	c.wantLines(hints, 0, 2, 4)
	c.choose(c.actions("a.py", hints[0].Range, automatic), "false alarm")
	c.wantLines(c.hints("a.py"), 2, 4)
	decisions, err := auditor.Triage()
	if _, missing := os.Stat(filepath.Join(c.root, ".bugmap/triage.json")); err != nil || len(decisions) != 1 ||
		missing == nil {
		t.Errorf("the auditor's folder has %+v (%v), and the project's gives %v", decisions, err, missing)
	}
}
