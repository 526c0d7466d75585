package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/report"
)

// roguePlugin builds the plugin that misbehaves as the first word of its text says, in a folder ready to install.
func roguePlugin(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	build := exec.Command(
		"go",
		"build",
		"-o",
		filepath.Join(folder, "plugin.wasm"),
		"../../../../plugins/testdata/rogue",
	)
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	manifest := `{"contract": 1, "kind": "language", "name": "rogue", "module": "plugin.wasm", "language": "rogue",
		"files": ["*.rogue"], "ops": ["outline", "aggregate"], "reductions": ["wild"], "example": "panic now"}`
	if err := os.WriteFile(filepath.Join(folder, "plugin.json"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAPluginThatMisbehavesIsNamedAndTheScanGoesOn(t *testing.T) {
	folder := roguePlugin(t)
	enter(t, map[string]string{
		"good.py": code, "a.rogue": "panic now", "b.rogue": "panic again", "c.rogue": "flood it", "d.rogue": "hoard it",
		"e.rogue": `say {"outline":{"comments":[{"start":0,"end":9999}]}}`,
	})
	if o := run(t, "plugins", "install", folder, "--sha256", strings.Repeat("0", 64)); o.exit != exitFailed {
		t.Errorf("installed against the wrong hash: %+v", o)
	}
	if o := run(t, "plugins", "install", folder); o.exit != exitDone ||
		!strings.Contains(run(t, "plugins").stdout, "*.rogue") {
		t.Fatalf("%+v", o)
	}

	for range 2 { // a result that a failure shaped is not cached, so the second scan says the same
		o := run(t, "scan", "--model", tiny, "--probe", "none", "--format", "json")
		for _, reason := range []string{"crashed", "too much output", "out of memory", "bad reply"} {
			if !strings.Contains(o.stderr, reason) || strings.Count(o.stderr, "rogue:") < 4 ||
				strings.Contains(o.stderr, "\x1b") {
				t.Errorf("want %q in %q", reason, o.stderr)
			}
		}
		r := o.report(t)
		for _, file := range r.Files {
			if failed := file.Language == "rogue"; len(file.Lines) == 0 ||
				failed != (file.Outline == report.NoOutline && len(file.Notes) == 1) {
				t.Errorf("%+v", file)
			}
		}
		if o.exit != exitDone || len(r.Files) != 6 || len(r.Notices) != 4 {
			t.Errorf("exit %d with %d files and notices %q", o.exit, len(r.Files), r.Notices)
		}
	}

	if o := run(t, "scan", "--model", tiny, "--reduce", "wild", "good.py"); o.exit != exitDone ||
		!strings.Contains(o.stdout, "took the sum of each line itself") {
		t.Errorf("with a reduction that fails: %+v", o)
	}
	if o := run(t, "plugins", "check", folder); o.exit != exitFailed || !strings.Contains(o.stdout, "FAIL") {
		t.Errorf("check: %+v", o)
	}
	if o := run(t, "plugins", "remove", "rogue"); o.exit != exitDone ||
		run(t, "scan", "--model", tiny, "--reduce", "wild").exit != exitFailed {
		t.Errorf("remove: %+v", o)
	}
}

func TestABuiltInPluginPassesItsCheck(t *testing.T) {
	enter(t, map[string]string{"a.py": strings.ReplaceAll(code, "\n", "\r\n")})
	if o := run(t, "plugins", "check", "Python", "a.py"); o.exit != exitDone ||
		!strings.Contains(o.stdout, "passes all") {
		t.Errorf("%+v", o)
	}
}

func TestAFileThatAPluginFailsOnDoesNotEndAWalkOfTheHistory(t *testing.T) {
	folder := roguePlugin(t)
	const lasting = "\nthis line stays as it was\n"
	enterRepository(t, map[string]string{"a.py": priced(1), "b.rogue": "panic now, at the first try" + lasting})
	git(t, "tag", "old")
	run(t, "plugins", "install", folder).want(t, exitDone, "")
	for _, files := range []map[string]string{{"a.py": priced(2)}, {"b.rogue": "panic again" + lasting}} {
		save(t, files)
		git(t, "commit", "-am", "Fix it")
	}
	o := run(t, "eval", "import", "--from-history", ".", "-o", "fixes.jsonl")
	o.want(t, exitDone, "is left out: plugin rogue")
	if !strings.Contains(o.stdout, "Wrote 1 bug") {
		t.Errorf("%+v", o)
	}
	o = run(t, "eval", "--audit", "old", "--model", tiny)
	o.want(t, exitDone, "is left out: plugin rogue")
	if !strings.Contains(o.stdout, "of 1 fault") {
		t.Errorf("%+v", o)
	}
}
