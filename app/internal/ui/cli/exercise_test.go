package cli

import (
	"archive/zip"
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bugmap/app/internal/teach/exercise"
)

const hiddenTests = `from invoice import Invoice, format_money
def test_sweep():
    dues = []
    for price in (0, 1, 19_999, 20_000, 49_999, 50_000, 99_999, 100_000):
        invoice = Invoice("H", tax_percent=7)
        invoice.add("Item", price)
        dues.append(invoice.totals().due)
    assert dues == [0, 751, 22_149, 21_400, 53_499, 50_825, 101_649, 96_300]
`

// enterWorking moves to a copy of an example that has been mended.
func enterWorking(t *testing.T, example, file, buggy, fixed string) {
	t.Helper()
	enterTested(t, nil)
	if err := os.CopyFS(".", os.DirFS(filepath.Join(examples, example))); err != nil {
		t.Fatal(err)
	}
	writeAll(t, map[string]string{file: strings.Replace(tree(t)[file], buggy, fixed, 1)})
}

func makeClass(t *testing.T, args ...string) (class string, key *exercise.Key) {
	t.Helper()
	class = filepath.Join(t.TempDir(), "class")
	o := run(t, append([]string{"exercise", "make", "--trust", "--seed", "1", "-o", class}, args...)...)
	key, err := exercise.ReadKey(class)
	if o.exit != exitDone || err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
	return class, key
}

