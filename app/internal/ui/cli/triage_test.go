package cli

import (
	"os"
	"strings"
	"testing"

	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
)

// logLine is so long that it becomes the hottest of its function.
const logLine = "    print(\"entering\", v, sorted(v), len(v), max(v) - min(v), sum(v) / len(v), [x * x for x in v], " +
	"{x: str(x) for x in v}, list(reversed(v)), any(v), all(v))\n"

func TestReformattingALogLineAndAnotherUnitLoseNoDecisionAndMakeNothingNew(t *testing.T) {
	text := "import os\n" + function("bug") + function("alarm") + function("other")
	enterAudited(t, map[string]string{"a.py": text})
	verdicts := map[string]project.Verdict{"bug": project.Bug, "alarm": project.FalseAlarm}
	save(t, map[string]string{".bugmap/triage.json": triageOf(t, audited(t).Findings, verdicts, "Seen.")})
	scanTiny(t, "--write-baseline", "--top", "1").want(t, exitDone, "wrote the baseline")

	text = strings.NewReplacer("    w = v\n", "\n"+logLine+"    w = v\n", " + max(w)", " + max(\n        w,\n    )", `"`, "'").
		Replace(text)
	save(t, map[string]string{"a.py": strings.NewReplacer("    ", "\t", "\n", "\r\n").Replace(text)})
	for _, f := range audited(t, "--no-project-config").Findings {
		if f.Function != "" && !strings.HasPrefix(f.Code, "print") {
			t.Fatalf("the log line is not the hottest: %+v", f)
		}
	}
	holds := func(r report.Report) {
		t.Helper()
		wantFunctions(t, r.Audit.Suppressed, "alarm:still there")
		if b := r.Audit.Baseline; b.New > 0 || len(b.Fixed) > 0 || len(r.Audit.Lapsed) > 0 {
			t.Errorf("%+v, %+v", b, r.Audit.Lapsed)
		}
		var bugs []report.Finding
		for _, f := range r.Findings {
			if f.Function == "bug" || f.Function == "alarm" {
				bugs = append(bugs, f)
			}
		}
		if len(bugs) != 1 || bugs[0].Line.Line != 6 || bugs[0].Comment != "Seen." || bugs[0].Score == 0 {
			t.Errorf("%+v", bugs)
		}
	}
	for _, unit := range []string{"line", "statement", "block", "function"} {
		holds(audited(t, "--unit", unit))
	}
	scanTiny(t, "--shard", "1/1", "-o", "s.jsonl").want(t, exitDone, "")
	holds(run(t, "merge", "s.jsonl", "--format", "json").report(t))

	save(t, map[string]string{"a.py": text + function("added")})
	wantFunctions(t, audited(t, "--only", "new").Findings, "added:new")
}

func TestLapsedDecisionsAreListedMovedAndDeleted(t *testing.T) {
	enterAudited(t, map[string]string{"a.py": function("a"), ".bugmap/triage.json": `{"version": 1, "decisions": [
		{"fingerprint": "aa11", "path": "a.py", "function": "a", "code": "w = u", "verdict": "bug", "comment": "Why\u001b?"},
		{"fingerprint": "aa22", "path": "gone.py", "verdict": "later"}]}`})
	listed := run(t, "triage", "list", "--lapsed").stdout
	for _, want := range []string{"aa11  bug  lapsed, was in a.py, a", "w = u", "> Why", "aa22  later"} {
		if !strings.Contains(listed, want) || strings.Contains(listed, "\x1b") {
			t.Errorf("want %q in %q", want, listed)
		}
	}
	run(t, "triage", "delete", "aa").want(t, exitFailed, "aa22@gone.py")
	run(t, "triage", "delete", "aa22", "bb").want(t, exitFailed, "no decision has")
	for place, want := range map[string]string{"a.py:4": "no code", "a.py": "is not FILE:LINE", "b.py:1": "cannot read", "../a.py:1": "outside"} {
		run(t, "triage", "move", "aa11", place).want(t, exitFailed, want)
	}
	run(t, "triage", "move", "aa11", "a.py:2").want(t, exitDone, "moved")
	run(t, "triage", "move", "aa22", "a.py:2").want(t, exitFailed, "has a decision already")
	run(t, "triage", "delete", "aa2@gone.py").want(t, exitDone, "deleted")

	check(t, os.Rename("a.py", "b.py"))
	if listed := run(
		t,
		"triage",
		"list",
		"--format",
		"json",
	).stdout; !strings.Contains(
		listed,
		`"now":{"path":"b.py","line":2`,
	) {
		t.Error(listed)
	}
	r := audited(t)
	if f := r.Findings[0]; len(r.Findings) != 1 || f.Line.Line != 2 || f.Verdict != project.Bug ||
		len(r.Audit.Lapsed) > 0 {
		t.Errorf("%+v, %+v", r.Findings, r.Audit)
	}
}
