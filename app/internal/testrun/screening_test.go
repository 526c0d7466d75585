package testrun

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins/sdk"
)

// screenedEdit replaces the first from in a file. mends is whether a test then passes.
type screenedEdit struct {
	from, to        string
	screened, mends bool
}

// ending is what a run with and without a shortcut must agree on.
func ending(run Run) string {
	endings := []string{fmt.Sprint("broken: ", run.Broken != "")}
	for _, result := range run.Results {
		if result.Outcome == sdk.TimedOut {
			result.Message = ""
		}
		endings = append(endings, fmt.Sprint(result.ID, " ", result.Outcome, " ", result.Message))
	}
	return strings.Join(endings, "\n")
}

// checkScreening holds the shortcut to what the real files do, on a suite whose tests all fail.
func checkScreening(t *testing.T, harness *Harness, file string, edits []screenedEdit) {
	t.Helper()
	d, source := harness.Drivers[0], string(must(harness.Original(file)))
	var splices []sdk.Splice
	for _, edit := range edits {
		start := strings.Index(source, edit.from)
		splices = append(
			splices,
			sdk.Splice{File: file, Start: start, End: start + len(edit.from), Replacement: []byte(edit.to)},
		)
	}
	first := runPlan(t, d, sdk.Plan{})
	tests := idsWith(first, IsFailure)
	if ready := runPlan(t, d, sdk.Plan{Tests: tests, Screening: &sdk.Screening{Upcoming: splices}}); !ready.Screened ||
		ending(ready) != ending(first) {
		t.Fatalf("with no edit: got %+v, want %+v", ready, first)
	}
	for i, edit := range edits {
		if err := harness.Edit(
			map[string][]byte{file: []byte(strings.Replace(source, edit.from, edit.to, 1))},
		); err != nil {
			t.Fatal(err)
		}
		plan := sdk.Plan{Tests: tests, TestSeconds: 20, Screening: &sdk.Screening{Edit: &splices[i]}}
		if strings.Contains(edit.to, "while True") {
			plan.TestSeconds = 1
		}
		quick := runPlan(t, d, plan)
		plan.Screening = nil
		plain := runPlan(t, d, plan)
		if quick.Screened != edit.screened || plain.Screened || ending(quick) != ending(plain) ||
			(len(idsWith(quick, isPass)) > 0) != edit.mends {
			t.Errorf(
				"%+v: screened is %v, and it gives\n%s\nwhere the real file gives\n%s",
				edit,
				quick.Screened,
				ending(quick),
				ending(plain),
			)
		}
	}
}

const goShapes = `package shapes

import "strings"

const offset = 1

var start = initial()

func initial() int { return 7 }

type pile[T any] struct{ items []T }

func (p *pile[T]) add(_ string, items ...T) (count int) {
	defer func() { count += offset }()
	p.items = append(p.items, items[1:]...)
	return len(p.items)
}

func last[T any](items []T) T { return items[0] }

func shout(word string) string { return strings.ToLower(word) }

func calm(into *int) {
	if recover() != nil {
		*into = 5
	}
}
`

const goShapesTest = `package shapes

import "testing"

func want[T comparable](t *testing.T, got, want T) {
	if got != want {
		t.Errorf("got %v", got)
	}
}

func TestStart(t *testing.T) { want(t, start, 8) }
func TestAdd(t *testing.T)   { want(t, new(pile[int]).add("", 1, 2), 3) }
func TestLast(t *testing.T)  { want(t, last([]int{1, 2}), 2) }
func TestShout(t *testing.T) { want(t, shout("a"), "A") }
func TestCalm(t *testing.T) {
	got := 0
	func() { defer calm(&got); panic(1) }()
	want(t, got, 6)
}
`

func TestGoScreensManyEditsInOneBuild(t *testing.T) {
	folder := newProject(
		t,
		map[string]string{
			"go.mod":         "module shapes\n\ngo 1.20\n",
			"shapes.go":      strings.ReplaceAll(goShapes, "\n", "\r\n"),
			"shapes_test.go": goShapesTest,
		},
	)
	checkScreening(t, openHarness(t, folder, "", sdk.Project{}), "shapes.go", []screenedEdit{
		{"return 7", "return 8", true, true},
		{"items[1:]", "items", true, true},
		{"items[0]", "items[1]", true, true},
		{"items[0]", "items[2]", true, false},
		{"return 7", `return "7"`, true, false},
		{"strings.ToLower(word)", "word", false, false}, // leaves an import unused
		{"*into = 5", "*into = 6", false, true},
		{"offset = 1", "offset = 2", false, true},
	})
}

