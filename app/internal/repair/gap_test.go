package repair

import (
	"strings"
	"testing"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func TestTheFillingIsTakenFromAWholeFunction(t *testing.T) {
	const lead = "def f(v):\n    for x in v:\n"
	file := source.New("a.py", []byte(lead+"        wrong(x)\n\n        next(x)\n    return v\n"))
	function := &sdk.Function{
		Span:      sdk.Span{End: len(file.Text)},
		Name:      "f",
		Signature: sdk.Span{End: len("def f(v):")},
	}
	q := Question{Site: &diagnose.Site{File: file, Function: function}, Span: file.LinesSpan(3, 3)}
	for code, want := range map[string]string{
		"right(x)\n": "right(x)",
		"import os\n" + lead + "        right(x)\n        next(x)\n    return v\n": "right(x), and over",
		lead + "        if x:\n            next(x)\n    return 0\n":                "if x: next(x), and over",
		lead + "        right(x)\n        next(x) + 1\n":                           "right(x) next(x) + 1",
		lead + "        next(x)\n":                                                 ", and over",
	} {
		filling, isOver := q.fillingIn(code)
		if got := strings.Join(
			strings.Fields(filling),
			" ",
		) + map[bool]string{true: ", and over"}[isOver]; got != want {
			t.Errorf("%q gives %q", code, got)
		}
	}
}
