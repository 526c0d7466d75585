package repair

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/source"
)

func TestAStringChangesAsTheTextsOfAFailureDiffer(t *testing.T) {
	for name, c := range map[string]struct{ code, message, want string }{
		"one place": {`'Good evning, %s'`, `assert 'Good evning, A' == 'Good evening, A'`, `'Good evening, %s'`},
		"JUnit":     {`"colour: " + c`, `expected:<colo[]r: red> but was:<colo[u]r: red>`, `"color: " + c`},
		"a part of the text": {
			`gte = 'greater or equal to'`,
			"Regex pattern did not match.\n Regex: 'Must be greater than or equal to 2'\n" +
				" Input: 'Must be greater or equal to 2 and less or equal to 3.'",
			`gte = 'greater than or equal to'`,
		},
		"a shortened text": {
			`f"{n} item in your cart"`,
			"assert 'Dear custo...t. Thank you.' == 'Dear custo...t. Thank you.'\n" +
				"  - Dear customer, there are 2 items in your cart.\n  + Dear customer, there are 2 item in your cart.",
			`f"{n} items in your cart"`,
		},
		"no quotation marks": {`Errorf("bad port %d", p)`, "a_test.go:9: got bad port 7, want invalid port 7", `Errorf("invalid port %d", p)`},
		"a value nearby":     {"`${n} kb`", `expected '12 kb' to be '12 kB'`, "`${n} kB`"},
		"several lines":      {"'''Thanks!\nTotl: {}\n'''", "  Thanks!\n- Total: 3\n+ Totl: 3", "'''Thanks!\nTotal: {}\n'''"},
		"Node's heading":     {`'Expected an number'`, "+ actual - expected\n\n+ Expected an number\n- Expected a number", `'Expected a number'`},
		"beyond ASCII":       {`"{0} några sekunder"`, `assert '2 några sekunder' == '2 sekunder'`, `"{0} sekunder"`},
	} {
		f := source.New("a", []byte(c.code))
		var got []string
		for _, edit := range textEdits(f, source.Span{End: len(c.code)}, c.message) {
			got = append(got, strings.TrimSpace(string(f.Splice(edit.Edit))))
		}
		if !slices.Contains(got, c.want) {
			t.Errorf("%s gives %q", name, got)
		}
	}
}
