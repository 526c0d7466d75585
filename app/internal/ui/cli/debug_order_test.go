package cli

import (
	"strings"
	"testing"
)

func TestATestThatFailsOnlyAfterAnotherIsTracedAndCheckedAsSuch(t *testing.T) {
	const cart = "def add(item, items=[]):\n    items.append(item)\n    return items\n"
	const tests = "from cart import add\ndef test_one():\n    assert add(1) == [1]\ndef test_two():\n    assert add(2) == [2]\n"
	const useless = "--- a/cart.py\n+++ b/cart.py\n@@ -3 +3 @@\n-    return items\n+    return list(items)\n"
	enterTested(t, nil)
	save(t, map[string]string{"cart.py": cart, "test_cart.py": tests})
	for want, o := range map[string]outcome{
		"It fails only after test_cart.py::test_one.": run(t, "debug", "--trust", "--function", "add"),
		"assert [1, 2] == [2]":                        checkDiff(t, useless),
	} {
		if !strings.Contains(o.stdout, want) {
			t.Errorf("%q is not in\n%s%s", want, o.stdout, o.stderr)
		}
	}
}
