package cli

import (
	"strings"
	"testing"
)

const (
	netPrice     = "def net(gross, off):\n    cut = gross * off // 100\n    return gross - cut\n"
	netPriceTest = "from prices import net\ndef test_net(): assert net(200, 10) == 180\n"
	// soundTest is of a Go package that builds. With none, a scan ends at the compiler's output.
	soundTest = "package sound\n\nimport \"testing\"\n\nfunc TestIt(t *testing.T) { t.Log() }\n"
)

func TestARevertKeepsTheInnocentLinesOfItsHunk(t *testing.T) {
	for _, edited := range []string{
		"    cut = gross * off // 100\n    cut = min(cut, 50)\n    return gross + cut\n",
		"    cut = (gross * off) // 100\n    return gross + cut\n",
		"    cut = (gross * off) // 100\n    return gross + cut\n    # All in cents.\n",
	} {
		commitThenWrite(t, map[string]string{"prices.py": netPrice, "test_prices.py": netPriceTest},
			map[string]string{"prices.py": "def net(gross, off):\n" + edited})
		if first := firstPatch(t); first.ChangedLines() != "-    return gross + cut\n+    return gross - cut" {
			t.Error(first.Diff)
		}
	}
}

func TestAMergeConflictIsNamedAndNotSettledUnasked(t *testing.T) {
	conflicted := strings.Replace(netPrice, "    return gross - cut\n",
		"<<<<<<< HEAD\n    return gross - cut\n=======\n    return max(gross - cut, 0)\n>>>>>>> other\n", 1)
	commitThenWrite(t, map[string]string{"prices.py": netPrice, "test_prices.py": netPriceTest},
		map[string]string{"prices.py": conflicted})
	wantLead(t, scanText(t), "prices.py:3 starts a merge conflict")
	o := run(t, "fix", "--trust", "--model", tiny, "--apply", "--budget", "5s")
	if tree(t)["prices.py"] != conflicted || !strings.Contains(o.stdout, "it settles a merge conflict") {
		t.Errorf("%+v", o)
	}
}

func TestPuttingBackAMovedFunctionHasAWarning(t *testing.T) {
	const fee = "def fee(net):\n    if net > 50:\n        return 0\n    return 5\n"
	const total = "def total(net):\n    return net + fee(net)\n"
	commitThenWrite(
		t,
		map[string]string{
			"cart.py":      "\n\n\n" + total + fee,
			"test_cart.py": "from cart import total\ndef test_it(): assert total(1) == 6\n",
		},
		map[string]string{
			"cart.py": "from fees import fee\n\n\n\n" + total,
			"fees.py": strings.Replace(fee, "return 5", "return FEE", 1),
		},
	)
	if warning := warningOfPatchWith(t, "+def fee(net):"); !strings.Contains(warning, "takes back your recent work") {
		t.Errorf("the warning is %q", warning)
	}
}

func TestARevertThatKeepsOtherTestsFromLoadingIsSaidToBreakThem(t *testing.T) {
	const cart = "from prices import net\ndef total():\n    return net(100, 0)\n"
	rename := strings.NewReplacer("net", "after_discount").Replace
	commitThenWrite(t, map[string]string{
		"prices.py": netPrice, "cart.py": cart, "test_prices.py": netPriceTest,
		"test_cart.py": "from cart import total\ndef test_total(): assert total() == 100\n",
	}, map[string]string{"prices.py": rename(netPrice), "cart.py": rename(cart)})
	text := scanText(t, "--budget", "10s")
	wantLead(t, text, "a failing test or a caller may be out of date")
	if !strings.Contains(text, "reverting it mends 1 failing test, but breaks 1 passing test") {
		t.Error(text)
	}
}

func TestCodeThatCannotRunIsSaidToBeTheCause(t *testing.T) {
	const (
		goCode = "package m\n\nfunc Half(n int) int { return n / 2 }\n"
		goTest = "package m\n\nimport \"testing\"\n\nfunc TestTax(t *testing.T) { t.Log(Tax(1)) }\n"
	)
	for _, c := range []struct {
		files map[string]string
		want  []string
	}{
		{
			map[string]string{"prices.py": netPrice, "test_prices.py": netPriceTest + "def test_new(:\n"},
			[]string{"test_prices.py does not parse"},
		},
		{
			map[string]string{"go.mod": goModule, "m.go": goCode, "m_test.go": goTest, "sound/s_test.go": soundTest},
			[]string{"m does not compile", "undefined: Tax"},
		},
	} {
		enterTested(t, c.files)
		o := run(t, "scan", "--trust", "--model", tiny, "--tests")
		for _, want := range c.want {
			if o.exit != exitIncomplete || !strings.Contains(o.stdout, want) || strings.Contains(o.stdout, "#1") {
				t.Errorf("want %q and no ranking: %+v", want, o)
			}
		}
	}
}

func TestACallThatNoLongerCompilesIsMended(t *testing.T) {
	enterTested(t, map[string]string{
		"go.mod": goModule, "sound/s_test.go": soundTest,
		"m.go": "package m\n\nfunc Half(number int) int {\n\treturn numbre / 2\n}\n",
		"m_test.go": "package m\n\nimport \"testing\"\n\n" +
			"func TestHalf(t *testing.T) {\n\tif Half(8) != 4 {\n\t\tt.Fail()\n\t}\n}\n",
	})
	if first := firstPatch(t); !strings.Contains(first.Diff, "+\treturn number / 2") {
		t.Error(first.Diff)
	}
}
