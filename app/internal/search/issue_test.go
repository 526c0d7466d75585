package search

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestAReportIsDividedAndLosesWhatIsNoEvidence(t *testing.T) {
	parsed := parseIssue("<!-- Thanks for\nreporting -->\n### Describe the bug\n`parse_header` drops a tab\n\n" +
		"- [x] I searched the tracker\n**Steps**\nSee https://example.com/a/b/blob/main/web/head.py#L7 and https://example.com/faq\n" +
		"```py\nparse_header(text)\n```\n>>> lines = 2\n  File \"web/head.py\", line 9, in split\n" +
		"numpy: 1.26.4\nrequests==2.31.0\nscipy        None\nOn 3 May 2026, a user wrote:\n> the cache is slow\n\nIt is new.\n")
	for name, pair := range map[string][2][]string{
		"title":  {parsed.title, {"`parse_header` drops a tab"}},
		"prose":  {parsed.prose, {"See web/head.py#L7 and ", "It is new."}},
		"code":   {parsed.code, {"parse_header(text)", ">>> lines = 2"}},
		"trace":  {parsed.trace, {`  File "web/head.py", line 9, in split`}},
		"quoted": {parsed.quoted, {"parse_header"}},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("the %s is %q", name, pair[0])
		}
	}
}

func TestAMailsSubjectIsItsTitle(t *testing.T) {
	parsed := parseIssue("From: a@example.com\nSubject: totals are wrong\nDate: Monday\n\nSince the update.\n")
	if !slices.Equal(parsed.lines(), []string{"totals are wrong", "Since the update."}) {
		t.Errorf("%q", parsed.lines())
	}
}

func TestAReportMustHaveWordsAndALimitedSize(t *testing.T) {
	for text, want := range map[string]error{
		"":                                   ErrEmpty,
		"<!-- say more -->\n## Steps\n---\n": ErrEmpty,
		strings.Repeat("a ", IssueLimit/2+1): ErrTooLong,
		"# Totals are wrong":                 nil,
	} {
		if err := CheckIssue(text); !errors.Is(err, want) {
			t.Errorf("%.30q: %v", text, err)
		}
	}
}

func TestNamesShareTermsHoweverTheyAreSpelt(t *testing.T) {
	v := newVocabulary()
	for _, pair := range [][2]string{{"max_size", "maxsize"}, {"HTTPServer", "servers"}, {"parseHeader", "parsing"}} {
		if counted := newQuery(v, v.wordsOf(pair[0])).count(v.wordsOf(pair[1])); len(counted.numbers) != 1 {
			t.Errorf("%q share %d terms", pair, len(counted.numbers))
		}
	}
}

func TestCommonTermsAreThoseOfManyProjects(t *testing.T) {
	reports := map[string][]string{"zoo": {"zebra expected", "zebra crash"}}
	for _, project := range strings.Fields("a b c d e f g") {
		reports[project] = []string{"expected"}
	}
	if common := CommonTerms(reports); len(common) != 1 || common["expect"] != 0.94 {
		t.Error(common)
	}
}

func TestWhatOnlyLooksLikeBoilerplateIsKept(t *testing.T) {
	for _, report := range []string{
		"Wrong\nrebate returns 0.5 instead of 95", "Wrong\nThe rebate is 10.5 times too large", "Wrong\nrebate: 0.5",
		"Wrong\nrebate: None", "Wrong\nIt fails when a<b.\n\nSee rebate\n\n>>> x", "Wrong\n`<!--` and rebate and `-->`",
		"Date: the rebate is swapped", "**The rebate is wrong**", "## The rebate is wrong",
		"Wrong\n**The rebate is lost**", "Wrong\n- [ ] `rebate` divides by ten", "Wrong\nX-Price: rebate",
		"调用rebate时出错", "Crash\n\x1b[31mrebate\x1b[0m failed", `12:00 {"title":"Wrong","body":"Steps:\nrebate is low"}`,
		`File "C:\new\rebate\a.py", line 3`,
	} {
		kept := strings.Join(parseIssue(report).lines(), "\n")
		if !slices.Contains(source.Identifier.FindAllString(kept, -1), "rebate") {
			t.Errorf("%q is read as %q", report, kept)
		}
	}
}

func TestBoilerplateIsDroppedInEveryForm(t *testing.T) {
	for _, report := range []string{
		"Return-Path: <a@example.com>\nReceived: by a\n\tand b\nSubject: Wrong", "**Describe the bug**\nWrong",
		"Wrong\nPython 3.11.4 (main, Jun 7 2023)", "Wrong\nnumpy version: 1.26", "Wrong\nnumpy: 1.26\nscipy: None",
		"Wrong\nTraceback (most recent call last):", "Wrong\n<details open><img width=3 src=\"a.png\"></details>",
	} {
		if kept := parseIssue(report).lines(); !slices.Equal(kept, []string{"Wrong"}) {
			t.Errorf("%q is read as %q", report, kept)
		}
	}
}

func TestAReportOnMailOrHTMLIsNotTakenForIt(t *testing.T) {
	for _, report := range []string{
		"Bug: the body is lost\nContent-Transfer-Encoding: base64\n\nis the header that it fails on.\n",
		"<html> is dropped from <html><body></body></html> by `clean`",
		"A title shows &quot; twice",
	} {
		if text, err := Decode(report); text != report || err != nil {
			t.Errorf("%q became %q, %v", report, text, err)
		}
	}
}