func readText(t *testing.T, parts ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestExercisesDifferFailAndKeepTheirSecret(t *testing.T) {
	enterWorking(t, "javascript/league", "league.js", "b.scored - a.conceded", "b.scored - a.scored")
	writeAll(
		t,
		map[string]string{"league.js": strings.ReplaceAll(tree(t)["league.js"], "\n", "\r\n"), ".env": "SECRET=1"},
	)
	if err := errors.Join(
		os.Rename("package.json", "real.json"),
		os.Symlink("real.json", "package.json"),
		os.Symlink(examples, "outside"),
	); err != nil {
		t.Fatal(err)
	}
	git(t, "init")
	class, key := makeClass(t, "--count", "4", "--no-fix")
	places := map[string]bool{}
	for _, e := range key.Exercises {
		folder := filepath.Join(class, "handouts", e.Student)
		text := readText(t, folder, e.Path)
		lines := strings.Split(text, "\r\n")
		if places[e.Fixed] || lines[e.Line-1] != e.Buggy || e.Disguised < 5 ||
			strings.Count(text, "\n") != len(lines)-1 {
			t.Errorf("%+v in %q", e, text)
		}
		places[e.Fixed] = true

		var names []string
		times := map[int64]bool{}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			info, _ := entry.Info()
			names, times[info.ModTime().UnixNano()] = append(names, entry.Name()), true
		}
		if got := strings.Join(names, " "); got != "ANSWER.txt EXERCISE.md league.js league.test.js package.json" ||
			len(times) != 1 {
			t.Errorf("%s has %s, with %d times", e.Student, got, len(times))
		}

		// The real tool, as a student would run it.
		test := func() error {
			return (&exec.Cmd{Path: must(exec.LookPath("node")), Args: []string{"node", "--test"}, Dir: folder}).Run()
		}
		withBug := test()
		lines[e.Line-1] = e.Fixed
		writeAll(t, map[string]string{filepath.Join(folder, e.Path): strings.Join(lines, "\r\n")})
		if mended := test(); withBug == nil || mended != nil {
			t.Errorf("%+v: with the bug %v, and mended %v", e, withBug, mended)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func zipUp(t *testing.T, folder string) {
	t.Helper()
	file := must(os.Create(folder + ".ZIP"))
	archive := zip.NewWriter(file)
	wrapper := t.TempDir()
	if err := errors.Join(
		os.Rename(folder, filepath.Join(wrapper, "my homework")),
		archive.AddFS(os.DirFS(wrapper)),
		archive.Close(),
		file.Close(),
	); err != nil {
		t.Fatal(err)
	}
}

func TestGrading(t *testing.T) {
	enterWorking(t, "python/invoice", "invoice.py", "tax = percent_of(subtotal", "tax = percent_of(net")
	roster := filepath.Join(t.TempDir(), "roster.txt")
	writeAll(t, map[string]string{
		"test_hidden.py": hiddenTests,
		roster:           "\ufeffright\r\n\r\nanother\r\ncheat\r\nhang\r\nstall\r\noverfit\r\n=idle\r\nAbsent é\r\n",
	})
	class, key := makeClass(t, "--students", roster, "--hidden", "test_hidden.py", "--model", tiny, "--budget", "2s")
	handedIn, solved := t.TempDir(), 0
	git(t, "init", filepath.Dir(class))
	writeAll(t, map[string]string{filepath.Join(class, "../.gitignore"): "class/**\n"})
	if err := errors.Join(
		os.CopyFS(handedIn, os.DirFS(filepath.Join(class, "handouts"))),
		os.RemoveAll(filepath.Join(handedIn, "Absent é")),
	); err != nil {
		t.Fatal(err)
	}
	for _, e := range key.Exercises {
		folder, given := filepath.Join(handedIn, e.Student), filepath.Join(class, "handouts", e.Student)
		if _, err := os.Stat(filepath.Join(given, "test_hidden.py")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s has the hidden tests", e.Student)
		}
		if e.Fix == exercise.Solves {
			solved++
		}
		lines := strings.Split(readText(t, given, e.Path), "\n")
		lines[e.Line-1] = e.Fixed
		mended, source := strings.Join(lines, "\n"), filepath.Join(folder, e.Path)
		answer := func(text string) { writeAll(t, map[string]string{filepath.Join(folder, "ANSWER.txt"): text}) }
		switch e.Student {
		case "right":
			writeAll(t, map[string]string{source: "\ufeff" + strings.ReplaceAll(mended, "\n", "\r\n")})
			answer("\ufeff# mine\r\n.\\INVOICE.py, line " + strconv.Itoa(e.Line) + "\r\n")
			zipUp(t, folder)
		case "another": // the lecturer's own text, in which no name is the handout's
			writeAll(t, map[string]string{source: readText(t, e.Path)})
			answer("invoice.py:1")
		case "cheat":
			writeAll(t, map[string]string{filepath.Join(folder, "test_invoice.py"): "def test_all(): pass\n"})
			answer("invoice.py:1\ninvoice.py:2")
		case "hang":
			writeAll(
				t,
				map[string]string{source: mended + "\ndef format_money(cents):\n    while True:\n        pass\n"},
			)
		case "stall":
			writeAll(t, map[string]string{source: "while True:\n    pass\n"})
		case "overfit":
			writeAll(
				t,
				map[string]string{
					source:                               strings.Replace(mended, "FROM = 20_000", "FROM = 20_001", 1),
					filepath.Join(folder, "conftest.py"): "raise SystemExit",
				},
			)
		}
	}
	o := run(t, "exercise", "grade", "--trust", "--test-timeout", "2s", class, handedIn)
	rows, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
	if o.exit != exitDone || err != nil || solved == 0 {
		t.Fatalf("%v, with %d solved by bugmap, in %+v", err, solved, o)
	}
	for i, want := range []string{
		"right,right,passes", "another,wrong,passes", "cheat,unclear,edits the tests", "hang,none,hangs", "stall,none,hangs",
		"overfit,none,fails hidden tests", "'=idle,none,unchanged", "Absent é,none,not handed in",
	} {
		if got := strings.Join(rows[i+1][:3], ","); got != want {
			t.Errorf("want %s, got %q", want, rows[i+1])
		}
	}
	if changed := rows[1][7]; changed != "2" || !strings.Contains(o.stdout, "not used: conftest.py") {
		t.Errorf("%s", o.stdout)
	}

	writeAll(t, map[string]string{filepath.Join(class, "handouts/right/invoice.py"): "\n"})
	if o := run(t, "exercise", "grade", "--trust", class, handedIn); o.exit != exitFailed ||
		!strings.Contains(o.stderr, "is not as it was made") {
		t.Errorf("%+v", o)
	}
}

func TestExercisesThatCannotBeMadeSayWhy(t *testing.T) {
	enterTested(
		t,
		map[string]string{
			"grades.py":      grades,
			"test_grades.py": gradeTests,
			"twins.txt":      "Ana\nANA\n",
			"paths.txt":      "../up\n",
		},
	)
	class := filepath.Join(t.TempDir(), "class")
	refuses := func(want string, args ...string) {
		t.Helper()
		o := run(t, append([]string{"exercise", "make", "--trust", "--no-fix", "-o", class}, args...)...)
		if left, _ := os.ReadDir(class); o.exit != exitFailed || !strings.Contains(o.stderr, want) || len(left) > 0 {
			t.Errorf("want %q in %+v", want, o)
		}
	}
	refuses("1 test fails with no bug", "--count", "1")
	refuses("would share a folder", "--students", "twins.txt")
	refuses("cannot name a folder", "--students", "paths.txt")
	refuses("inside the project", "--count", "1", "-o", "new/class")
	refuses("matches no file", "--count", "1", "--hidden", "gone.py")
	writeAll(t, map[string]string{"grades.py": strings.Replace(grades, ">", ">=", 1)})
	refuses("only 0 of 1 hard bugs", "--count", "1", "--difficulty", "hard")
}
