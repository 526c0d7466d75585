package cli

import (
	"strings"
	"testing"

	"bugmap/app/internal/repair"
)

func TestEditsThatComeFromOutsideTheFunction(t *testing.T) {
	for kind, c := range map[string]struct{ code, tests, added string }{
		"sibling_statement": {
			"def first(rows):\n    if rows is None:\n        return 'none'\n    rows = sorted(rows)\n    return rows[0]\n\n\n" +
				"def last(rows):\n    rows = sorted(rows)\n    return rows[-1]\n",
			"def test_none(): assert last(None) == 'none'\ndef test_some(): assert last([2, 1]) == 2\n",
			"+    if rows is None:\n+        return 'none'\n",
		},
		"expected_text": {
			"def greet(name):\n    return 'Good evning, %s' % name\n",
			"def test_greet(): assert greet('A') == 'Good evening, A'\n",
			"'Good evening, %s'",
		},
		"expected_number": {
			"FEES = {'eu': 9, 'us': 4}\n\n\ndef fee(region):\n    return FEES[region]\n",
			"def test_eu(): assert fee('eu') == 17\ndef test_us(): assert fee('us') == 4\n",
			"'eu': 17,",
		},
		"pair": {
			"def hello(name):\n    return 'Helo there, ' + name\n\n\ndef bye(name):\n    return 'Godbye now, ' + name\n",
			"def test_hello(): assert hello('A') == 'Hello there, A'\ndef test_bye(): assert bye('A') == 'Goodbye now, A'\n",
			"'Goodbye now, '",
		},
		"early_exit": {
			"def host(url):\n    name = url.split('/')[2]\n    return name.lower()\n",
			"def test_none(): assert host(None) is None\ndef test_some(): assert host('a://B') == 'b'\n" +
				"import pytest\ndef test_empty():\n    with pytest.raises(IndexError):\n        host('')\n",
			"+    if url is None:\n+        return ",
		},
		"expected_error": {
			"def take(rows, n):\n    '''The first n.'''\n    return rows[:n]\n",
			"import pytest\ndef test_minus():\n    with pytest.raises(ValueError):\n        take([1], -1)\ndef test_zero(): assert take([1], 0) == []\n",
			"+    if n < 0:\n+        raise ValueError(",
		},
		"wider_handler": {
			"def number(x):\n    try:\n        return int(x)\n    except ValueError as e:\n        return 0\n",
			"def test_inf(): assert number(float('inf')) == 0\ndef test_text(): assert (number('a'), number('2'), number(3.5)) == (0, 2, 3)\n",
			"+    except (ValueError, OverflowError) as e:",
		},
		"closing_exit": {
			"def notify(user, outbox):\n    if not user:\n        outbox += ['nobody']  # for the log\n    outbox.append('sent')\n",
			"def sent(user):\n    outbox = []\n    notify(user, outbox)\n    return outbox\n" +
				"def test_none(): assert sent('') == ['nobody']\ndef test_some(): assert sent('a') == ['sent']\n" +
				"def test_twice():\n    outbox = ['sent']\n    notify('a', outbox)\n    assert outbox == ['sent', 'sent']\n",
			"# for the log\n+        return",
		},
		"idiom": {
			"def slug(title):\n    title.strip()  # no spaces around it\n    return title.replace(' ', '-')\n",
			"def test_spaces(): assert slug(' a b ') == 'a-b'\ndef test_plain(): assert slug('-a b') == '-a-b'\n",
			"+    title = title.strip()  # no spaces around it\n",
		},
		"change_pattern": {
			"import re\nNAME = re.compile(r'[a-z]+$')\n\n\ndef is_name(text):\n    return bool(NAME.match(text))\n",
			"def test_dot(): assert is_name('a.b')\ndef test_plain(): assert is_name('ab')\ndef test_other(): assert not is_name('a b')\n",
			"[a-z.]+$",
		},
		"another_value": {
			"def is_yes(text):\n    return text in ('yes', 'true')\n",
			"def test_on(): assert is_yes('on')\ndef test_yes(): assert is_yes('yes') and is_yes('true') and not is_yes('no')\n",
			"('yes', 'true', 'on')",
		},
		"sibling_member": {
			"class Box:\n    def __init__(self):\n        self.left_edge = 17\n        self.right_edge = 40\n\n" +
				"    def right(self):\n        return self.left_edge\n",
			"def test_right(): assert Box().right() == 40\ndef test_left(): assert Box().left_edge == 17\n",
			"+        return self.right_edge",
		},
		"add_import": {
			"from __future__ import annotations\nfrom os import (\n    sep,\n)\n\n\ndef tally(rows):\n    return Counter(rows)\n",
			"def test_tally(): assert tally('aa')['a'] == 2\n",
			" )\n+from collections import Counter\n",
		},
		"default_value": {
			"def clamp(line):\n    return max(line, 1) * 3\n",
			"def test_none(): assert clamp(None) == 3\ndef test_some(): assert (clamp(4), clamp(-2)) == (12, 3)\n",
			"max(line or 0, 1)",
		},
		"interpolate": {
			"def greet(user, day):\n    return ('Hello {user}, '\n            'it is {day}')\n",
			"def test_greet(): assert greet('A', 'B') == 'Hello A, it is B'\n",
			"+    return (f'Hello {user}, '\n+            f'it is {day}')",
		},
		"same_places": {
			"def a(n):\n    return size(n) > 9\ndef b(n):\n    return size(n) > 9\ndef c(n):\n    return size(n) > 9\ndef size(n):\n    return n\n",
			"def test_a(): assert a(9) and not a(8)\ndef test_b(): assert b(9) and not b(8)\ndef test_c(): assert c(9) and not c(8)\n" +
				"def test_size(): assert size(9) == 9\n",
			"+    return size(n)",
		},
	} {
		enterTested(t, map[string]string{"lib.py": c.code, "test_lib.py": "from lib import *\n" + c.tests})
		o, proposal := fixTested(t, "--model", tiny, "--top", "1")
		if o.exit != exitDone || proposal.Patches[0].Kind != kind ||
			!strings.Contains(proposal.Patches[0].Diff, c.added) {
			t.Errorf("want %s: %+v", kind, proposal.Patches)
		}
	}
}

