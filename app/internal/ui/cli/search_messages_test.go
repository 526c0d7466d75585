package cli

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
	"testing"
)

// Each file has a message on its second line, and then a function that is named with the message's words.
var messageMakers = map[string]string{
	"shop.py": "def reserve(item):\n    raise ValueError(f\"only {item.stock} of {item.name} left\")\n\n" +
		"def widget_left(widget):\n    left = widget.left\n    return left\n",
	"save.py": "def save(path):\n    raise IOError(\"文件保存失败\")\n",
	"lib.rs": "fn take(n: u8, max: u8) -> String {\n    format!(\"quota {n} exceeds limit {max}\")\n}\n" +
		"fn quota_limit(quota: u8) -> u8 { quota * 2 }\n",
	"header.c": "void parse(void) {\n    fprintf(stderr, \"\\nchecksum mismatch at %ld\\n\", at);\n}\n" +
		"int checksum(int checksum) { return checksum + 1; }\n",
	"api.ts": "function check(v: string) {\n  throw new Error(`unsupported protocol ${v}`);\n}\n",
	"Table.java": "class Table { Object get(String key) {\n  throw new Error(\"Table[\" + key + \"] not found.\");\n}\n" +
		"  Table foundTable(Table found) { return found; } }\n",
	"port.go": "package a; func dial(n int) error {\n\treturn fmt.Errorf(\"port %d is busy: %w\", n, err)\n}\n" +
		"func busyPort(port int) bool { return busy[port] }\n",
}

func TestAQuotedMessageFindsTheLineThatMakesIt(t *testing.T) {
	enter(t, messageMakers)
	for about, path := range map[string]string{
		"ValueError: only 3 of widget left":               "shop.py",
		"点击按钮后提示文件保存失败":                                   "save.py",
		"Quota 5 exceeds limit 3":                         "lib.rs",
		"checksum mismatch at 12":                         "header.c",
		"It stops at start\n\nunsupported protocol 1.2.0": "api.ts",
		"Table[age] not found":                            "Table.java",
		"port 80 is busy: denied":                         "port.go",
	} {
		r := search(t, "--about", about)
		wantFirst(t, r, path+":2", "quotes this line's message")
		if r.Tests.Confidence.Strong {
			t.Errorf("%q: %+v", about, r.Tests.Confidence)
		}
	}
}

func TestACitedLineComesFirstAndItsExtensionIsNoWord(t *testing.T) {
	enter(t, map[string]string{
		"flag.go":   "package a\n\nfunc strip(args []string) []string {\n\treturn args[1:]\n}\n\nfunc Flag(flag int) int { return flag }\n",
		"goflag.go": "package a\n\nfunc GoFlag(goFlag int) int {\n\tgo run(goFlag)\n\treturn goFlag\n}\n",
	})
	for _, about := range []string{
		"flag.go:4", "Wrong, see https://example.com/a/b/blob/main/flag.go#L4-L5", "flag.go line 4", "`flag.go`, at line 4",
		"see line 4 of flag.go",
	} {
		wantFirst(t, search(t, "--about", about), "flag.go:4", "this line's number")
	}
	save(
		t,
		map[string]string{
			"c.py": "def f(a):\n    if a:\n        return a[1]\n    # Twice.\n    a *= 2\n    return a\n",
		},
	)
	wantFirst(t, search(t, "--about", "c.py:4"), "c.py:5", "this line's number")
}

func TestWordsFarApartInATableMakeNoStrongSuspect(t *testing.T) {
	var table strings.Builder
	for _, word := range strings.Fields("DATABASE CONNECTION POOL SERVER RESTART") {
		fmt.Fprintf(&table, "    '%s': 1,\n%s", word, strings.Repeat("    'OTHER': 2,\n", 10))
	}
	enter(t, map[string]string{"keywords.py": "KEYWORDS = {\n" + table.String() + "}\n", "pages.py": pages})
	r := search(t, "--about", "Database connection pool times out when the server restarts")
	if r.Findings[0].Path != "keywords.py" || r.Tests.Confidence.Strong {
		t.Errorf("%s, as %+v", r.Findings[0].Path, r.Tests.Confidence)
	}
}

