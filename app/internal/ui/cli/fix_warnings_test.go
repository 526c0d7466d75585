package cli

import (
	"strings"
	"testing"
)

func TestAPatchThatOnlyAvoidsAFailureHasAWarning(t *testing.T) {
	const limited = "def upload(size, limit):\n    if size > limit:\n        raise ValueError(size)\n    return size\n"
	const tooLarge = "def test_large():\n    with pytest.raises(ValueError):\n        upload(1, 5)\n"
	for _, c := range []struct{ code, tests, added, warning string }{
		{
			"def mean(xs):\n    return sum(xs) / len(xs)\n", "def test_empty(): assert mean([]) == 0\n",
			"+    return sum(xs)\n", "it removes code from the line that failed",
		},
		{
			limited, "def test_it(): assert upload(9, 5) == 9\n",
			"+    if size < limit:", "it reverses a check that no test needs",
		},
		{limited, "def test_it(): assert upload(9, 5) == 9\n" + tooLarge, "+    if size < limit:", ""},
		{
			strings.Replace(limited, ">", ">=", 1), "def test_it(): assert upload(5, 5) == 5\n",
			"+    if size > limit:", "",
		},
		{
			"def count(n, size):\n    return n // size\ndef pages(n, size):\n    return list(range(count(n, size)))[:n]\n",
			"def test_it(): assert pages(3, 2) == [0, 1]\n", "range(size)", "it takes out the only call of `count` in the suspect files",
		},
		{
			"class Role:\n    ADMIN = 1\n    EDITOR = 2\n    VIEWER = 2\ndef edits(role):\n    return role in (Role.ADMIN, Role.EDITOR)\n",
			"def test_it(): assert not edits(Role.VIEWER)\n", "+    EDITOR = 1", "it gives `EDITOR` the same value as `ADMIN`",
		},
		{
			"class Retry:\n    TIMEOUT = 3\n    TRIES = 2\ndef tries():\n    return Retry.TRIES\n",
			"def test_it(): assert tries() == 3\n", "+    TRIES = 3", "",
		},
		{
			"def top(xs):\n    best = 0\n    for x in xs:\n        best = max(best, x)\n    return best\n",
			"def test_cold(): assert top([-5, -1]) == -1\ndef test_warm(): assert top([3, 9, 4]) == 9\n",
			"+    best = -1", "it starts `best` at the value that the failing test expects",
		},
	} {
		enterTested(
			t,
			map[string]string{"lib.py": c.code, "test_lib.py": "import pytest\nfrom lib import *\n" + c.tests},
		)
		if warning := warningOfPatchWith(t, c.added); warning != c.warning {
			t.Errorf("%q has %q", c.added, warning)
		}
	}
}

func TestARevertThatDeletesANewCheckComesAfterItsRepair(t *testing.T) {
	const code = "def pay(funds, amount):\n    return funds - amount\n"
	enterTested(t, map[string]string{
		"lib.py": code, "test_lib.py": "from lib import *\ndef test_all(): assert pay(5, 5) == 0\n",
	})
	git(t, "init", "-q")
	commitAll(t)
	const guard = "    if amount >= funds:\n        raise ValueError(amount)\n    return"
	writeAll(t, map[string]string{"lib.py": strings.Replace(code, "    return", guard, 1)})
	_, proposal := fixTested(t, "--model", tiny, "--top", "30")
	warning := "no revert"
	for _, found := range proposal.Patches {
		if found.Kind == "revert" {
			warning = found.Warning
		}
	}
	if warning != "it deletes a check" || proposal.Patches[0].Warning != "" {
		t.Errorf("%+v", proposal.Patches)
	}
}

func TestEachLineOfAPairHasItsOwnEditAsItsReason(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py": "def add(a, b):\n    return a - b\n\n\ndef adult(age):\n    return age > 18\n",
		"test_lib.py": "from lib import *\ndef test_add(): assert (add(2, 3), add(4, 1)) == (5, 5)\n" +
			"def test_adult(): assert adult(18) and adult(19) and not adult(17)\n",
	})
	findings := scanTested(t, "--tests").Findings
	if len(findings) != 2 {
		t.Fatalf("%+v", findings)
	}
	for _, finding := range findings {
		why := finding.Tests.Why
		if !strings.Contains(why, "with an edit elsewhere") ||
			strings.Contains(why, "`-`") != (finding.Function == "add") {
			t.Errorf("%s: %s", finding.Function, why)
		}
	}
}

func TestAPatchThatOnlyReturnsWhatTheTestExpectsHasAWarning(t *testing.T) {
	const copied = "it writes the failing test's expected value into a return that no passing test reaches"
	for _, c := range []struct{ code, tests, added, warning string }{
		{
			"def is_admin(name):\n    if name in ['root', 'ann']:\n        return True\n    return False\n",
			"def test_case(): assert is_admin('Ann')\ndef test_root(): assert is_admin('root')\n",
			"+    return True\n", "it makes every return of the function give the same value",
		},
		{
			"RATES = {'de': 7}\ndef cost(land):\n    if land in RATES:\n        return RATES[land]\n    return 20\n",
			"def test_case(): assert cost('Germany') == 7\n", "+    return 7\n", copied,
		},
		{
			"def grade(mark):\n    if mark < 70:\n        return 'pass'\n    return 'distiction'\n",
			"def test_high(): assert grade(80) == 'distinction'\n", "+    return 'distinction'\n", "",
		},
	} {
		enterTested(t, map[string]string{"lib.py": c.code, "test_lib.py": "from lib import *\n" + c.tests})
		if warning := warningOfPatchWith(t, c.added); warning != c.warning {
			t.Errorf("%q has %q", c.added, warning)
		}
	}
}

func TestALargeRevertIsNotAppliedUnasked(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":      "def total(xs):\n    return sum(xs)\n",
		"test_lib.py": "from lib import *\ndef test_it(): assert total([1, 2]) == 3\n",
	})
	git(t, "init", "-q")
	commitAll(t)
	const work = "def total(xs):\n    net = sum(xs)\n    tax = net / 5\n    gross = net + tax\n    return '%.2f EUR' % gross\n"
	writeAll(t, map[string]string{"lib.py": work})
	o := run(t, "fix", "--trust", "--model", tiny, "--budget", "3s", "--apply")
	if o.exit != exitUnmet || !strings.Contains(o.stderr, "takes back your recent work") || tree(t)["lib.py"] != work {
		t.Errorf("%+v", o)
	}
}

// warningOfPatchWith runs fix, and gives the warning of the patch that has some text in its diff.
func warningOfPatchWith(t *testing.T, text string) string {
	t.Helper()
	_, proposal := fixTested(t, "--model", tiny, "--top", "30")
	for _, found := range proposal.Patches {
		if strings.Contains(found.Diff, text) {
			return found.Warning
		}
	}
	t.Fatalf("no patch has %q: %+v", text, proposal.Patches)
	return ""
}