func TestAPatchThatDeletesACheckIsNotAppliedUnasked(t *testing.T) {
	const code = "def parse(text):\n    if not text.isdigit():\n        raise ValueError(text)\n    return int(text)\n"
	enterTested(t, map[string]string{
		"lib.py":      code,
		"test_lib.py": "from lib import *\ndef test_plain(): assert parse('1') == 1\ndef test_minus(): assert parse('-1') == -1\n",
	})
	o, proposal := fixTested(t, "--model", tiny, "--top", "50", "--pick", "50")
	isWarned := false
	for _, found := range proposal.Patches {
		if isWarned && found.Warning == "" || found.Origin != repair.FromEdit {
			t.Errorf("a warning does not come last: %+v", proposal.Patches)
		}
		isWarned = isWarned || found.Warning != ""
	}
	if !isWarned {
		t.Fatalf("no warning: %+v", o)
	}

	const closed = "def parse(text):\n    raise ValueError\n    return 5\n"
	enterTested(
		t,
		map[string]string{"lib.py": closed, "test_lib.py": "from lib import *\ndef test_it(): assert parse('') == 5\n"},
	)
	o = run(t, "fix", "--trust", "--model", tiny, "--edits", "evidence", "--apply", "--top", "50")
	if applied := tree(t)["lib.py"]; !strings.Contains(applied, "raise") ||
		!strings.Contains(o.stdout, "Warning: it deletes a check") {
		t.Errorf("%q after %+v", applied, o)
	}
}
