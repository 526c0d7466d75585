package cli

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
)

func TestAPatchIsNotAppliedWhereRemovingItsCodePassesToo(t *testing.T) {
	const code = "seen = []\n\n\ndef visit(page):\n    seen.append(page.lower())\n    return 'done'\n"
	const red = "from lib import *\ndef test_none(): assert visit(None) == 'done'\n"
	enterTested(t, map[string]string{"lib.py": code, "test_lib.py": red})
	o := run(t, "fix", "--trust", "--model", tiny, "--edits", "evidence", "--apply", "--top", "50")
	if tree(t)["lib.py"] != code || !strings.Contains(o.stdout, "no more for the tests than removing that code") {
		t.Errorf("%q after %+v", tree(t)["lib.py"], o)
	}

	const needsIt = "def test_seen():\n    assert visit('A') == 'done'\n    assert seen[-1] == 'a'\n"
	enterTested(t, map[string]string{"lib.py": code, "test_lib.py": red + needsIt})
	o, proposal := fixTested(t, "--model", tiny, "--edits", "evidence")
	if first := proposal.Patches[0]; first.Warning != "" || !strings.Contains(first.Diff, "  seen.append(") {
		t.Errorf("with a test that needs the code: %+v", o)
	}
}

func TestAMissingConditionIsFound(t *testing.T) {
	for name, c := range map[string]struct{ code, tests, added, warning string }{
		"another operand": {
			"def is_open(door):\n    if door.locked:\n        return 'no'\n    return 'maybe'\n\n\n" +
				"def enter(door):\n    if door.height > 2:\n        return 'in'\n    return 'out'\n",
			"from types import SimpleNamespace as Door\n" +
				"def test_locked(): assert enter(Door(height=3, locked=True)) == 'out'\n" +
				"def test_high(): assert enter(Door(height=3, locked=False)) == 'in'\n" +
				"def test_low(): assert enter(Door(height=1, locked=False)) == 'out'\n",
			"+    if door.height > 2 and not door.locked:",
			"it adds a condition on a value that the code there does not use",
		},
		"an index that may be missing": {
			"def is_flag(words, i):\n    if words[i] == '-':\n        return 'flag'\n    return 'word'\n",
			"def test_past(): assert is_flag(['-'], 1) == 'word'\ndef test_flag(): assert is_flag(['a', '-'], 1) == 'flag'\n" +
				"def test_first(): assert is_flag(['-'], 0) == 'flag'\ndef test_word(): assert is_flag(['a'], 0) == 'word'\n",
			"+    if len(words) > i and words[i] == '-':",
			"",
		},
		"an early exit": {
			"def show(row):\n    if row.startswith('#'):\n        return ''\n    return row\n\n\n" +
				"def total(rows):\n    found = 0\n    for row in rows:\n        found += int(row)\n        found += 1\n    return found\n",
			"def test_comment(): assert total(['# a']) == 0\ndef test_plain(): assert total(['1', '22']) == 25\n",
			"+        if row.startswith('#'):\n+            continue\n",
			"",
		},
		"a statement of two lines to skip": {
			"def is_text(value):\n    if isinstance(value, str):\n        return True\n    return False\n\n\n" +
				"def clean(value):\n    value = value.replace(\n        ',', '')\n    return value\n",
			"def test_number(): assert clean(5) == 5\ndef test_text(): assert clean('1,0') == '10'\n",
			"+    if isinstance(value, str):\n+        value = value.replace(\n+            ',', '')\n",
			"",
		},
	} {
		enterTested(t, map[string]string{"lib.py": c.code, "test_lib.py": "from lib import *\n" + c.tests})
		o, proposal := fixTested(t, "--model", tiny, "--edits", "evidence", "--top", "20")
		isWanted := func(found repair.Patch) bool {
			return strings.Contains(found.Diff, c.added) && found.Warning == c.warning
		}
		if o.exit != exitDone || !slices.ContainsFunc(proposal.Patches, isWanted) {
			t.Errorf("%s: %+v", name, proposal.Patches)
		}
		for _, found := range proposal.Patches {
			if strings.Contains(found.Diff, "1 == 1") {
				t.Errorf("%s: a trial is shown:\n%s", name, found.Diff)
			}
		}
	}
}
