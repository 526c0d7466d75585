package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/repair"
)

func TestAPatchHasAnExampleOfWhatElseItChanges(t *testing.T) {
	for name, c := range map[string]struct {
		code, tests string
		want        repair.Example
	}{
		"a result": {
			"def is_adult(age, limit):\n    return age > limit\n",
			"def test_edge(): assert is_adult(18, 18)\ndef test_young(): assert not is_adult(3, 18)\n" +
				"def test_old(): assert is_adult(40, 18)\n",
			repair.Example{Call: "is_adult(3, 3)", Before: "returns False", After: "returns True"},
		},
		"a field": {
			"class Cart:\n    def __init__(self, total):\n        self.total = total\n\n" +
				"    def pay(self, off):\n        if self.total > 100:\n            self.total -= off\n",
			"def paid(total):\n    cart = Cart(total)\n    cart.pay(10)\n    return cart.total\n" +
				"def test_edge(): assert paid(100) == 90\ndef test_low(): assert paid(99) == 99\n" +
				"def test_high(): assert paid(200) == 190\n",
			repair.Example{Call: "Cart(total=100).pay(9)", Before: "leaves self.total = 100", After: "leaves self.total = 91"},
		},
		"a function that calls itself through a cache": {
			"import functools\n@functools.cache\ndef steps(n):\n    if n < 0:\n        return 0\n    return 1 + steps(n - 1)\n",
			"def test_two(): assert steps(2) == 2\ndef test_large(): assert steps(40) == 40\n" +
				"def test_negative(): assert steps(-9) == 0\n",
			repair.Example{Call: "steps(9)", Before: "returns 10", After: "returns 9"},
		},
		"a generator that calls itself": {
			"def down(n):\n    if n > 0:\n        yield n\n        yield from down(n - 1)\n",
			"def test_two(): assert list(down(2)) == [2, 1, 0]\ndef test_zero(): assert list(down(0)) == [0]\n" +
				"def test_negative(): assert list(down(-1)) == []\n",
			repair.Example{Call: "down(3)", Before: "yields [3, 2, 1]", After: "yields [3, 2, 1, 0]"},
		},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			code := strings.ReplaceAll("\ufeff# café\n"+c.code, "\n", lineEnd)
			enterTested(t, map[string]string{"lib.py": code, "test_lib.py": "from lib import *\n" + c.tests})
			o, proposal := fixTested(t, "--model", tiny, "--edits", "evidence")
			if len(proposal.Patches) == 0 || proposal.Patches[0].Example.String() != c.want.String() {
				t.Errorf("%s, with %q: %+v", name, lineEnd, o)
			}
		}
	}
}

func TestRivalPatchesAreToldApartOrFolded(t *testing.T) {
	const tests = "from lib import *\ndef test_five(): assert kind(5) == 'yes'\n" +
		"def test_large(): assert kind(91) == 'yes'\ndef test_minus(): assert kind(-3) == 'no'\n"
	for condition, wanted := range map[string][]string{
		"n == 0":     {"n > 0:", "n >= 0:", "Beyond the tests: kind(0)\n  before: returns 'yes'\n  after:  returns 'no'\n"},
		"n % 3 == 0": {"n % 3 > 0:", "n % 3 != 0:", " 0:\nIt does the same as #1 on all "},
	} {
		code := "def kind(n):\n    if " + condition + ":\n        return 'yes'\n    return 'no'\n"
		enterTested(t, map[string]string{"lib.py": code, "test_lib.py": tests})
		o := run(t, "fix", "--trust", "--model", tiny, "--edits", "evidence", "--top", "20")
		for _, want := range wanted {
			if !strings.Contains(o.stdout, want) {
				t.Errorf("%s: no %q in %+v", condition, want, o)
			}
		}
	}
}

func TestAComparisonChangesNothingOutsideItsProcess(t *testing.T) {
	for name, write := range map[string]string{
		"a new file":   "open(os.path.join(FOLDER, str(n)), 'w').close()",
		"a folder":     "os.makedirs(os.path.join(FOLDER, str(n)), exist_ok=True)",
		"an open file": "LOG.write(f'{n}\\n'.encode())",
		"a program":    "os.system(f'touch {FOLDER}/{n}')",
	} {
		folder := t.TempDir()
		enterTested(t, map[string]string{
			"effects.py": "import os\nFOLDER = '" + filepath.ToSlash(
				folder,
			) + "'\nLOG = open(FOLDER + '/log', 'ab', 0)\n" +
				"def save(n):\n    " + write + "\n",
			"lib.py": "import effects\ndef is_adult(age):\n    effects.save(age)\n    return age > 18\n",
			"test_lib.py": "from lib import *\ndef test_edge(): assert is_adult(18)\ndef test_young(): assert not is_adult(3)\n" +
				"def test_old(): assert is_adult(40)\n",
		})
		o, proposal := fixTested(
			t,
			"--model",
			tiny,
			"--edits",
			"evidence",
			"--allow-path",
			folder,
			"--top",
			"1",
			"lib.py",
		)
		if len(proposal.Patches) == 0 || proposal.Patches[0].Example != nil {
			t.Errorf("%s: %+v", name, o)
		}
		log, err := os.ReadFile(filepath.Join(folder, "log"))
		if err != nil {
			t.Fatal(err)
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			t.Fatal(err)
		}
		saved := strings.Fields(string(log))
		for _, entry := range entries {
			saved = append(saved, entry.Name())
		}
		// The tests pass three ages, and each variation of them is another.
		if slices.Contains(saved, "41") || slices.Contains(saved, "-40") || !slices.Contains(saved, "40") {
			t.Errorf("%s: %q", name, saved)
		}
	}
}

func TestAFunctionThatDependsOnChanceHasNoExample(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py": "import random\ndef ticket(age, limit):\n    return age > limit, random.random()\n",
		"test_lib.py": "from lib import *\ndef test_edge(): assert ticket(18, 18)[0]\ndef test_young(): assert not ticket(3, 18)[0]\n" +
			"def test_old(): assert ticket(40, 18)[0]\n",
	})
	o, proposal := fixTested(t, "--model", tiny, "--edits", "evidence")
	if len(proposal.Patches) == 0 || proposal.Patches[0].Example != nil {
		t.Errorf("%+v", o)
	}
}
