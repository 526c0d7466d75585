package cli

import (
	"strings"
	"testing"

	"bugmap/app/internal/testrun/maventest"
)

func TestAFailureWhoseCauseRanNoLineIsExplained(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"That `Todo` has no `tasks`": {
			"todo.py":      "class Todo:\n    def __int__(self):\n        self.tasks = []\n    def size(self):\n        return len(self.tasks)\n",
			"test_todo.py": "from todo import Todo\ndef test_size(): assert Todo().size() == 0\n",
		},
		"two `Point` objects. Unless their class defines": {
			"geo.py":      "class Point:\n    pass\ndef origin():\n    return Point()\n",
			"test_geo.py": "from geo import *\ndef test_origin(): assert origin() == Point()\n",
		},
		"cart.py:2 makes one collection for all objects": {
			"cart.py":      "class Cart:\n    items = []\n    def add(self, item):\n        self.items.append(item)\n",
			"test_cart.py": "from cart import Cart\ndef test_apart():\n    Cart().add(1)\n    assert not Cart().items\n",
		},
		"load.py:5 handled a failed import": {
			"load.py": "def load(text):\n    try:\n        import nowhere\n    except ImportError:\n        return {}\n" +
				"    return nowhere.load(text)\n",
			"test_load.py": "from load import load\ndef test_load(): assert load('a: 1') == {'a': 1}\n",
		},
		"days.py:3 reads the clock": {
			"days.py":      "from datetime import date\ndef years(day):\n    return date.today().year - day.year\n",
			"test_days.py": "from days import *\ndef test_years(): assert str(years(date(2001, 1, 1))) == '19'\n",
		},
		"a map that was never made": {
			"go.mod":      goModule,
			"set.go":      "package shop\n\ntype Set struct{ has map[int]bool }\n\nfunc (s *Set) Add(n int) {\n\ts.has[n] = true\n}\n",
			"set_test.go": "package shop\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\ts := Set{}\n\ts.Add(1)\n\tif !s.has[1] {\n\t\tt.Fail()\n\t}\n}\n",
		},
		"`format` is no function": {
			"package.json": `{"scripts": {"test": "node --test"}}`, "money.js": "module.exports = {};\n",
			"cart.js":      "const { format } = require('./money');\nexports.show = function (n) {\n  return format(n);\n};\n",
			"cart.test.js": "require('node:test')('show', () => require('node:assert').equal(require('./cart').show(1), '$1'));\n",
		},
		"two `Point` objects. Unless their class overrides": {
			"pom.xml":                  maventest.Pom("geo", "<dependencies>"+maventest.JUnit4+"</dependencies>"),
			"src/main/java/Point.java": "class Point {\n  static Point origin() {\n    return new Point();\n  }\n}\n",
			"src/test/java/PointTest.java": "public class PointTest {\n  @org.junit.Test public void origin() {\n" +
				"    org.junit.Assert.assertEquals(new Point(), Point.origin());\n  }\n}\n",
		},
		"test_results.py is not ranked": {
			"pytest.ini":          "[pytest]\ntestpaths = tests\npythonpath = .\n",
			"app/test_results.py": "def rate(passed, total):\n    return passed // total\n",
			"app/report.py":       "from app.test_results import rate\ndef half():\n    return rate(1, 2)\n",
			"tests/test_half.py":  "from app.report import half\ndef test_half(): assert half() == 0.5\n",
		},
	} {
		t.Run(want, func(t *testing.T) {
			enterTested(t, files)
			if files["pom.xml"] != "" {
				maventest.Repository(t)
			}
			wantLead(t, scanText(t, "--edits", "none", "--budget", "1m"), inDoubt, want)
		})
	}
}

func TestWhatOnlyLooksLikeAnotherCauseIsNoDoubt(t *testing.T) {
	enterTested(t, map[string]string{
		"pytest.ini": "[pytest]\npythonpath = .\n",
		"app/utils.py": "class Log:\n    seen = []\n    def add(self, text):\n        self.seen = []\n" +
			"        self.seen.append(text)\ndef trim(text):\n    Log().add(text)\n    return text[1:]\n",
		"app/load.py": "from app.utils import trim\ndef load(text):\n    try:\n        import json\n" +
			"        return json.loads(trim(text))\n    except ImportError:\n        return None\n",
		"tests/__init__.py":  "",
		"tests/utils.py":     "def sample():\n    return '[1]'\n",
		"tests/test_load.py": "from app.load import load\nfrom tests.utils import sample\ndef test_it(): assert load(sample()) == [1]\n",
	})
	if text := scanText(t, "--edits", "none"); strings.Contains(text, inDoubt) || !strings.Contains(text, "#1 app/") {
		t.Error(text)
	}
}

func TestAnEditThatPassesDispelsAnExplanation(t *testing.T) {
	enterTested(t, map[string]string{
		"todo.py":      "class Todo:\n    def __init__(self):\n        self.tasks = [1]\n    def size(self):\n        return len(self.task)\n",
		"test_todo.py": "from todo import Todo\ndef test_size(): assert Todo().size() == 1\n",
	})
	if text := scanText(
		t,
		"--budget",
		"1m",
	); strings.Contains(text, "misspelt") ||
		!strings.Contains(text, "passes them all") {
		t.Error(text)
	}
}

func TestADataFileThatTheFailingCodeNamesIsToldOf(t *testing.T) {
	enterTested(t, map[string]string{
		"data/rates.csv": "19\n", "other.csv": "7\n",
		"tax.py":      "def rate():\n    return open('data/rates.csv').read()\n",
		"test_tax.py": "from tax import rate\ndef test_rate(): assert rate() == '20\\n'\n",
	})
	wantLead(t, scanText(t, "--edits", "none"), "look also at data/rates.csv, which")
}

func TestAnImportThatNodeCannotResolveIsMended(t *testing.T) {
	enterTested(t, map[string]string{
		"package.json": `{"type": "module", "scripts": {"test": "node --test"}}`,
		"money.js":     "export const cents = (n) => n * 100;\n",
		"cart.js":      "// Totals.\nimport { cents } from './money';\nexport const total = (n) => cents(n);\n",
		"cart.test.js": "import test from 'node:test';\nimport { total } from './cart.js';\ntest('total', () => total(1));\n",
	})
	if first := firstPatch(t); first.Line != 2 || !strings.Contains(first.Diff, "'./money.js'") {
		t.Errorf("%+v", first)
	}
}

func TestAChangeOfACopyIsMendedInGo(t *testing.T) {
	const test = "package shop\n\nimport \"testing\"\n\nfunc TestFill(t *testing.T) {\n\titems := []Item{{1}}\n\tFill(items)\n" +
		"\tif items[0].Count != 6 {\n\t\tt.Fail()\n\t}\n}\n"
	for want, code := range map[string]string{
		"+func (i *Item) add(":      "func (i Item) add(n int) {\n\ti.Count += n\n}\n\nfunc Fill(items []Item) { items[0].add(5) }\n",
		"item := &items[itemIndex]": "func Fill(items []Item) {\n\tfor _, item := range items {\n\t\titem.Count += 5\n\t}\n}\n",
	} {
		enterTested(t, map[string]string{
			"go.mod":       goModule,
			"shop_test.go": test,
			"shop.go":      "package shop\n\ntype Item struct{ Count int }\n\n" + code,
		})
		if first := firstPatch(t); !strings.Contains(first.Diff, want) {
			t.Error(first.Diff)
		}
	}
}
