package cli

import (
	"os"
	"strings"
	"testing"

	"bugmap/app/internal/report"
	"bugmap/app/internal/testrun/maventest"
)

// commitThenWrite makes a repository of some files, and then changes some.
func commitThenWrite(t *testing.T, committed, changed map[string]string) {
	t.Helper()
	enterTested(t, committed)
	git(t, "init", "-q")
	commitAll(t)
	writeAll(t, changed)
}

func scanText(t *testing.T, flags ...string) string {
	t.Helper()
	return run(t, append([]string{"scan", "--trust", "--model", tiny, "--tests", "--budget", "3s"}, flags...)...).stdout
}

func wantLead(t *testing.T, text string, parts ...string) {
	t.Helper()
	lead, _, _ := strings.Cut(text, "\nRan ")
	for _, part := range parts {
		if !strings.Contains(lead, part) {
			t.Errorf("%q does not lead\n%s", part, text)
		}
	}
}

const inDoubt = "No strong suspect: the cause may lie outside the ranked code."

func TestAChangedDataFileIsRankedAndTakenBack(t *testing.T) {
	const before, after = "[\n19,\n20\n]\n", "[\n19,\n2\n]\n"
	for language, project := range map[string]struct {
		data  string
		files map[string]string
	}{
		"python": {"rates.json", map[string]string{
			"tax.py":      "import json\nRATES = json.load(open('rates.json'))\ndef tax(i):\n    return RATES[i]\n",
			"test_tax.py": "from tax import tax\ndef test_tax(): assert tax(1) == 20\n",
		}},
		"javascript": {"rates.json", map[string]string{
			"package.json": `{"scripts": {"test": "node --test"}}`,
			"tax.js":       "const rates = require('./rates.json');\nexports.tax = function (i) {\n  return rates[i];\n};\n",
			"tax.test.js": "const { tax } = require('./tax.js');\n" +
				"require('node:test')('tax', () => require('node:assert').equal(tax(1), 20));\n",
		}},
		"go": {"rates.json", map[string]string{
			"go.mod": "module tax\n\ngo 1.21\n",
			"tax.go": "package tax\n\nimport (\n\t_ \"embed\"\n\t\"strings\"\n)\n\n//go:embed rates.json\nvar rates string\n\n" +
				"func Tax(i int) string {\n\treturn strings.Fields(rates)[i+1]\n}\n",
			"tax_test.go": "package tax\n\nimport \"testing\"\n\n" +
				"func TestTax(t *testing.T) {\n\tif Tax(1) != \"20\" {\n\t\tt.Fatal(\"wrong\")\n\t}\n}\n",
		}},
		"java": {"src/main/resources/rates.json", map[string]string{
			"pom.xml": maventest.Pom("tax", "<dependencies>"+maventest.JUnit4+"</dependencies>"),
			"src/main/java/Tax.java": "class Tax {\n  static String all() throws Exception {\n" +
				"    return new String(Tax.class.getResourceAsStream(\"/rates.json\").readAllBytes());\n  }\n}\n",
			"src/test/java/TaxTest.java": "public class TaxTest {\n  @org.junit.Test public void tax() throws Exception {\n" +
				"    org.junit.Assert.assertTrue(Tax.all().contains(\"20\"));\n  }\n}\n",
		}},
	} {
		t.Run(language, func(t *testing.T) {
			project.files[project.data] = before
			project.files["notes.txt"] = "one\n"
			commitThenWrite(t, project.files, map[string]string{project.data: after, "notes.txt": "two\n"})
			if language == "java" {
				maventest.Repository(t)
			}
			_, proposal := fixTested(t, "--top", "1", "--budget", "5m")
			if len(proposal.Patches) != 1 {
				t.Fatalf("%+v", proposal.Tests)
			}
			first := proposal.Patches[0]
			if first.Path != project.data || first.ChangedLines() != "-2\n+20" ||
				!strings.HasSuffix(proposal.Tests.Confidence.Summary, ": rates.json.") {
				t.Errorf("%+v\n%+v", first, proposal.Tests.Confidence)
			}
		})
	}
}

var withGreeting = map[string]string{
	"mail.py":      "def greet():\n    return open('greeting.dat', 'rb').read()[1:]\n",
	"test_mail.py": "from mail import greet\ndef test_greet(): assert greet() == b'Hello'\n",
	"greeting.dat": "\x00Hello",
}

func TestAChangedFileThatCannotBeRankedIsNamed(t *testing.T) {
	commitThenWrite(t, withGreeting, map[string]string{"greeting.dat": "\x00Helo"})
	wantLead(t, scanText(t), inDoubt, "The uncommitted changes alter greeting.dat, and a failing test passes")
	wantLead(t, scanText(t, "--since", "HEAD", "--fresh"), inDoubt, "--since names alter greeting.dat")
}

func TestADeletedFileThatTheFailureNamesIsToldOf(t *testing.T) {
	commitThenWrite(t, withGreeting, nil)
	if err := os.Remove("greeting.dat"); err != nil {
		t.Fatal(err)
	}
	wantLead(t, scanText(t), inDoubt, "The uncommitted changes delete or move greeting.dat")
}

