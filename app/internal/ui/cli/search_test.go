package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bugmap/app/internal/lab/issues"
	"bugmap/app/internal/report"
)

const (
	headers = `def parse_header(line):
    name, value = cut(line)
    return name.lower(), value


def cut(line):
    if ":" not in line:
        raise ValueError(f"no colon in {line!r}, so it cannot be split")
    at = line.index(":")
    return line[:at], line[at + 2:]


def write_cookie(jar, key):
    if key not in jar:
        return ""
    return key + "=" + jar[key]
`
	pages = `def first_rows(rows, size):
    last = len(rows) - 1
    return [rows[i] for i in range(1, last) if i < size]


def describe(page):
    return page.title.strip()


def first_cells(cells, size):
    last = len(cells) - 1
    return [cells[i] for i in range(1, last) if i < size]
`
)

// search names no model, and has none to download.
func search(t *testing.T, flags ...string) report.Report {
	t.Helper()
	return run(t, append([]string{"scan", "--format", "json"}, flags...)...).report(t)
}

func wantFirst(t *testing.T, r report.Report, place, reason string) {
	t.Helper()
	first := r.Findings[0]
	if fmt.Sprintf("%s:%d", first.Path, first.Line.Line) != place || !strings.Contains(first.Tests.Why, reason) {
		t.Errorf("%s:%d is first, as %q; want %s, as %q", first.Path, first.Line.Line, first.Tests.Why, place, reason)
	}
}

func TestAReportFindsCodeByWhatItQuotesNamesOrTraces(t *testing.T) {
	enter(
		t,
		map[string]string{
			"headers.py":      headers,
			"pages.py":        pages,
			"test_headers.py": "def test_colon_split(): pass\n",
		},
	)
	wantFirst(
		t,
		search(t, "--about", "ValueError: no colon in 'Host', so it cannot be split"),
		"headers.py:8",
		"this line's message",
	)
	wantFirst(
		t,
		search(t, "--about", "wrong at https://example.com/o/r/blob/main/pages.py#L7"),
		"pages.py:7",
		"this line's number",
	)

	named := search(t, "--about", "`write_cookie` gives nothing")
	if first := named.Findings[0]; first.Function != "write_cookie" ||
		!strings.Contains(first.Tests.Why, "names `write_cookie`") ||
		!named.Tests.Confidence.Strong ||
		!named.Tests.ByIssue ||
		named.Device != "none" {
		t.Errorf("%+v, %+v", first, named.Tests)
	}
	called := search(t, "--about", "parse_header loses a letter")
	if second := called.Findings[1]; second.Function != "cut" ||
		!strings.Contains(second.Tests.Why, "`parse_header`, which") {
		t.Errorf("%+v", second.Tests)
	}
	// The line's number is of another version.
	traced := search(t, "--about", "It crashes\nTraceback (most recent call last):\n"+
		"  File \"/srv/app/pages.py\", line 2, in describe\nAttributeError: None")
	if first := traced.Findings[0]; first.Function != "describe" || !strings.Contains(first.Tests.Why, "frame 1") {
		t.Errorf("%+v", first)
	}
}

func TestAReportIsTheSameHoweverItIsSavedOrPadded(t *testing.T) {
	const clean = "Cookie is lost\n\nThe key is in the jar.\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	reports := map[string]string{
		"clean.md": clean, "crlf.md": "\ufeff\r\n" + strings.ReplaceAll(clean, "\n", "\r\n"), "utf16.txt": utf16,
		"padded.md": "<!-- Describe the page -->\n" + clean + "### Rows\n- [x] I read the header\ncells==1.2.3\n" +
			"On 3 May 2026, a user wrote:\n> first rows\n",
	}
	enter(t, map[string]string{"headers.py": headers, "pages.py": pages})
	writeAll(t, reports)
	want := search(t, "--issue", "clean.md")
	for name := range reports {
		if got := search(t, "--issue", name); !reflect.DeepEqual(got.Files, want.Files) || len(got.Files) != 2 {
			t.Errorf("%s gives %+v", name, got.Findings)
		}
	}
}

func TestASearchThatCannotWorkSaysWhy(t *testing.T) {
	enter(t, map[string]string{
		"headers.py": headers,
		"empty.md":   " \n",
		"form.md":    "<!-- x -->\n### Steps\n",
		"long.md":    strings.Repeat("a ", 1<<20),
	})
	for want, flags := range map[string][]string{
		"the report is empty":      {"--issue", "empty.md"},
		"say what goes wrong":      {"--about", ""},
		"the report has no words":  {"--issue", "form.md"},
		"long.md is over 1 MiB":    {"--issue", "long.md"},
		"no word of the report":    {"--about", "zebra quagga"},
		"gone.md":                  {"--issue", "gone.md"},
		"cannot both read":         {"--issue", "-", "--trace", "-"},
		"line 4 of headers.py has": {"--like", "headers.py:4"},
		"is not in the project":    {"--like", "../other.py:1"},
		"can be no commit":         {"--like", "HEAD"},
		"--like is empty":          {"--like", ""},
		"may be given only once":   {"--about", "cookie", "--about", "header"},
	} {
		if o := run(t, append([]string{"scan"}, flags...)...); o.exit != exitFailed ||
			!strings.Contains(o.stderr, want) {
			t.Errorf("%q: want %q in %+v", flags, want, o)
		}
	}
}

func TestAReportsTextNeverReachesTheTerminal(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers})
	o := run(t, "scan", "--about", "cookie \x1b[2J\x1b]0;jar\x07 key")
	if o.exit != exitDone || strings.ContainsAny(o.stdout+o.stderr, "\x1b\x07") ||
		!strings.Contains(o.stdout, "write_cookie") {
		t.Errorf("%+v", o)
	}
}

