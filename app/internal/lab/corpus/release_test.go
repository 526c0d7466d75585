package corpus

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"bugmap/app/internal/source"
	"bugmap/plugins"
)

func openHost(t *testing.T) *plugins.Host {
	t.Helper()
	host, err := plugins.Open(plugins.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close() })
	return host
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func TestEveryReleaseGivesItsBug(t *testing.T) {
	const buggy, fixed = "def half(n):\n    m = n\n    return m / 3\n", "def half(n):\n    m = n\n    return m / 2\n"
	const hunk = "@@ -1,3 +1,3 @@\n def half(n):\n     m = n\n-    return m / 3\n+    return m / 2\n@@ -9 +9 @@\n-x\n+y\n"
	type object = map[string]string
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	fmt.Fprint(writer, "\ufeff", asJSON(object{"project": "p", "commit_sha": "1", "diff": hunk}), "\r\n\r\n")
	writer.Close()
	host := openHost(t)

	for release, c := range map[string]struct {
		path  string
		files object
	}{
		"bugsinpy": {".", object{
			"bugsinpy/before/p/1/a.py": "import x\r\n\r\n" + buggy, "bugsinpy/after/p/1/a.py": "import y\n\n" + fixed,
			"bugsinpy/before/p/1/p_tests_a.py": "def f():\n    a\n    b\n", "bugsinpy/after/p/1/p_tests_a.py": "def f():\n    c\n    d\n",
		}},
		"HumanEvalFix": {".", object{"evaluation/create/humaneval-x/data/python/data/humanevalpack.jsonl": asJSON(object{
			"task_id": "Python/0", "declaration": "import x\ndef half(n):\n", "buggy_solution": buggy[13:], "canonical_solution": fixed[13:],
		})}},
		"quixbugs": {".", object{
			"python_programs/half.py": strings.Replace(buggy, "3", "3  # should be 2", 1), "correct_python_programs/half.py": fixed, "correct_python_programs/notes.txt": "",
		}},
		"condefects": {".", object{"Code/abc1_a/Python/7/faultyVersion.py": buggy, "Code/abc1_a/Python/7/correctVersion.py": fixed}},
		"debugbench": {".", object{"benchmark/python3_other error.json": asJSON([]object{{"slug": "half", "buggy_code": "\n" + buggy, "oracle_code": fixed}})}},
		"tssb":       {"file-0.JSONL.gz", object{"file-0.JSONL.gz": zipped.String()}},
		"pypibugs":   {"b.jsonl", object{"b.jsonl": asJSON(object{"repo": "p", "hash": "1", "diff": "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n" + hunk})}},
	} {
		bugs, _, err := Import(t.Context(), release, filepath.Join(folderOf(t, c.files), c.path), host)
		if err != nil || len(bugs) != 1 {
			t.Errorf("%s: %v, %v", release, bugs, err)
		} else if b := bugs[0]; b.Buggy != buggy || b.Fixed != fixed || fmt.Sprint(b.FaultyLines) != "[3]" || b.Language != "python" || b.ID == "" || b.Project == "" {
			t.Errorf("%s: %+v", release, b)
		}
	}

	folder := folderOf(
		t,
		object{
			"sstubs": asJSON(
				[]object{
					{"projectName": "o.p", "fixCommitSHA1": "1", "fixPatch": "@@ -1 +1 @@\n a();\n-b(1);\n+b(2);\n"},
				},
			),
			"cut": `[{"fixPatch": "`,
		},
	)
	if bugs, _, err := Import(
		t.Context(),
		"manysstubs4j",
		filepath.Join(folder, "sstubs"),
		host,
	); err != nil || bugs[0].Language != "java" ||
		bugs[0].FaultyLines[0] != 2 {
		t.Errorf("%+v, %v", bugs, err)
	}
	for want, args := range map[string][2]string{"choose from": {"nothing", "."}, "holds no bugs": {"defects4j", "."}, "record 1": {"manysstubs4j", "cut"}} {
		if _, _, err := Import(t.Context(), args[0], filepath.Join(folder, args[1]), host); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAReleaseThatEndsBadlyIsRefused(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	fmt.Fprintln(writer, "{}")
	writer.Close()
	for name, content := range map[string]string{
		"cut.json": "[{}, {}", "two.json": "[{}] [{}]", "stray.jsonl": "{}}\n{}\n", "cut.jsonl.gz": zipped.String()[:zipped.Len()-4],
	} {
		err := eachRecord(fstest.MapFS{name: {Data: []byte(content)}}, name, func(struct{}) error { return nil })
		if err == nil || !strings.Contains(err.Error(), "cut short or damaged") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBareAssertionsInJavaScriptRun(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("needs node")
	}
	bug := Bug{
		Language: "javascript",
		Buggy:    "function half(n) { return n / 3 }",
		Tests:    "console.assert(half(0) === 0)\nconsole.assert(half(4) === 2)",
	}
	stage, err := StageOf(t.Context(), bug, openHost(t))
	if err != nil {
		t.Fatal(err)
	}
	output, _ := exec.Command("node", "--test-reporter=tap", filepath.Join(folderOf(t, stage.Files), "program.test.js")).
		CombinedOutput()
	if !strings.Contains(string(output), "# pass 1\n# fail 1\n") {
		t.Errorf("%s", output)
	}
}

func TestOriginalsAreTheSameHoweverTheirPathIsSpelt(t *testing.T) {
	host := openHost(t)
	t.Chdir(folderOf(t, map[string]string{"speed-test/a.py": searchFunction, "speed-test/tests/b.py": searchFunction}))
	for _, path := range []string{"speed-test", "./speed-test", "speed-test/.", "speed-test/a.py"} {
		if originals, _, err := Originals(t.Context(), path, host); err != nil || len(originals) != 1 {
			t.Errorf("%s gives %d originals, and %v", path, len(originals), err)
		}
	}
}

func TestASetIsReadBackAsItWasWritten(t *testing.T) {
	bugs := []Bug{
		{
			Version:     1,
			ID:          "a",
			Language:    "go",
			Project:     "p",
			Unit:        "file",
			Buggy:       "a < b\n",
			Bystander:   "c\n",
			FaultyLines: []int{1},
			Tested:      true,
		},
	}
	for _, name := range []string{"set.jsonl", "set.jsonl.ZST"} {
		data, _ := EncodeSet(name, bugs)
		if read, err := ReadSet(filepath.Join(folderOf(t, map[string]string{name: string(data)}), name)); err != nil ||
			!reflect.DeepEqual(read, bugs) {
			t.Errorf("%s: %+v, %v", name, read, err)
		}
	}
}

const searchFunction = `def search(items, wanted):
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == wanted:
            return middle
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
        log(low, high)
    return -1
`

func TestMutantsDifferOnlyAtTheirFaultyLines(t *testing.T) {
	host := openHost(t)
	originals, skipped, err := Originals(
		t.Context(),
		folderOf(t, map[string]string{"a.py": "x = 1\n" + searchFunction, "test_a.py": searchFunction}),
		host,
	)
	if err != nil || len(originals) != 1 || skipped != 1 {
		t.Fatalf("%v, %d, %v", originals, skipped, err)
	}
	texts := map[string]bool{}
	for seed := range uint64(40) {
		bugs, err := Mutants(t.Context(), originals, 5, seed, func(int) {})
		again, _ := Mutants(t.Context(), originals, 5, seed, func(int) {})
		if err != nil || len(bugs) != 1 || !reflect.DeepEqual(bugs, again) {
			t.Fatalf("%+v, %v", bugs, err)
		}
		bug, file := bugs[0], source.New("", []byte(bugs[0].Buggy))
		texts[bug.Buggy] = true
		for line := 1; line <= file.LineCount(); line++ {
			isNew := !strings.Contains(searchFunction, file.Line(line)+"\n")
			if source.IsBlank(file.Line(line)) ||
				isNew && !strings.Contains(fmt.Sprint(bug.FaultyLines), fmt.Sprint(line)) ||
				!bug.Synthetic ||
				bug.Fixed != searchFunction {
				t.Fatalf("line %d of %+v", line, bug)
			}
		}
	}
	if len(texts) < 30 {
		t.Errorf("40 seeds made only %d mutants", len(texts))
	}
}

func TestReservedCodeIsKnownAgain(t *testing.T) {
	reserved := Reserve(
		[]Bug{{Project: "Lang", Buggy: "import os\n\n" + searchFunction + "\nprint(search([1], 1))\n"}, {Buggy: "x\n"}},
	)
	edited := strings.NewReplacer("    ", "\t", "return -1", "return None").Replace(searchFunction)
	other := "def total(rows):\n    result = 0\n    for row in rows:\n        if row.price < 0:\n            raise ValueError(row)\n        result += row.price * row.count\n    return result\n"
	for i, c := range []struct{ got, want bool }{
		{reserved.HasProject(Bug{Project: "lang"}), true}, {reserved.HasProject(Bug{}), false},
		{reserved.HasText(Bug{Buggy: edited}), true}, {reserved.HasText(Bug{Buggy: other, Bystander: edited}), true},
		{reserved.HasText(Bug{Buggy: other}), false},
	} {
		if c.got != c.want {
			t.Errorf("case %d: %v", i, c.got)
		}
	}
}

func TestLayoutIsNoFaultButSpaceInQuotesIs(t *testing.T) {
	plugin := openHost(t).ForFile("a.py")
	const buggy = "def f(a):\n    b = g(a,1)\n    c = b\n    return ' '.join(c)\n"
	for want, change := range map[string][]string{
		"[]":  {"(a,1)", "(a,\n          1)  # one"},
		"[4]": {"' '", "''"},
		"[2]": {"    b = g(a,1)\n    c = b\n", "    if a:\n        b = g(a,1)\n        c = b\n"},
	} {
		if bug, err := Label(t.Context(), plugin, buggy, strings.Replace(buggy, change[0], change[1], 1)); err != nil ||
			fmt.Sprint(bug.FaultyLines) != want {
			t.Errorf("want %s, got %v, %v", want, bug.FaultyLines, err)
		}
	}
}
