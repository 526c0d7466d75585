package repair

import (
	"testing"

	"bugmap/app/internal/source"
)

func TestAChangeThatDoesLessGetsAWarning(t *testing.T) {
	const guard = "if a < 0 && b {\n\treturn err\n}\n"
	for after, want := range map[string]string{
		"":                                       "it deletes a check",
		"if a < 0 && b {\n\t// return err\n}\n":  "it deletes a check",
		"if false {\n\treturn err\n}\n":          "it makes a branch dead",
		"if a < 0 && false {\n\treturn err\n}\n": "it makes a branch dead",
		"if a < 0 {\n\treturn err\n}\n":          "it deletes a part of a check",
		"if a <= 0 && b {\n\treturn err\n}\n":    "",
		"if 0 > a && b {\n\treturn err\n}\n":     "",
		"x()\n" + guard:                          "",
	} {
		if got := warningOf(source.New("a.go", []byte(guard)), source.New("a.go", []byte(after))); got != want {
			t.Errorf("%q: got %q, want %q", after, got, want)
		}
	}
}
