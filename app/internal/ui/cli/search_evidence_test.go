package cli

import (
	"os"
	"strings"
	"testing"
)

func TestOneWordByChanceMakesNoStrongSuspect(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "pages.py": pages})
	for about, want := range map[string]bool{
		"the server hangs after a power cut": false,
		"`cut` hangs the server":             true,
		"cut":                                false,
	} {
		r := search(t, "--about", about)
		if r.Findings[0].Function != "cut" || r.Tests.Confidence.Strong != want {
			t.Errorf("%q gives %s, as %+v", about, r.Findings[0].Function, r.Tests.Confidence)
		}
	}
}

func TestAReasonHasOnlyThePartOfANameThatIsShared(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "pages.py": pages})
	why := search(t, "--about", "bake_cookie is slow").Findings[0].Tests.Why
	if !strings.Contains(why, "(cookie)") {
		t.Error(why)
	}
}

func TestALibrarysFileIsNotTakenForTheProjects(t *testing.T) {
	enter(t, map[string]string{
		"src/user.js":      "function greet(name) {\n  return name.trim();\n}\n",
		"src/lib.rs":       "fn half(n: u8) -> u8 {\n    n / 2\n}\n",
		"src/Billing.java": "class Billing {\n  int total() { return 1; }\n}\n",
	})
	for text, isOwn := range map[string]bool{
		"see src/user.js:2":                         true,
		"see /app/node_modules/other/src/user.js:2": false,
		"see /home/u/.cargo/registry/src/index.crates.io-6f/serde-1.0.1/src/lib.rs:2:15": false,
		"Crash\n\tat org.other.Billing.print(Billing.java:2)":                            false,
	} {
		why := search(t, "--about", text).Findings[0].Tests.Why
		if isCredited := strings.Contains(why, "line's number") ||
			strings.Contains(why, "this file"); isCredited != isOwn {
			t.Errorf("%q: %s", text, why)
		}
	}
}

func TestANamedFileThatCountsAsATestIsMentioned(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "ab_test_router.py": pages})
	o := run(t, "scan", "--about", "the cookie in ab_test_router.py is wrong")
	if !strings.Contains(o.stdout+o.stderr, "ab_test_router.py, which the report names, is named like a test") {
		t.Errorf("%+v", o)
	}
}

func TestAJavaPackageCalledExampleIsNoExample(t *testing.T) {
	const cart = "class Cart {\n  int discount(int total) { return total - 1; }\n}\n"
	enter(t, map[string]string{
		"src/main/java/com/example/Cart.java": cart,
		"src/main/java/com/acme/Cart.java":    cart,
		"examples/java/com/acme/Cart.java":    cart,
	})
	form := map[string]float64{}
	for _, finding := range search(t, "--about", "the discount is wrong").Findings {
		if finding.Function == "Cart.discount" {
			form[finding.Path] = finding.Tests.Weights["form"]
		}
	}
	usual := form["src/main/java/com/acme/Cart.java"]
	if form["src/main/java/com/example/Cart.java"] != usual || form["examples/java/com/acme/Cart.java"] >= usual {
		t.Error(form)
	}
}

func TestAReportTellsNamesakesApartByTheirTypeOrFile(t *testing.T) {
	const method = ":\n    def total(self, rows):\n        return sum(rows)\n"
	enter(t, map[string]string{"shop.py": "class Cart" + method + "class Bill" + method})
	for about, want := range map[string]string{
		"The cart and the bill differ\n\n    cart.total(rows)": "Cart.total",
		"The cart and the bill differ\n\n    Bill().total([])": "Bill.total",
	} {
		first := search(t, "--about", about).Findings[0]
		if first.Function != want || !strings.Contains(first.Tests.Why, "the report names `total`") {
			t.Errorf("%q gives %s, as %s", about, first.Function, first.Tests.Why)
		}
	}
}

func TestAnEntryIsFoundInATableOfManyThousandLines(t *testing.T) {
	entries := strings.Repeat("    ('plain', 1),\n", 20000)
	enter(t, map[string]string{"rates.py": "RATES = [\n" + entries + "    ('zanzibar', 2),\n" + entries + "]\n"})
	if first := search(t, "--about", "Zanzibar is wrong").Findings[0]; first.Line.Line != 20002 {
		t.Errorf("%+v", first)
	}
}

func TestASearchLeavesOutWhatTheIgnoreFileMatchesUnlessItIsNamed(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "old/pages.py": pages, ".bugmap/ignore": "old/\n"})
	const about = "describe gives the wrong title for a cookie"
	r := search(t, "--about", about)
	if len(r.Files) != 1 || !strings.Contains(strings.Join(r.Tests.Notes, " "), "ignore file keeps 1 file out") {
		t.Errorf("%+v", r)
	}
	for _, more := range []string{"old", "old/pages.py", "--no-project-config"} {
		if first := search(t, "--about", about, more).Findings[0]; first.Function != "describe" {
			t.Errorf("with %s: %+v", more, first)
		}
	}
}

func TestAReportReplacesNeitherAnInputNorTheDecisions(t *testing.T) {
	files := map[string]string{
		"headers.py": headers, "report.md": "The cookie is wrong\n", ".bugmap/triage.json": `{"version": 1}`,
	}
	enter(t, files)
	run(t, "scan", "--issue", "report.md", "-o", "./report.md").want(t, exitFailed, "is an input too")
	run(t, "scan", "--issue", "report.md", "-o", ".bugmap/triage.json").want(t, exitFailed, "triage or baseline")
	for name, text := range files {
		if got := string(must(os.ReadFile(name))); got != text {
			t.Errorf("%s has become %q", name, got)
		}
	}
}
