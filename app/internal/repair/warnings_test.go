package repair

import (
	"testing"

	"bugmap/app/internal/source"
)

func TestAChangeThatDoesLessGetsAWarning(t *testing.T) {
	const guard = "if a < 0 && b {\n\treturn err\n}\n"
	for after, want := range map[string]string{
		"":                                           "it deletes a check",
		"if a < 0 && b {\n\t// return err\n}\n":      "it deletes a check",
		"if false {\n\treturn err\n}\n":              "it makes a branch dead",
		"if a < 0 && false {\n\treturn err\n}\n":     "it makes a branch dead",
		"if a < 0 {\n\treturn err\n}\n":              "it deletes a part of a check",
		"if a <= 0 && b {\n\treturn err\n}\n":        "",
		"if 0 > a && b {\n\treturn err\n}\n":         "",
		"if a < 0 && b {\n\treturn nil\n}\n" + guard: "it makes a branch dead",
		"if a < 1 {\n\treturn nil\n}\n" + guard:      "",
		"x()\n" + guard:                              "",
	} {
		if got := warningOf(source.New("a.go", []byte(guard)), source.New("a.go", []byte(after))); got != want {
			t.Errorf("%q: got %q, want %q", after, got, want)
		}
	}
}

func TestAConditionThatDecidesLessGetsAWarning(t *testing.T) {
	const itself, check, part = "it compares a value with itself", "it deletes a check", "it deletes a part of a check"
	for _, c := range []struct{ before, after, want string }{
		{"if len(a) != len(b):\n  f()\n", "if len(a) != len(a):\n  f()\n", itself},
		{"} else if (p && x.y <= z) {\n", "} else if (p && x.y <= x.y) {\n", itself},
		{"ok := a === b;\n", "ok := b === b;\n", itself},
		{"if a is not b:\n", "if a is not a:\n", itself},
		{"if a < b + 1:\n", "if a < a + 1:\n", ""},
		{"if x != x or a:\n", "if x != x or b:\n", ""},
		{"while a > 0 and b:\n", "while a > 0 and a > 0:\n", part},
		{"return (a || b);\n", "return (b || b);\n", part},
		{"return a > 0 and is_valid(b)\n", "return a > 0\n", part},
		{"return a && b && c;\n", "return b && c;\n", part},
		{"return a || b;\n", "return a;\n", ""},
		{"return a and b\n", "return a or b\n", ""},
		{"return a and b\n", "return min(a, b)\n", ""},
		{"if a && b || c {\n", "if a && b || a && c {\n", ""},
		{"if not a:\n  return []\nf()\n", "f()\n", check},
		{"if a in seen:\n  continue\n", "if a in seen:\n  pass\n", check},
		{"if (a == null) return;\nf();\n", "f();\n", check},
		{"if a:\n  return 1\n", "if a:\n  f()\n  return 1\n", ""},
		{"if a:\n  break\n", "if a:\n  continue\n", ""},
		{"for a in b:\n  f()\n  break\n", "for a in b:\n  f()\n", ""},
	} {
		got := warningOf(source.New("a", []byte(c.before)), source.New("a", []byte(c.after)))
		if got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}
