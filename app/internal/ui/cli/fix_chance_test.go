package cli

import (
	"strings"
	"testing"

	"bugmap/app/internal/repair"
)

// One test lets many edits of the formula through, and none of them is the leap year's rule.
const (
	leapYears    = "def days(year):\n    extra = year % 4\n    leap = 1 if extra == 0 else 0\n    return 365 + leap\n"
	leapYearTest = "from lib import *\ndef test_century(): assert days(1900) == 365\n"
)

func TestAWritersPatchComesBeforeAnEditThatMayBeLucky(t *testing.T) {
	enterTested(t, map[string]string{"lib.py": leapYears, "test_lib.py": leapYearTest})
	rule := strings.Replace(leapYears, "extra == 0", "extra == 0 and (year % 100 or year % 400 == 0)", 1)
	for reply, want := range map[string]repair.Origin{rule: repair.FromWriter, leapYears: repair.FromEdit} {
		address, _ := scripted(t, "```python\n"+reply+"```")
		o, proposal := fixWith(t, address, "--edits", "auto", "--samples", "1", "--top", "2")
		patches := proposal.Patches
		if proposal.Written == nil || len(patches) != 2 || patches[0].Origin != want || !patches[1].MayBeLucky() {
			t.Errorf("want a first patch from %s: %+v", want, o)
		}
	}
}

func TestAPatchThatMayBeLuckyIsAppliedOnlyIfPicked(t *testing.T) {
	enterTested(t, map[string]string{"lib.py": leapYears, "test_lib.py": leapYearTest})
	o := run(t, "fix", "--trust", "--model", tiny, "--apply")
	isTold := strings.Contains(o.stdout, "by luck: the chance") && strings.Contains(o.stderr, "is only about")
	if o.exit == exitDone || !isTold || tree(t)["lib.py"] != leapYears {
		t.Fatalf("%+v", o)
	}
	o = run(t, "fix", "--trust", "--model", tiny, "--apply", "--pick", "1")
	if o.exit != exitDone || tree(t)["lib.py"] == leapYears {
		t.Errorf("%+v", o)
	}
}

func TestAPatchThatTheTestsPinDownIsProbablyTheFix(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py": "def passes(score):\n    return score > 50\n",
		"test_lib.py": "from lib import *\ndef test_edge(): assert passes(50)\ndef test_above(): assert passes(51)\n" +
			"def test_below(): assert not passes(49.5)\n",
	})
	o := run(t, "fix", "--trust", "--model", tiny, "--apply")
	if !strings.Contains(o.stdout, "Probably the fix (about") || !strings.Contains(tree(t)["lib.py"], ">= 50") {
		t.Errorf("%+v", o)
	}
}

func TestAPairWithANeedlessHalfIsNoPatch(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py": "def join(separator, words):\n    joined = ''\n    for word in words:\n" +
			"        if not isinstance(str, word):\n            raise Exception('only strings')\n" +
			"        joined += word + separator\n    return joined.strip(separator)\n",
		"test_lib.py": "from lib import *\ndef test_empty(): assert join('-', ['', '']) == ''\n" +
			"def test_words(): assert join('-', ['a', 'b']) == 'a-b'\n",
	})
	_, proposal := fixTested(t, "--model", tiny, "--top", "20")
	isFound := false
	for _, found := range proposal.Patches {
		swaps := strings.Contains(found.Diff, "isinstance(word, str)")
		isFound = isFound || swaps
		if swaps && found.Kind == "pair" {
			t.Error(found.Diff)
		}
	}
	if !isFound {
		t.Errorf("%+v", proposal.Patches)
	}
}

func TestAPatchThatBendsTheCodeToOneTestHasAWarning(t *testing.T) {
	for warning, c := range map[string]struct{ code, tests string }{
		"it replaces a text with the one that the test expects": {
			"def total(amount, currency):\n    label = 'Total in EUR: '\n    return label + str(amount)\n",
			"def test_dollars(): assert total(3, 'usd') == 'Total in dollars: 3'\ndef test_euros(): assert total(4, 'eur').endswith('4')\n",
		},
		"it catches an error that may be the fault itself": {
			"def price(cell):\n    try:\n        return float(cell.strip())\n    except ValueError:\n        return None\n",
			"def test_list(): assert price([]) is None\ndef test_text(): assert (price(' 2'), price('a')) == (2, None)\n",
		},
	} {
		enterTested(t, map[string]string{"lib.py": c.code, "test_lib.py": "from lib import *\n" + c.tests})
		o := run(t, "fix", "--trust", "--model", tiny, "--top", "20", "--budget", "5s")
		if !strings.Contains(o.stdout, "Warning: "+warning) {
			t.Errorf("want %q: %+v", warning, o)
		}
	}
}
