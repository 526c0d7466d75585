package cli

import (
	"strings"
	"testing"
)

const libraryDiff = "--- a/lib.py\n+++ b/lib.py\n@@ @@\n"

func TestAFileThatAnEarlierRunWroteDoesNotPassAPatch(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":      "def save():\n    open('out.txt', 'w').write('hi')\n    return 0\n",
		"test_lib.py": "from lib import save\ndef test_save():\n    assert save() == 2\n    assert open('out.txt').read() == 'hi'\n",
	})
	o := checkDiff(t, libraryDiff+"-    open('out.txt', 'w').write('hi')\n-    return 0\n+    return 2\n")
	if o.exit != exitUnmet || !strings.Contains(o.stdout, "FileNotFoundError") {
		t.Errorf("%+v", o)
	}
}

func TestWhatAnEarlierRunWroteDoesNotRejectAFix(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py":    "def add(a, b):\n    return a - b\n",
		"stock.txt": "1",
		"test_lib.py": "import os\nfrom lib import add\ndef test_add():\n    os.mkdir('out')\n" +
			"    stock = int(open('stock.txt').read())\n    open('stock.txt', 'w').write('50')\n    assert add(stock, 2) == 3\n",
	})
	o := run(t, "fix", "--trust", "--model", tiny, "--budget", "10s", "--top", "1", "--", "pytest")
	if o.exit != exitDone || !strings.Contains(o.stdout, "+    return a + b") || strings.Contains(o.stdout, "Warning") {
		t.Errorf("%+v", o)
	}
}

func TestACompilersWarningFailsAPatchIfTheTestsSaySo(t *testing.T) {
	enterTested(t, map[string]string{
		"pytest.ini":  "[pytest]\nfilterwarnings = error\n",
		"lib.py":      "def is_one(n):\n    return False\n",
		"test_lib.py": "from lib import is_one\ndef test_one(): assert is_one(1)\n",
	})
	checkDiff(t, libraryDiff+"-    return False\n+    return n is 1\n").want(t, exitUnmet, "")
	checkDiff(t, libraryDiff+"-    return False\n+    return n == 1\n").want(t, exitDone, "")
}
