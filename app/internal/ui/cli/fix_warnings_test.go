package cli

import (
	"strings"
	"testing"
)

func TestAPatchThatOnlyAvoidsAnErrorHasAWarning(t *testing.T) {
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
	} {
		enterTested(
			t,
			map[string]string{"lib.py": c.code, "test_lib.py": "import pytest\nfrom lib import *\n" + c.tests},
		)
		_, proposal := fixTested(t, "--model", tiny, "--top", "30")
		warning := "no such patch"
		for _, found := range proposal.Patches {
			if strings.Contains(found.Diff, c.added) {
				warning = found.Warning
			}
		}
		if warning != c.warning {
			t.Errorf("%q has %q, among %+v", c.added, warning, proposal.Patches)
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