func TestGoStartsFromTheUsersBuildCache(t *testing.T) {
	if needToolchains(t); runtime.GOOS == "windows" {
		t.Skip("the cache is copied by sh")
	}
	folder := newProject(
		t,
		map[string]string{
			"go.mod":         "module shapes\n\ngo 1.20\n",
			"shapes.go":      goShapes,
			"shapes_test.go": goShapesTest,
		},
	)
	cache := t.TempDir()
	if output, err := exec.Command("go", "build", "testing/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p := must(Survey(t.Context(), folder))
	harness := must(
		Open(
			t.Context(),
			p,
			must(Detect(t.Context(), host, p, func(message string) { t.Error(message) })),
			Authorization{Consent: Trusted().AndEditsWithoutSandbox(), Options: sandbox.Options{Cache: cache}},
		),
	)
	defer harness.Close()
	check := exec.Command("go", "list", "-f", "{{.Stale}}", "testing")
	check.Env = append(check.Environ(), "GOCACHE="+filepath.Join(cache, "go-build"))
	if stale := string(must(check.Output())); stale != "false\n" {
		t.Errorf("before any test has run, is the package testing yet to be built? %s", stale)
	}
}

const pythonShapes = `import concurrent.futures
import functools

OFFSET = 1


def initial():
    return 7


START = initial()


def later():
    return 5


with concurrent.futures.ThreadPoolExecutor() as pool:
    LATER = pool.submit(later).result()


class Pile:
    def size(self, items, extra=0):
        return len(items) + extra + OFFSET


@functools.lru_cache()
def half(n):
    return (lambda: n / 3)()
`

const pythonShapesTest = `import unittest
import shapes
from shapes import half

class Shapes(unittest.TestCase):
    def test_half(self): self.assertEqual(half(4), 2)
    def test_size(self): self.assertEqual(shapes.Pile().size([1]), 3)
    def test_start(self): self.assertEqual(shapes.START + shapes.LATER, 13)
`

func TestPythonScreensEditsInALoadedProcess(t *testing.T) {
	for _, command := range [][]string{{"python3", "-m", "pytest"}, {"python3", "-m", "unittest"}, {newestPython, "-m", "pytest"}} {
		t.Run(strings.Join(command, " "), func(t *testing.T) {
			harness, _ := openPython(
				t,
				map[string]string{"shapes.py": pythonShapes, "test_shapes.py": pythonShapesTest},
				command...)
			checkScreening(t, harness, "shapes.py", []screenedEdit{
				{"n / 3", "n / 2", true, true},
				{"n / 3", "n / 0", true, false},
				{"n / 3", "n /", true, false},
				{"return (lambda: n / 3)()", "while True: pass", true, false},
				{"+ extra", "+ 1", true, true},
				{"extra=0", "extra=1", false, true},
				{"OFFSET = 1", "OFFSET = 2", false, true},
				{"return 7", "return 8", false, true},
				{"return 5", "return 6", false, true},
			})
		})
	}
}

func TestPythonIsNotPrimedByALoadWithEffects(t *testing.T) {
	for _, effect := range []string{"open('made', 'w').close()", "import sqlite3; sqlite3.connect('made.db')", "import threading; threading.Timer(600, print).start()"} {
		_, d := openPython(
			t,
			map[string]string{"shapes.py": pythonShapes + effect, "test_shapes.py": pythonShapesTest},
			"python3",
			"-m",
			"unittest",
		)
		tests := idsWith(runPlan(t, d, sdk.Plan{}), IsFailure)
		run := runPlan(t, d, sdk.Plan{Tests: tests, Screening: &sdk.Screening{}})
		if run.Screened || len(idsWith(run, IsFailure)) != 3 ||
			!slices.ContainsFunc(run.Notes, func(note string) bool { return strings.Contains(note, "loaded anew") }) {
			t.Errorf("after %s: %+v", effect, run)
		}
	}
}