func commitAs(t *testing.T, message string, files map[string]string) {
	t.Helper()
	writeAll(t, files)
	git(t, "add", ".")
	git(t, "commit", "-qm", message)
}

func TestAPastCommitLendsItsWords(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "pages.py": pages})
	git(t, "init", "-q")
	commitAll(t)
	commitAs(
		t,
		"Keep the login alive",
		map[string]string{"headers.py": strings.Replace(headers, `key + "="`, `str(key) + "="`, 1)},
	)
	commitAs(t, "Tidy", map[string]string{"pages.py": pages + "\nSIZE = 3\n"})
	const about = "the login is not kept alive for a line"
	weightOfCookie := func(r report.Report) float64 {
		for _, finding := range r.Findings {
			if finding.Function == "write_cookie" {
				return finding.Tests.Weights["commits"]
			}
		}
		return -1
	}
	if with, without := weightOfCookie(
		search(t, "--about", about),
	), weightOfCookie(
		search(t, "--about", about, "--no-history"),
	); with < 1 ||
		without != 0 {
		t.Errorf("history adds %v, and none adds %v", with, without)
	}
}

func TestAReportJoinsFailingTests(t *testing.T) {
	const code = "def gross(a):\n    return a * 2\n\n\ndef shipping(a):\n    return a * 3\n\n\ndef unused_rebate(a):\n    return a\n"
	enterTested(t, map[string]string{
		"sums.py":      code,
		"test_sums.py": "from sums import *\ndef test_it():\n    assert gross(1) + shipping(1) == 99\n",
	})
	for _, function := range []string{"gross", "shipping"} {
		r := scanTested(t, "--tests", "--edits", "none", "--about", "`"+function+"` is too low, unlike the rebate")
		first := r.Findings[0]
		if first.Function != function || !strings.Contains(first.Tests.Why, "failing") ||
			!strings.Contains(first.Tests.Why, "report names") ||
			len(r.Findings) != 2 {
			t.Errorf("for %s: %+v, %+v", function, r.Findings, first.Tests)
		}
	}
}

func TestAKnownFaultFindsItsTwin(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "pages.py": pages})
	const preview = "would make it `return [cells[i] for i in range(0, last) if i < size]`"
	wantFirst(t, search(t, "--like", "pages.py:3"), "pages.py:12", "it resembles pages.py:3")
	if o := run(t, "scan", "--like", "pages.py:7"); o.exit != exitDone ||
		!strings.Contains(o.stdout, "No other code resembles") {
		t.Errorf("%+v", o)
	}

	git(t, "init", "-q")
	commitAll(t)
	fixed := strings.Replace(pages, "range(1,", "range(0,", 1)
	writeAll(t, map[string]string{"pages.py": fixed})
	wantFirst(t, search(t, "--like", "pages.py:3"), "pages.py:12", preview)
	commitAs(t, "Fix the first row", nil)
	commitAs(t, "Add imports", map[string]string{"pages.py": "import os\nimport re\nimport sys\n" + fixed})
	r := search(t, "--like", "HEAD~")
	wantFirst(t, r, "pages.py:15", preview)
	for _, finding := range r.Findings {
		if finding.Function == "first_rows" {
			t.Errorf("the fixed place is listed: %+v", finding)
		}
	}
}

func TestEvalMeasuresBothSearches(t *testing.T) {
	enter(t, map[string]string{"headers.py": headers, "pages.py": pages})
	git(t, "init", "-q")
	commitAll(t)
	commitAs(
		t,
		"Fix write_cookie for a missing key",
		map[string]string{"headers.py": strings.Replace(headers, `return ""`, "return None", 1)},
	)
	commitAs(t, "Fix the zebra", map[string]string{"pages.py": strings.ReplaceAll(pages, "range(1,", "range(0,")})
	measure := func(flags ...string) (result issues.Result) {
		t.Helper()
		o := run(t, append([]string{"eval", "--format", "json"}, flags...)...)
		if err := json.Unmarshal([]byte(o.stdout), &result); err != nil || o.exit != exitDone {
			t.Fatalf("%v in %+v", err, o)
		}
		return result
	}
	// The second message matches nothing, which is a miss.
	if all := measure("--issues", "--from-history", ".").Groups[0]; all.Cases != 2 ||
		all.Methods["bugmap"]["function_top1"].Mean != 0.5 {
		t.Errorf("%+v", all)
	}
	if all := measure("--like", "--from-history", ".").Groups[0]; all.Cases != 1 ||
		all.Methods["bugmap"]["top1"].Mean != 1 {
		t.Errorf("%+v", all)
	}

	here, _ := os.Getwd()
	known := issues.Case{
		ID: "known", Repository: filepath.Base(here), Commit: "HEAD", Report: "describe keeps the title's spaces",
		Patch: "--- a/pages.py\n+++ b/pages.py\n@@ -7 +7 @@\n-    return page.title.strip()\n+    return page.title\n",
	}
	missing := known
	missing.ID = "missing"
	missing.Repository = "no/clone"
	first, _ := json.Marshal(known)
	second, _ := json.Marshal(missing)
	writeAll(t, map[string]string{"set.jsonl": string(first) + "\n" + string(second)})
	result := measure("--issues", "--clones", "..", "set.jsonl")
	if len(result.LeftOut) != 1 || result.LeftOut[0].ID != "missing" ||
		result.Groups[0].Methods["bugmap"]["line_top1"].Mean != 1 {
		t.Errorf("%+v", result)
	}
}
