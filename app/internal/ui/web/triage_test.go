package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bugmap/app/internal/findings"
	"bugmap/app/internal/project"
)

func mark(path, fingerprint string, verdict project.Verdict) DecisionChange {
	return DecisionChange{path, fingerprint, &verdict, nil}
}

// pull replaces a file as git does, by a rename.
func pull(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path+".new", []byte(content), 0o600))
	must(t, os.Rename(path+".new", path))
}

func TestATeammatesCommentIsShownAndSurvivesTheNextKey(t *testing.T) {
	for _, where := range []string{"above the open folder", "in a state folder that is yet to be made"} {
		t.Run(where, func(t *testing.T) {
			p := newPage(t, t.TempDir())
			p.save(".git/HEAD", "")
			p.save("src/a.py", function("f"))
			path := filepath.Join(p.folder, ".bugmap", "triage.json")
			if strings.Contains(where, "state") {
				p.workspace.State = filepath.Join(t.TempDir(), "audits", "shop")
				path = filepath.Join(p.workspace.State, "triage.json")
			}
			must(t, p.Open(t.Context(), filepath.Join(p.folder, "src")))
			p.untilPhase("done")
			fingerprint := p.files["a.py"].Findings[0].Fingerprint
			theirs := func(comment string) string {
				return `{"version": 1, "decisions": [{"fingerprint": "` + fingerprint + `", "path": "src/a.py", "comment": "` +
					comment + `"}]}`
			}
			shows := func(want Decision) {
				t.Helper()
				p.until(want.Comment, func() bool {
					return len(p.last.Project.Decisions) == 1 && p.last.Project.Decisions[0] == want
				})
			}
			for _, comment := range []string{"first", "second"} {
				pull(t, path, theirs(comment))
				shows(Decision{"a.py", fingerprint, "", comment})
			}
			must(t, os.RemoveAll(filepath.Dir(path)))
			p.until("no decisions", func() bool { return len(p.last.Project.Decisions) == 0 })
			pull(t, path, theirs("third"))
			shows(Decision{"a.py", fingerprint, "", "third"})

			pull(t, path, theirs("not yet shown"))
			_, err := p.Decide(t.Context(), mark("a.py", fingerprint, project.Bug))
			must(t, err)
			shows(Decision{"a.py", fingerprint, project.Bug, "not yet shown"})

			const conflict = "{\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n}"
			pull(t, path, conflict)
			_, err = p.Decide(t.Context(), mark("a.py", fingerprint, project.Later))
			wantError(t, err, "merge conflict markers")
			if after, _ := os.ReadFile(path); string(after) != conflict {
				t.Errorf("the file became %s", after)
			}
		})
	}
}

func TestADecisionBelowASyntaxErrorHasNotLapsed(t *testing.T) {
	p := openFiles(t, map[string]string{
		"b.py": "def mean(v:\n    s = sum(v)\n    return s / len(v)\n\n\ndef top(v):\n    return v[-1]\n",
		".bugmap/triage.json": `{"version": 1, "decisions": [
			{"fingerprint": "1", "path": "b.py", "function": "top", "code": "return v[-1]", "verdict": "bug"},
			{"fingerprint": "2", "path": "b.py", "function": "top", "code": "return None", "verdict": "bug"}]}`,
	})
	p.untilPhase("done")
	p.until("only the deleted line's decision lapsed", func() bool {
		lapsed := p.last.Project.Lapsed
		return len(lapsed) == 1 && lapsed[0].Fingerprint == "2"
	})
}

func TestALapsedDecisionIsMovedToAnyLineOrDeleted(t *testing.T) {
	p := openFiles(t, map[string]string{"a.py": function("f"), ".bugmap/triage.json": `{"version": 1, "decisions": [
		{"fingerprint": "1", "path": "a.py", "verdict": "bug", "comment": "Keep."},
		{"fingerprint": "2", "path": "gone.py", "verdict": "later"}]}`})
	p.untilPhase("done")
	p.until("two lapsed decisions", func() bool { return len(p.last.Project.Lapsed) == 2 })
	hottest := p.files["a.py"].Findings[0].Line
	line := hottest%2 + 1
	_, err := p.MoveDecision(
		t.Context(),
		DecisionMove{findings.Key{Path: "a.py", Fingerprint: "1"}, Place{Path: "a.py", Line: line}},
	)
	must(t, err)
	_, err = p.DeleteDecision(t.Context(), findings.Key{Path: "gone.py", Fingerprint: "2"})
	must(t, err)
	p.until("no lapsed decision", func() bool { return len(p.last.Project.Lapsed) == 0 })
	found := p.files["a.py"].Findings
	want := Decision{"a.py", found[0].Fingerprint, project.Bug, "Keep."}
	if len(found) != 1 || found[0].Line != line || found[0].Hottest != hottest || p.last.Project.Decisions[0] != want {
		t.Errorf("%+v, %+v", found, p.last.Project.Decisions)
	}
}