func TestASavedPageOrMailGivesWhatItsTextDoes(t *testing.T) {
	const (
		title = "Saving fails"
		trace = "Traceback (most recent call last):\n  File \"save.py\", line 2, in save\n"
	)
	page := "<!DOCTYPE html><title>" + title + "</title><style>.widget { left: 0 }</style><nav>quota limit</nav><pre>" +
		html.EscapeString(trace) + "</pre></html>\n"
	mail := func(kind, body string) string {
		return "From: a@example.com\r\nSubject: =?utf-8?q?Saving_fails?=\r\nMIME-Version: 1.0\r\n" +
			"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: " + kind + "; charset=iso-8859-1\r\n" +
			"Content-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(body)) +
			"\r\n--b\r\nContent-Type: image/png\r\n\r\nwidget left\r\n--b--\r\n"
	}
	saved := map[string]string{
		"page.html": page, "plain.eml": mail("text/plain", trace), "page.eml": mail("text/html", page),
		"escaped.txt": title + "\n" + html.EscapeString(trace),
	}
	enter(t, messageMakers)
	writeAll(t, saved)
	for name := range saved {
		r := search(t, "--issue", name)
		wantFirst(t, r, "save.py:2", "frame 1")
		for _, finding := range r.Findings[1:] {
			if strings.Contains(finding.Tests.Why, "shares words") {
				t.Errorf("%s: %s: %s", name, finding.Function, finding.Tests.Why)
			}
		}
	}
	writeAll(t, map[string]string{"wide.txt": "S\x00a\x00v\x00e\x00"})
	if o := run(t, "scan", "--issue", "wide.txt"); !strings.Contains(o.stderr, "UTF-16") {
		t.Errorf("%+v", o)
	}
}

func TestAReportThatMatchesNothingLeavesTheTestsTheirSay(t *testing.T) {
	enterTested(t, map[string]string{
		"half.py":      "def half(n):\n    return n // 3\n",
		"test_half.py": "from half import half\ndef test_half():\n    assert half(4) == 2\n",
	})
	text := scanText(t, "--edits", "none", "--about", "Checkout charges too much")
	if !strings.Contains(text, "#1 half.py:2") || !strings.Contains(text, "The report is no evidence") {
		t.Error(text)
	}
}

func TestSharedReportsSayHowSureASearchIsAndThatNoModelRan(t *testing.T) {
	enter(t, messageMakers)
	for format, want := range map[string]string{"markdown": "none was run", "sarif": "). No strong suspect"} {
		text := run(t, "scan", "--about", "the widget hangs the printer", "--format", format).stdout
		if !strings.Contains(text, "No strong suspect") || !strings.Contains(text, want) {
			t.Error(text)
		}
	}
}

func TestAFixInAMovedFileIsComparedAndALargeChangeIsToldOf(t *testing.T) {
	check := func(name, operator string) string {
		return "def " + name + "(row, limit):\n    if row.size " + operator + " limit:\n        return None\n    return row\n\n" + pages
	}
	long := func(value int) string {
		return "def fill():\n" + strings.Repeat(fmt.Sprintf("    add(%d)\n", value), 40)
	}
	commitThenWrite(
		t,
		map[string]string{"old.py": check("first", ">"), "twin.py": check("second", ">"), "long.py": long(1)},
		nil,
	)
	git(t, "mv", "old.py", "new.py")
	commitAs(t, "Fix", map[string]string{"new.py": check("first", ">="), "long.py": long(2)})
	r := search(t, "--like", "HEAD")
	wantFirst(t, r, "twin.py:2", "row.size >= limit")
	if notes := strings.Join(r.Tests.Notes, "\n"); !strings.Contains(notes, "long.py:2 is too large") {
		t.Error(notes)
	}
}
