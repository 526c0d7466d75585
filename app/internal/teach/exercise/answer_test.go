package exercise

import (
	"fmt"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestTheNamedLineIsReadAsStudentsWriteIt(t *testing.T) {
	editable := []string{"shop/cart.py", "shop/util.py", "lib/util.py", "my code/a b.py"}
	given := handout{"tests/test_cart.py": {}}
	for answer, want := range map[string]string{
		"shop/cart.py:7":                      "shop/cart.py:7",
		"The bug is in shop/cart.py:7.":       "shop/cart.py:7",
		"Answer: CART.py, line 7":             "shop/cart.py:7",
		"- **shop/cart.py:7**":                "shop/cart.py:7",
		"“shop/cart.py” : line 7":             "shop/cart.py:7",
		`C:\Users\Ann\shop\cart.py:7:12`:      "shop/cart.py:7",
		"./cart.py:7 - 2 should be 3":         "shop/cart.py:7",
		"# shop/cart.py:7":                    "shop/cart.py:7",
		"# cart.py:3\ncart.py:7":              "shop/cart.py:7",
		"cart.py:7\nI changed / on line 7":    "shop/cart.py:7",
		"cart.py:7, by test_cart.py:12":       "shop/cart.py:7",
		"cart.py:7\nshop/cart.py:7":           "shop/cart.py:7",
		"in my code/a b.py:2":                 "my code/a b.py:2",
		"lib/util.py:2":                       "lib/util.py:2",
		"test_cart.py:12":                     "tests/test_cart.py:12",
		"":                                    errNoAnswer.Error(),
		"util.py:2":                           "could be shop/util.py or lib/util.py",
		"cart.py:7, cart.py:9, lib/util.py:2": "names 3 lines",
		"cart.py:4-5":                         "names 2 lines",
		"cart.py:4 or 5":                      "names 2 lines",
		"cart.py:20-29 is where it is":        "names 2 lines",
		"cart.py line 8 or line 17":           "names 2 lines",
		"It is at cart.py:2 or 11 I think":    "names 2 lines",
		"line 8 or line 17 of cart.py":        "names 2 lines",
		"It is on line 7 of shop/cart.py.":    "shop/cart.py:7",
		"# cart.py:7\nThanks!":                "shop/cart.py:7",
		"kart.py:7":                           "has no FILE:LINE of the handout",
		"other/cart.py:7":                     "has no FILE:LINE of the handout",
	} {
		place, err := namedLine(answerForm+answer+"\n", given, editable)
		got := place.String()
		if err != nil {
			got = err.Error()
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%q gave %q, not %q", answer, got, want)
		}
	}
}

func TestFormsThatDisagreeNameNoLine(t *testing.T) {
	for _, form := range handIn(t, map[string]string{
		"draft/src/café.py": fixedShop, "draft/ANSWER.txt": "café.py:1", "final/src/café.py": fixedShop, "final/ANSWER.txt": "café.py:2",
	}) {
		s := must(readSubmission(form, handoutOf(shop), shopCode))
		if _, err := namedLine(s.answers, handoutOf(shop), shopCode); err == nil ||
			!strings.Contains(err.Error(), "names 2 lines") {
			t.Errorf("%s: %v", form, err)
		}
	}
}

func TestAStudentIsFoundUnderTheNameThatASystemGivesTheirFolder(t *testing.T) {
	for _, name := range []string{"Bob Jr", "BOB JR.", "Bob Jr._81_assignsubmission_file_"} {
		if studentKey(name) != studentKey("Bob Jr.") {
			t.Errorf("%q is taken for %q", name, studentKey(name))
		}
	}
	for roster, want := range map[string]string{"Bob\nBob.\n": "would share a folder", "Jos\xe9\n": "as UTF-8"} {
		if _, err := Roster(roster); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", roster, err)
		}
	}
}

func TestASpreadsheetIsARosterIfItHasOneColumn(t *testing.T) {
	for text, want := range map[string]string{
		"\"Lee, Ann\",\r\n\r\nBob,\r\n": "Lee, Ann|Bob<nil>",
		"Name,Email\nAnn,a@x.org\n":     "has several columns",
		"Name;Email\nAnn;a@x.org\n":     "has several columns",
	} {
		students, err := RosterOfCSV(text)
		if got := fmt.Sprint(strings.Join(students, "|"), err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestALineThatItsOwnFileQuotesGetsNoBug(t *testing.T) {
	file := source.New(
		"a.py",
		[]byte("def f(w, h):\n    'It is: return w * h / 2 + 1'\n    print(w * h / 2 + 1)\n    return w * h / 2 + 1\n"),
	)
	if h := (handout{}); !h.isQuoted(file, "a.py", 4, nil) || h.isQuoted(file, "a.py", 3, nil) {
		t.Error("only line 4 is quoted")
	}
}