func TestARewrittenTestIsToldOfAndAnAddedOneIsNot(t *testing.T) {
	const (
		code  = "def price(count):\n    return count * 3\n"
		tests = "from prices import price\ndef test_two():\n    assert price(2) == 6\n"
	)
	commitThenWrite(t, map[string]string{"prices.py": code, "test_prices.py": tests},
		map[string]string{"test_prices.py": strings.Replace(tests, "6", "8", 1)})
	wantLead(
		t,
		scanText(t),
		"The uncommitted changes rewrite test_prices.py, and a failing test passes with the old text.",
	)

	writeAll(t, map[string]string{"test_prices.py": tests + "    assert price(10) == 20\n"})
	if text := scanText(t); strings.Contains(text, "rewrite") {
		t.Error(text)
	}
}

func TestAWriterIsAskedWhenTheTestsLackAVariable(t *testing.T) {
	const code = "import os\ndef adult(age):\n    os.environ.get('SHOP_MODE')\n    return age > 18\n"
	enterTested(t, map[string]string{
		"lib.py":      code,
		"test_lib.py": "from lib import *\ndef test_it(): assert [adult(n) for n in (17, 18, 19)] == [0, 1, 1]\n",
	})
	t.Setenv("SHOP_MODE", "on")
	address, _ := scripted(t, "```python\n"+code+"```")
	if o, proposal := fixWith(t, address, "--edits", "auto", "--samples", "1"); proposal.Written == nil {
		t.Errorf("%+v", o)
	}
}

func TestAVariableThatTestsDoNotGetIsNamedAndNoPatchIsAppliedForIt(t *testing.T) {
	enterTested(t, map[string]string{
		"shop.py":      "import os\ndef currency():\n    return '3 ' + os.environ.get('SHOP_CURRENCY', 'USD')\n",
		"test_shop.py": "from shop import currency\ndef test_currency(): assert currency() == '3 EUR'\n",
	})
	if text := scanText(t); strings.Contains(text, "--allow-env") {
		t.Errorf("the variable is not set, and yet:\n%s", text)
	}
	t.Setenv("SHOP_CURRENCY", "EUR")
	wantLead(t, scanText(t, "--fresh"), inDoubt, "shop.py names SHOP_CURRENCY", "--allow-env SHOP_CURRENCY")
	o := run(t, "fix", "--trust", "--model", tiny, "--apply", "--budget", "10s")
	if !strings.Contains(o.stderr, "the tests' lack of SHOP_CURRENCY") || strings.Contains(tree(t)["shop.py"], "EUR") {
		t.Errorf("%+v", o)
	}
	if text := scanText(t, "--allow-env", "SHOP_CURRENCY"); !strings.HasPrefix(text, "Ran 1 test: 1 passed.") {
		t.Error(text)
	}
}

func TestAnErrorInTheTestItselfGivesNoStrongSuspect(t *testing.T) {
	enterTested(t, map[string]string{
		"prices.py":      price,
		"test_prices.py": "from prices import price\ndef test_two():\n    got = price(2)\n    assert gto == 6\n",
	})
	wantLead(t, scanText(t), inDoubt, "test_prices.py::test_two stops in test code", "NameError")
}

func TestAFailureOfSetUpOrAMissingPackageGivesNoStrongSuspect(t *testing.T) {
	const header = "import json, pytest, unittest\nfrom prices import *\ndef test_one(): assert price(1) == 3\n"
	for _, c := range []struct{ code, test, want string }{
		{"", "@pytest.fixture\ndef rows(): return price(1), json.loads('[')\ndef test_it(rows): pass\n", "never starts"},
		{
			"", "class Old(unittest.TestCase):\n    def setUp(self): price(1), json.loads('[')\n    def test_it(self): pass\n",
			"never starts",
		},
		{"def load():\n    import nowhere\n", "def test_it(): load()\n", "needs a package that is not installed"},
		{"", "@pytest.fixture\ndef one(): price(1)\nasync def test_it(one): pass\n", "needs a package that is not installed"},
	} {
		enterTested(t, map[string]string{"prices.py": price + c.code, "test_prices.py": header + c.test})
		wantLead(t, scanText(t), inDoubt, "test_it "+c.want)
	}

	enterTested(t, map[string]string{
		"prices.py": price + "def load():\n    import rates\n", "shop/rates.py": "",
		"test_prices.py": header + "def test_it(): load()\n",
	})
	if text := scanText(t); strings.Contains(text, "not installed") {
		t.Errorf("the project's own module is taken for a package:\n%s", text)
	}
}

func TestATestThatIsExpectedToFailAndPassesIsNoEvidence(t *testing.T) {
	enterTested(t, map[string]string{
		"prices.py": price,
		"test_prices.py": "import pytest, unittest\nfrom prices import price\n" +
			"@pytest.mark.xfail(strict=True)\ndef test_two(): assert price(2) == 6\n" +
			"class Old(unittest.TestCase):\n    @unittest.expectedFailure\n    def test_one(self): assert price(1) == 3\n",
	})
	r := scanTested(t, "--tests")
	for _, name := range []string{"test_two", "test_one"} {
		if result := resultOf(t, r, name); result.Aside != report.UnexpectedPass || len(r.Findings) > 0 {
			t.Errorf("%+v, and %d findings", result, len(r.Findings))
		}
	}
}

