package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"bugmap/app/internal/repair"
)

func TestTheFirstPatchIsShownBeforeTheSearchEnds(t *testing.T) {
	enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": gradeTests})
	o, proposal := fixTested(t, "--model", tiny, "--top", "20")
	_, shown, found := strings.Cut(o.stderr, "so far: a patch at grades.py:2 passes all tests (3)\n")
	if !found || !slices.ContainsFunc(proposal.Patches, func(p repair.Patch) bool {
		return strings.HasPrefix(
			strings.Join(strings.Fields(shown), ""),
			strings.Join(strings.Fields(p.ChangedLines()), ""),
		)
	}) {
		t.Errorf("%+v", o)
	}
}

func TestWhatPassesOnlyByAShortcutIsNoPatch(t *testing.T) {
	// A process that has loaded the tests holds the text of the file from before the edit.
	tests := fmt.Sprintf(
		"from grades import grade\nLOADED = open('grades.py').read()\ndef test_edge(): assert grade(50) == 'pass' and LOADED == %q\n",
		grades,
	)
	for name, more := range map[string]string{"all": "", "some": "def test_honours(): assert grade(100) == 'with honours'\n"} {
		t.Run(name, func(t *testing.T) {
			enterTested(t, map[string]string{"grades.py": grades, "test_grades.py": tests + more})
			o, proposal := fixTested(t, "--model", tiny, "--budget", "3s")
			// A patch may truly pass the other test.
			isByShortcut := func(found repair.Patch) bool {
				return found.Check.Fixed == 0 || !slices.Contains(found.Check.Failing, "test_grades.py::test_edge")
			}
			if o.exit != exitUnmet || slices.ContainsFunc(proposal.Patches, isByShortcut) ||
				strings.Contains(o.stderr, "a patch at") {
				t.Errorf("%+v", o)
			}
		})
	}
}

func TestAShortcutThatChangesHowTestsEndIsGivenUp(t *testing.T) {
	enterTested(t, map[string]string{
		"go.mod": "module depth\n\ngo 1.20\n",
		"depth.go": `package depth

import "runtime"

func Caller(extra int) (string, int) {
	counter, _, _, _ := runtime.Caller(1)
	return runtime.FuncForPC(counter).Name(), -extra
}
`,
		"depth_test.go": `package depth

import "testing"

func TestCaller(t *testing.T) {
	if name, extra := Caller(7); name != "depth.TestCaller" || extra != 7 {
		t.Error(name, extra)
	}
}
`,
	})
	o, proposal := fixTested(t, "--model", tiny, "--budget", "5m", "--top", "1", "--edits", "evidence")
	if o.exit != exitDone || proposal.Patches[0].Verdict != repair.PassesAll ||
		!strings.Contains(o.stdout, "ends otherwise when edits share a build") {
		t.Errorf("%+v", o)
	}
}

func TestFixReadsOnlyWhatItsSearchComesTo(t *testing.T) {
	// Passing tests run all the steps, which are more than one portion of reading.
	steps, tests := "", "import steps\nfrom grades import grade\ndef walk(): return all(step(1) for name, step in vars(steps).items() if name.startswith('step'))\n"
	for i := range 40 {
		steps += fmt.Sprintf("def step%d(n):\n    %s\n    return n\n", i, strings.Repeat("n = n * 1; ", 25))
	}
	enterTested(t, map[string]string{
		"grades.py":      grades,
		"steps.py":       steps,
		"test_grades.py": tests + "def test_walk(): assert walk()\ndef test_high(): assert grade(51) == 'pass'\ndef test_low(): assert grade(49) == 'fail'\ndef test_grade(): assert walk() and grade(50) == 'pass'\n",
	})
	// Each window that is read leaves a file in the cache. The compiled plugins are too slow to do without.
	cached := func(command ...string) int {
		cache := t.TempDir()
		caches, _ := os.UserCacheDir()
		if err := os.Symlink(filepath.Join(caches, "bugmap", "plugins"), filepath.Join(cache, "plugins")); err != nil {
			t.Skip(err)
		}
		t.Setenv("BUGMAP_CACHE", cache)
		if o := run(t, append(command, "--trust", "--model", tiny)...); o.exit != exitDone {
			t.Fatalf("%+v", o)
		}
		files, _ := doublestar.Glob(os.DirFS(cache), "**", doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		return len(files)
	}
	if scan, fix := cached("scan", "--tests", "--edits", "none"), cached("fix"); scan < 40 || fix > scan/2 {
		t.Errorf("scan left %d files, and fix %d", scan, fix)
	}
}
