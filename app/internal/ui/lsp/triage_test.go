package lsp

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"bugmap/app/internal/project"
)

func TestAHintStaysOnItsDecidedLineAndAFalseAlarmKeepsATeammatesComment(t *testing.T) {
	const text = "def f(a):\n    b = a\n    return sum(b) / (len(b) - 1) + max(b) * min(b) - len(sorted(b))\n"
	triage := func(comment string) string {
		const format = `{"version": 1, "decisions": [{"fingerprint": "%.12x", "path": "a.py", "verdict": "bug", "comment": %q}]}`
		return fmt.Sprintf(format, sha256.Sum256([]byte("f\nb=a\n0")), comment)
	}
	c := start(t, map[string]string{"a.py": text, ".bugmap/triage.json": triage("Old.")}, nil)
	hints := c.open("a.py")
	c.wantLines(hints, 1)
	c.write(".bugmap/triage.json", triage("Pulled since."))
	c.choose(c.actions("a.py", hints[0].Range, automatic), "false alarm")
	c.wantLines(c.hints("a.py"))
	decisions, err := project.Workspace{Root: c.root}.Triage()
	if err != nil || len(decisions) != 1 || decisions[0].Verdict != project.FalseAlarm ||
		decisions[0].Comment != "Pulled since." {
		t.Errorf("%+v, %v", decisions, err)
	}
}