func TestTwoRegressionsAreBothShownAndBothTakenBack(t *testing.T) {
	const (
		shipping = "def shipping():\n    return 5\n"
		tests    = "from prices import price\nfrom post import shipping\ndef test_one(): assert price(1) == 3\n" +
			"def test_two(): assert price(2) == 6\ndef test_ten(): assert price(10) == 30\n" +
			"def test_shipping(): assert shipping() == 5\n"
	)
	commitThenWrite(
		t,
		map[string]string{"prices.py": price, "post.py": shipping, "test_shop.py": tests},
		map[string]string{
			"prices.py": strings.Replace(price, "*", "+", 1),
			"post.py":   strings.Replace(shipping, "5", "6", 1),
		},
	)
	text := scanText(t)
	wantLead(t, text, "A strong suspect (about 95%): price. It is not run by 1 failing test, so look also at shipping.")
	_, proposal := fixTested(t, "--top", "2", "--budget", "5s")
	if !strings.Contains(text, "#2 post.py:2") || len(proposal.Patches) != 2 || proposal.Patches[1].Path != "post.py" {
		t.Errorf("%s\n%+v", text, proposal.Patches)
	}
}

func TestAFaultInANewHelperIsNotBlamedOnItsCall(t *testing.T) {
	commitThenWrite(t, map[string]string{
		"tax.py":      "def tax(amount):\n    return round(amount * 0.19, 2)\n",
		"test_tax.py": "from tax import tax\ndef test_tax(): assert tax(100) == 19\ndef test_small(): assert tax(1) == 0.19\n",
	}, map[string]string{
		"tax.py":   "from money import cents\n\n\ndef tax(amount):\n    return cents(amount * 0.19)\n",
		"money.py": "def cents(value):\n    whole = round(value * 100)\n    return whole / 10\n",
	})
	_, proposal := fixTested(t)
	if len(proposal.Patches) == 0 || !strings.HasSuffix(proposal.Patches[0].ChangedLines(), "return whole / 100") ||
		!strings.Contains(proposal.Tests.Confidence.Summary, "cents") {
		t.Errorf("%+v\n%+v", proposal.Patches, proposal.Tests.Confidence)
	}
}

func TestAMissingArgumentIsTakenFromTheFieldOfItsName(t *testing.T) {
	enterTested(t, map[string]string{
		"cart.py": "def shipping(amount, country):\n    return 5 if country else 9\n\n\nclass Cart:\n" +
			"    def __init__(self, country):\n        self.country = country\n\n" +
			"    def total(self, net, percent=1):\n        return net + shipping(min(net, 50))\n",
		"test_cart.py": "from cart import Cart\ndef test_total(): assert Cart('DE').total(10) == 15\n",
	})
	if first := firstPatch(t); !strings.HasSuffix(first.ChangedLines(), "shipping(min(net, 50), self.country)") {
		t.Error(first.Diff)
	}
}

func TestAScanGivesTheWarningOfAnEditAndIsNotSureForIt(t *testing.T) {
	// The code is right, and the test's date has passed.
	enterTested(t, map[string]string{
		"tokens.py": "from datetime import datetime\ndef is_expired(token):\n    return token['expires'] < datetime.now()\n" +
			"def usable(tokens):\n    return [t['id'] for t in tokens if not is_expired(t)]\n",
		"test_tokens.py": "from tokens import *\ndef test_old(): assert is_expired({'expires': datetime(2001, 1, 1)})\n" +
			"def test_new(): assert not is_expired({'expires': datetime(9001, 1, 1)})\n" +
			"def test_list(): assert usable([{'id': 1, 'expires': datetime(2020, 1, 1)}]) == [1]\n",
	})
	text := scanText(t, "--budget", "10s")
	if !strings.Contains(text, "passes them all, but it ") || strings.Contains(text, "(about 9") {
		t.Error(text)
	}
}

func TestASettingThatTheFirstSuspectReadsIsNamedAndNotQuoted(t *testing.T) {
	enterTested(t, map[string]string{
		"config.py": "API_KEY = 'hunter2hunter2'\nFREE_FROM = 500\n",
		"cart.py":   "import config\ndef shipping(total):\n    return 0 if total >= config.FREE_FROM else 5\n",
		"test_cart.py": "from cart import *\ndef test_free(): assert shipping(50) == 0\n" +
			"def test_paid(): assert shipping(49) == 5\n",
	})
	text := scanText(t, "--edits", "none")
	wantLead(t, text, "cart.py:3 reads `FREE_FROM`, so look also at its value in config.py")
	if strings.Contains(text, "hunter2") || strings.Contains(text, "API_KEY") {
		t.Error(text)
	}
}
