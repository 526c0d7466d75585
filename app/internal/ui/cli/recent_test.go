package cli

import (
	"strings"
	"testing"
)

const (
	price = "def price(count):\n    return count * 3\n"
	order = "from prices import price\n\n\ndef total(counts):\n    return sum(map(price, counts))\n\n\n" +
		"def label(counts):\n    return f'{total(counts)} EUR'\n"
	orderTests = "from order import label\ndef test_label():\n    assert label([1, 2]) == '9 EUR'\n"
)

// enterRegression commits a project on main, and then changes two files on a branch. Only prices.py breaks the test.
func enterRegression(t *testing.T) {
	t.Helper()
	enterTested(t, map[string]string{"prices.py": price, "order.py": order, "test_order.py": orderTests})
	git(t, "init", "-q", "-b", "main")
	commitAll(t)
	git(t, "checkout", "-qb", "work")
	writeAll(t, map[string]string{
		"prices.py": strings.Replace(price, "count * 3", "pow(count, 5)", 1),
		"order.py":  strings.Replace(order, "f'{total(counts)} EUR'", "str(total(counts)) + ' EUR'", 1),
	})
}

func TestRecentChangesCountWithNoFlag(t *testing.T) {
	enterRegression(t)
	wantCause := func(note string) {
		t.Helper()
		r := scanTested(t, "--tests", "--budget", "20s")
		first := r.Findings[0]
		if first.Path != "prices.py" || !strings.Contains(first.Tests.Why, "in a hunk that makes them fail") ||
			!strings.Contains(strings.Join(r.Tests.Notes, "\n"), note) || !r.Tests.Confidence.Strong {
			t.Errorf(
				"%s is first, as %q; %+v, and the notes %q",
				first.Path,
				first.Tests.Why,
				r.Tests.Confidence,
				r.Tests.Notes,
			)
		}
	}
	wantCause("The uncommitted changes make 1 test fail. That takes 1 of their 2 hunks.")
	commitAll(t)
	wantCause("The changes since main make 1 test fail.")
}

func TestAFailuresTextLeadsWithHowSureItIsAndFoldsTheRest(t *testing.T) {
	enterRegression(t)
	text := func(flags ...string) string {
		return run(t, append([]string{"scan", "--trust", "--model", tiny, "--tests"}, flags...)...).stdout
	}
	brief := text()
	if !strings.HasPrefix(brief, "One strong suspect (about 95%): price.\n") ||
		!strings.Contains(brief, "\n    assert label([1, 2]) == '9 EUR'\n") {
		t.Error(brief)
	}
	verbose := text("--verbose")
	for _, folded := range []string{"#2 order.py", "No passing test has run with coverage", "Heat is"} {
		if strings.Contains(brief, folded) || !strings.Contains(verbose, folded) {
			t.Errorf("%q is not folded in\n%s\nor not shown in\n%s", folded, brief, verbose)
		}
	}
	if !strings.Contains(brief, "--verbose shows 2 far less likely findings") ||
		!strings.Contains(text("--top", "2"), "#2 ") {
		t.Errorf("nothing tells of the folded findings in\n%s\nor --top does not show them", brief)
	}
}

func TestASlipInNewWorkIsMendedBeforeTheWorkIsTakenBack(t *testing.T) {
	const (
		before = "def price(count):\n    return count * 3\n"
		after  = "def price(count):\n    unit = 3\n    if count >= 10:\n        unit = 2\n    amount = count * unit\n" +
			"    return amount\n"
		tests = "from prices import price\ndef test_one(): assert price(1) == 3\ndef test_ten(): assert price(10) == 30\n"
	)
	enterTested(t, map[string]string{"prices.py": before, "test_prices.py": tests})
	git(t, "init", "-q")
	commitAll(t)
	writeAll(t, map[string]string{"prices.py": after})
	_, proposal := fixTested(t, "--top", "200")
	patches := proposal.Patches
	if len(patches) < 2 || patches[0].Kind == "revert" || patches[len(patches)-1].Kind != "revert" {
		t.Errorf("%+v", patches)
	}
}
