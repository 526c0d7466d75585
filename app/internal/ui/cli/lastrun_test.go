package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
	"bugmap/app/internal/store/cache"
)

// loggingTests write a line to a file outside the project for each run of a test that passes.
func loggingTests(t *testing.T) (grant string, runs func() int) {
	folder := t.TempDir()
	log := filepath.Join(folder, "runs.log")
	enterTested(
		t,
		map[string]string{
			"grades.py":  grades,
			"limit.txt":  "50",
			".gitignore": "limit.txt\n",
			"test_grades.py": gradeTests +
				"def test_logs(): open('" + log + "', 'a').write('ran\\n')\n",
		},
	)
	writeAll(t, map[string]string{log: ""})
	return "--allow-path=" + folder, func() int { return strings.Count(readText(t, log), "\n") }
}

func wentOn(notes []string) bool {
	return slices.ContainsFunc(
		notes,
		func(note string) bool { return strings.Contains(note, "goes on from the last run") },
	)
}

func TestFixAndDebugGoOnFromAScan(t *testing.T) {
	grant, runs := loggingTests(t)
	scan := scanTested(t, "--tests", grant)
	before := runs()
	_, proposal := fixTested(t, "--model", tiny, "--top", "1", grant)
	if !wentOn(proposal.Tests.Notes) || proposal.Tests.Edits != scan.Tests.Edits ||
		proposal.Patches[0].Verdict != repair.PassesAll {
		t.Errorf("after %d edits: %+v", scan.Tests.Edits, proposal)
	}
	if ran := runs() - before; ran != 2 {
		t.Errorf("the whole suite ran %d times, and one check needs the runner and the own command once each", ran)
	}
	if o := run(t, "debug", "--trust", "--model", tiny, grant); o.exit != exitDone ||
		!strings.Contains(o.stderr, "goes on from") {
		t.Errorf("%+v", o)
	}

	must(
		0,
		filepath.WalkDir(
			filepath.Join(must(cache.Folder()), "runs"),
			func(path string, entry fs.DirEntry, err error) error {
				if mode := must(must(entry, err).Info()).Mode(); mode.Perm()&0o077 != 0 {
					t.Errorf("%s has the mode %v", path, mode)
				}
				return nil
			},
		),
	)
}

func TestAnyChangeStartsAnew(t *testing.T) {
	grant, _ := loggingTests(t)
	t.Setenv("GRADES_MODE", "strict")
	scan := func(more ...string) bool {
		args := append([]string{"--tests", "--edits", "none", "--allow-env", "GRADES_MODE", grant}, more...)
		return wentOn(scanTested(t, args...).Tests.Notes)
	}
	if scan() || !scan() || scan("--fresh") {
		t.Fatal("only the second of three scans should go on")
	}
	for name, change := range map[string]func(){
		"source with its old size and time": func() {
			modified := must(os.Stat("grades.py")).ModTime()
			writeAll(t, map[string]string{"grades.py": strings.Replace(grades, "return 1", "return 2", 1)})
			check(t, os.Chtimes("grades.py", modified, modified))
		},
		"an ignored file":    func() { writeAll(t, map[string]string{"limit.txt": "500"}) },
		"a granted variable": func() { t.Setenv("GRADES_MODE", "lax") },
	} {
		change()
		if scan() {
			t.Errorf("it went on after a change of %s", name)
		}
	}
	if scan("--formula", "dstar") {
		t.Error("it went on with another option")
	}
}

func TestARunIsNotGoneOnFromIfItsFailureIsGone(t *testing.T) {
	switchFile := filepath.Join(t.TempDir(), "deep", "er", "mended")
	check(t, os.MkdirAll(filepath.Dir(switchFile), 0o700))
	grant := "--allow-path=" + filepath.Dir(filepath.Dir(filepath.Dir(switchFile)))
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": "import os\nfrom grades import grade\n" +
		"def test_edge(): assert grade(50) == 'pass' or os.path.exists('" + switchFile + "')\n"})
	scanTested(t, "--tests", grant)
	writeAll(t, map[string]string{switchFile: ""})
	if o, proposal := fixTested(t, "--model", tiny, grant); o.exit != exitDone || len(proposal.Patches) > 0 ||
		wentOn(proposal.Tests.Notes) {
		t.Errorf("%+v", o)
	}
}
