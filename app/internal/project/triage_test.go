package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func add(w Workspace, decision Decision) error {
	return w.UpdateTriage(func(all []Decision) ([]Decision, error) { return append(all, decision), nil })
}

func projectWithTriage(t *testing.T, content string) (root, file string) {
	t.Helper()
	root = t.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".bugmap"), 0o700); err != nil {
		t.Fatal(err)
	}
	file = filepath.Join(root, ".bugmap", "triage.json")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return root, file
}

func TestDecidingKeepsWhatOthersDecided(t *testing.T) {
	theirs := Decision{Fingerprint: "1", Path: "z.py", Verdict: Later}
	mine := Decision{Fingerprint: "2", Path: "a.py", Verdict: Bug, Comment: "a < b, größer"}
	root, file := projectWithTriage(
		t,
		"\ufeff{\"version\": 1,\r\n\r\n\"decisions\": [{\"fingerprint\": \"1\", \"path\": \"z.py\", \"verdict\": \"later\"}]}",
	)
	if err := add(Workspace{Root: root}, mine); err != nil {
		t.Fatal(err)
	}
	got, err := (Workspace{Root: root}).Triage()
	if content, _ := os.ReadFile(file); err != nil || !slices.Equal(got, []Decision{mine, theirs}) ||
		!strings.Contains(string(content), mine.Comment) {
		t.Errorf("%v, %v in %s", got, err, content)
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestTriageThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		`{"version": 2, "other": []}`:                         "update bugmap",
		`{"decisions": []}`:                                   `no "version"`,
		`{"version": 1, "decisions": [{"coment": "mine"}]}`:   "coment",
		`{"version": 1, "decisions": [{"verdict": "maybe"}]}`: "not a verdict",
		"{\"version\": 1,\n\"decisions\": [],\n}":             "line 3 is not valid JSON",
		"<<<<<<< HEAD\n":                                      "merge conflict markers",
	} {
		root, file := projectWithTriage(t, content)
		err := add(Workspace{Root: root}, Decision{Fingerprint: "1", Path: "a.py", Verdict: Bug})
		if after, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), want) ||
			string(after) != content {
			t.Errorf("%s: %v, and the file holds %s", content, err, after)
		}
	}
}

func TestTriageIsNotWrittenThroughALinkOutOfTheProject(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(root, ".bugmap")); err != nil {
		t.Skip(err)
	}
	err := add(Workspace{Root: root}, Decision{Fingerprint: "1", Path: "a.py", Verdict: Bug})
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Errorf("%v, and outside: %v", err, entries)
	}
}
