package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestALaterBlockIsUsedThoughTheServerThenFails(t *testing.T) {
	enterTested(t, map[string]string{"shelf.py": shelf, "test_shelf.py": shelfTests})
	const reply = "The fault:\n```python\nreturn text\n```\nMended:\n```python\nimport re\n\ndef label(title):\n" +
		"\t# ... as before\n\ttext = title.upper()\n\treturn re.sub(' ', '-', text)\n```\n"
	calls := 0
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls++
		if calls > 1 {
			w.WriteHeader(http.StatusPaymentRequired)
			return
		}
		for line := range strings.Lines(reply) {
			content, _ := json.Marshal(line)
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\n", content)
		}
	}))
	defer mock.Close()
	o, proposal := fixWith(t, mock.URL, "--apply")
	want := "import re\n\n" + strings.Replace(shelf, "return text", "return re.sub(' ', '-', text)", 1)
	got := tree(t)["shelf.py"]
	if got != want || proposal.Patches[0].Line != 7 || !strings.Contains(proposal.Written.Error, "402") {
		t.Errorf("got %q after %+v", got, o)
	}
}

func TestAChangeThatFixesSomeTestsIsSaidToBreakOthers(t *testing.T) {
	enterTested(t, map[string]string{
		"lib.py": "def size(n):\n    return 1\n",
		"test_lib.py": "from lib import size\ndef test_one(): assert size(1) == 1\n" +
			"def test_two(): assert size(2) == 2\ndef test_many(): assert size(3) == 7\n",
	})
	o := checkDiff(t, "--- a/lib.py\n+++ b/lib.py\n@@ @@\n-    return 1\n+    return 2\n")
	const want = "The patch passes some, but breaks 1 test: 1 pass, of which 1 failed before.\n" +
		"Still failing: test_lib.py::test_many\nBroken: test_lib.py::test_one\n"
	if o.exit != exitUnmet || !strings.HasPrefix(o.stdout, want) {
		t.Errorf("%+v", o)
	}
	address, _ := scripted(t, "```python\ndef size(n):\n    return 2\n```")
	o, proposal := fixWith(t, address, "--samples", "1")
	const note = "A rewrite at lib.py:2 fixes 1 failing test but breaks test_lib.py::test_one, so it is not shown."
	if len(proposal.Patches) > 0 || !strings.Contains(o.stdout, note) {
		t.Errorf("%+v", o)
	}
}
