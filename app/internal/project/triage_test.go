package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/evidence"
	"bugmap/app/internal/source"
)

func fingerprintsAt(text, function string, lines ...int) []string {
	var findings []evidence.Unit
	for _, line := range lines {
		findings = append(findings, evidence.Unit{Line: evidence.Line{Line: line}, Function: function})
	}
	return Fingerprints(source.New("a.py", []byte(text)), findings)
}

func TestFingerprintsSurviveMovesButNotEdits(t *testing.T) {
	// Triage files hold it: printf 'f\nreturna+1\n0' | sha256sum | cut -c-24
	const want = "878b470f9bb857ec521e9554"
	for text, line := range map[string]int{"return a + 1\n": 1, "\ufeff# moved\r\n\r\n\treturn a+1": 3} {
		if got := fingerprintsAt(text, "f", line)[0]; got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
	if fingerprintsAt("return a - 1", "f", 1)[0] == want || fingerprintsAt("return a + 1", "g", 1)[0] == want {
		t.Error("another line, or another function, has the same fingerprint")
	}
	if twins := fingerprintsAt("return a + 1\nreturn a + 1", "f", 2, 1); twins[0] == want || twins[1] != want {
		t.Errorf("twins give %v", twins)
	}
}

func TestADecisionFollowsItsFindingButNotToACopy(t *testing.T) {
	paths := map[string][]string{"copied": {"a", "b"}, "moved": {"a", "new"}}
	decisions := []Decision{
		{Fingerprint: "copied", Path: "b"}, {Fingerprint: "moved", Path: "old"}, {Fingerprint: "moved", Path: "a"}, {Fingerprint: "fixed", Path: "a"},
	}
	got := Place(decisions, func(fingerprint string) []string { return paths[fingerprint] })
	if want := []string{"b", "new", "a", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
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
	root, file := projectWithTriage(t, "\ufeff{\"version\": 1,\r\n\r\n\"decisions\": [{\"fingerprint\": \"1\", \"path\": \"z.py\", \"verdict\": \"later\"}]}")
	if _, err := (Workspace{Root: root}).Decide(mine.Path, mine); err != nil {
		t.Fatal(err)
	}
	got, err := (Workspace{Root: root}).Triage()
	if content, _ := os.ReadFile(file); err != nil || !slices.Equal(got, []Decision{mine, theirs}) || !strings.Contains(string(content), mine.Comment) {
		t.Errorf("%v, %v in %s", got, err, content)
	}
	if got, err = (Workspace{Root: root}).Decide("a.py", Decision{Fingerprint: "2", Path: "renamed.py"}); err != nil || !slices.Equal(got, []Decision{theirs}) {
		t.Errorf("after clearing: %v, %v", got, err)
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
		`{"version": 1, "decisions": [{"verdict": "maybe"}]}`: "no verdict",
		"<<<<<<< HEAD\n":                                      "invalid character",
	} {
		root, file := projectWithTriage(t, content)
		_, err := (Workspace{Root: root}).Decide("a.py", Decision{Fingerprint: "1", Path: "a.py", Verdict: Bug})
		if after, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%s: %v, and the file holds %s", content, err, after)
		}
	}
}

func TestTriageIsNotWrittenThroughALinkOutOfTheProject(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(root, ".bugmap")); err != nil {
		t.Skip(err)
	}
	_, err := (Workspace{Root: root}).Decide("a.py", Decision{Fingerprint: "1", Path: "a.py", Verdict: Bug})
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Errorf("%v, and outside: %v", err, entries)
	}
}
