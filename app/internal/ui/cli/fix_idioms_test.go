package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheFirstPatchIsTheUsualFix(t *testing.T) {
	for name, c := range map[string]struct{ code, tests, added string }{
		"a shared list": {
			"class Cart:\n    def __init__(self, items):\n        self.items = items\n",
			"def test_own():\n    given = []\n    Cart(given).items.append(1)\n    assert given == []\n" +
				"def test_kept(): assert Cart([1]).items == [1]\n",
			`= (items\.copy\(\)|list\(items\))\n`,
		},
		"a default that is changed": {
			"def tagged(tag, tags=[]):\n    \"\"\"Adds a tag.\"\"\"\n    tags.append(tag)\n    return tags\n",
			"def test_twice(): assert (tagged(1), tagged(2)) == ([1], [2])\ndef test_given(): assert tagged(2, [1]) == [1, 2]\n",
			`Adds a tag."""\n\+    if tags is None:\n\+        tags = \[\]\n`,
		},
		"a misspelt key": {
			"def person(name):\n    return {'name': name, 'role': 'admin'}\ndef greet(name):\n    return 'Hi ' + person(name)['nmae']\n",
			"def test_greet(): assert greet('Al') == 'Hi Al'\n",
			`\+    return 'Hi ' \+ person\(name\)\['name'\]\n`,
		},
		"a misspelt attribute that is set in vain": {
			"class Cart:\n    def __init__(self):\n        self.total = 0\n    def add(self, price):\n        self.totl = self.total + price\n",
			"def test_add():\n    cart = Cart()\n    cart.add(2)\n    assert cart.total == 2\n",
			`\+        self.total = self.total \+ price\n`,
		},
		"a missing await": {
			"async def save(rows):\n    rows.append(1)\nasync def add(rows):\n    save(rows)\n    return rows\n",
			"import asyncio\ndef test_add(): assert asyncio.run(add([])) == [1]\n",
			`\+    await save\(rows\)\n`,
		},
		"zero taken for nothing": {
			"def limit(given):\n    if given:\n        return given\n    return 10\n",
			"def test_zero(): assert limit(0) == 0\ndef test_others(): assert (limit(None), limit(2)) == (10, 2)\n",
			`\+    if given is not None:\n`,
		},
	} {
		enterTested(t, map[string]string{"lib.py": c.code, "test_lib.py": "from lib import *\n" + c.tests})
		o, proposal := fixTested(t, "--model", tiny, "--edits", "evidence", "--top", "1")
		if o.exit != exitDone {
			t.Fatalf("%s: %+v", name, o)
		}
		if first := proposal.Patches[0]; !regexp.MustCompile(c.added).MatchString(first.Diff) || first.Warning != "" {
			t.Errorf("%s: %+v", name, proposal.Patches)
		}
	}
}

func TestAPatchThatStepsAroundAValueHasAWarning(t *testing.T) {
	for _, c := range []struct{ code, tests, added, warning string }{
		{
			"def size(first, second):\n    return max(first) + len(second)\n",
			"def test_none(): assert size([7, 1], None) == 9\ndef test_some(): assert size([4], [2]) == 5\n",
			"len(first)", "another value in place of the empty one",
		},
		{
			"def limit(config):\n    most = config['limit']\n    return most, len(config)\n",
			"def test_other(): assert limit({'limt': 1}) == (1, 1)\ndef test_one(): assert limit({'limit': 1}) == (1, 1)\n",
			"most = 1", "removes code from the line that failed",
		},
		{
			"def span(width, height):\n    return width + height\n",
			"def test_odd(): assert span(7, 3) == 14\ndef test_square(): assert span(5, 5) == 10\n",
			"width + width", "leaves the parameter `height` unused",
		},
	} {
		enterTested(t, map[string]string{"lib.py": c.code, "test_lib.py": "from lib import *\n" + c.tests})
		_, proposal := fixTested(t, "--model", tiny, "--edits", "evidence", "--top", "50")
		isWarned := false
		for _, found := range proposal.Patches {
			isWarned = isWarned || strings.Contains(found.Diff, c.added) && strings.Contains(found.Warning, c.warning)
		}
		if !isWarned {
			t.Errorf("%s lacks the warning %q: %+v", c.added, c.warning, proposal.Patches)
		}
	}
}
