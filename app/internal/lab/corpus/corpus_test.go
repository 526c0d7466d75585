package corpus

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"bugmap/app/internal/project/vcs"
	"bugmap/plugins"
)

func TestMain(m *testing.M) {
	plugins.HandOver()
	m.Run()
}

const record = `{"id": "a", "language": "Python", "buggy": "x\ny\n", "faulty_lines": [2, 1, 2], "extra": 1}`

func TestASetReadsTheSameHoweverItIsSaved(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	want := []Bug{{ID: "a", Language: "python", Unit: "function", Buggy: "x\ny\n", FaultyLines: []int{1, 2}}}
	for name, content := range map[string][]byte{
		"clean.jsonl": []byte(record + "\n"), "windows.jsonl": []byte("\ufeff\r\n" + record + "\r\n \r\n"), "set.jsonl.ZST": encoder.EncodeAll([]byte(record), nil),
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadSet(path); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

var badRecords = map[string]string{
	"line 2: want one JSON object": "[" + record + "]",
	`needs "language"`:             `{"buggy": "x"}`,
	"not all from 1 to 2":          strings.Replace(record, "[2,", "[3,", 1),
	"reads up to 1":                strings.Replace(record, "extra\": 1", "version\": 2", 1),
	`its unit is "class"`:          strings.Replace(record, "extra\": 1", `unit": "class"`, 1),
}

func TestBadRecordsNameTheirFault(t *testing.T) {
	for fault, bad := range badRecords {
		if _, err := parseRecords(strings.NewReader(record+"\n"+bad), acceptingBugs(hasCode)); err == nil ||
			!strings.Contains(err.Error(), fault) {
			t.Errorf("want an error with %q, got %v", fault, err)
		}
	}
}

func FuzzParseSet(f *testing.F) {
	for _, bad := range badRecords {
		f.Add(record + "\n" + bad)
	}
	f.Add(record)
	f.Fuzz(func(t *testing.T, text string) {
		bugs, _ := parseRecords(strings.NewReader(text), acceptingBugs(hasCode))
		for _, bug := range bugs {
			if bug.Buggy == "" || len(bug.FaultyLines) > 0 && bug.FaultyLines[len(bug.FaultyLines)-1] > len(bug.Buggy) {
				t.Fatalf("accepted %+v", bug)
			}
		}
	})
}

func TestALargerSampleHoldsTheSmaller(t *testing.T) {
	var bugs []Bug
	for i := range 50 {
		bugs = append(bugs, Bug{ID: fmt.Sprint(i)})
	}
	if small := Sample(bugs, 5, 1); !reflect.DeepEqual(small, Sample(bugs, 9, 1)[:5]) ||
		reflect.DeepEqual(small, Sample(bugs, 5, 2)) {
		t.Error(small)
	}
}

func git(t *testing.T, args ...string) {
	t.Helper()
	command := exec.Command(
		"git",
		append(
			[]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"},
			args...)...)
	if output, err := command.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		t.Skip("needs git")
	} else if err != nil {
		t.Fatalf("git %v: %s", args, output)
	}
}

func TestHistoryGivesTheSmallFixesInOneFunction(t *testing.T) {
	host := openHost(t)
	t.Chdir(t.TempDir())
	git(t, "init", "-q")
	text := "LIMIT = 1\n\ndef f(a):\n    # first\n    b = a + 1\n\n    return b\n\ndef g(a):\n    return a\n"
	for i, c := range [][3]string{
		{"Start", "", ""},
		{"Fix the sum", "a + 1", "a - 1"},
		{"Make it double", "a - 1", "2 * a"},
		{"Fix a typo", "2 * a", "3 * a"},
		{"Fix the limit", "LIMIT = 1", "LIMIT = 2"},
		{"Fix the wording", "# first", "# second"},
		{"Fix both alike", "b\n\ndef g(a)", "-b\n\ndef g(a, c)"},
		{"f: fixes a missing check", "3 * a\n", "3 * a\n    assert b\n"},
	} {
		text = strings.Replace(text, c[1], c[2], 1)
		if err := errors.Join(
			os.WriteFile("a.py", []byte(text), 0o600),
			os.WriteFile("test_a.py", fmt.Append(nil, i), 0o600),
		); err != nil {
			t.Fatal(err)
		}
		git(t, "add", ".")
		git(t, "commit", "-qm", c[0])
	}

	bugs, err := FromHistory(t.Context(), ".", host, 10, func(int) {}, nil)
	if err != nil || len(bugs) != 2 {
		t.Fatalf("%+v, %v", bugs, err)
	}
	if omission := bugs[0]; !omission.Omission || fmt.Sprint(omission.FaultyLines) != "[5]" ||
		!strings.HasSuffix(omission.Fixed, "assert b\n\n    return -b\n") {
		t.Errorf("%+v", omission)
	}
	if sum := bugs[1]; sum.Omission || fmt.Sprint(sum.FaultyLines) != "[3]" ||
		sum.Buggy != "def f(a):\n    # first\n    b = a + 1\n\n    return b\n" {
		t.Errorf("%+v", sum)
	}

	here, _ := os.Getwd()
	shallow := t.TempDir()
	git(t, "clone", "-q", "--depth", "3", "file://"+filepath.ToSlash(here), shallow)
	if bugs, err := FromHistory(t.Context(), shallow, host, 10, func(int) {}, nil); len(bugs) != 1 ||
		!errors.Is(err, vcs.ErrShallow) {
		t.Errorf("a shallow clone gives %d bugs, and %v", len(bugs), err)
	}
}
