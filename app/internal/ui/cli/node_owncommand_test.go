package cli

import (
	"os/exec"
	"strings"
	"testing"

	"bugmap/app/internal/report"
)

func TestNodeResultsAreCheckedAgainstTheOwnCommand(t *testing.T) {
	const head = "import { test } from 'node:test';\nimport assert from 'node:assert';\nimport { add } from './count.js';\n"
	enter := func(t *testing.T, script, step string) {
		enterTested(t, map[string]string{
			"package.json": `{"type": "module", "scripts": {"test": "` + script + `"}}`,
			"count.js":     "let count = 0;\nexport function add() {\n  count += " + step + ";\n  return count;\n}\n",
			"a.test.js":    head + "test('first', () => assert.equal(add(), 1));\n",
			"b.test.js":    head + "test('second', () => assert.equal(add(), 2));\n",
		})
		if help, _ := exec.Command("node", "--help").Output(); !strings.Contains(string(help), "test-isolation") {
			t.Skip("needs Node 22")
		}
	}
	const oneProcess = "node --test --experimental-test-isolation=none"
	t.Run("green in one process", func(t *testing.T) {
		enter(t, oneProcess, "1")
		r := scanTested(t, "--tests")
		said := strings.Contains(strings.Join(r.Tests.Notes, " "), "but `npm test` passes")
		if resultOf(t, r, "second").Aside != report.NotReproduced || len(r.Findings) > 0 || !said {
			t.Errorf("%d findings, and %+v", len(r.Findings), r.Tests)
		}
	})
	t.Run("red", func(t *testing.T) {
		enter(t, oneProcess, "3")
		r := scanTested(t, "--tests")
		if resultOf(t, r, "first").Aside != "" || len(r.Findings) == 0 {
			t.Errorf("%d findings, and %+v", len(r.Findings), r.Tests)
		}
	})
	t.Run("green with a linter that fails", func(t *testing.T) {
		enter(t, "false && node --test a.test.js", "1")
		r := scanTested(t, "--tests")
		if resultOf(t, r, "first").Aside != "" || strings.Contains(strings.Join(r.Tests.Notes, " "), "exits with") {
			t.Errorf("%+v", r.Tests)
		}
	})
}
