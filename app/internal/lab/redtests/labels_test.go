package redtests

import (
	"slices"
	"strings"
	"testing"

	"bugmap/app/internal/core"
)

func TestOnlyWhatWasWrongIsLabelledFaulty(t *testing.T) {
	const (
		python = "import os\n\nSIZES = [\n    1,\n    3,\n]\n\n\ndef first(a):\n    a.open()\n\n\ndef second(b):\n    return b\n"
		goCode = "package p\n\nimport (\n\t\"os\"\n)\n\nfunc first() {\n\tos.Exit(1)\n}\n\nfunc second() {\n\tfirst()\n}\n"
	)
	c := must(core.New(core.Options{}))
	defer c.Close()
	for _, test := range []struct {
		name, file, text, old, new string
		faulty, supporting         []int
	}{
		{"a changed line", "a.py", python, "return b", "return -b", []int{14}, nil},
		{"a guard", "a.py", python, "    return b", "    check(b)\n    return b", []int{14}, nil},
		{"an entry of a table", "a.py", python, "    3,", "    2,\n    3,", []int{5}, nil},
		{"the end of a function", "a.py", python, "open()\n", "open()\n    a.close()\n", []int{10}, nil},
		{"a changed import", "a.py", python, "import os", "import os, sys", nil, []int{1}},
		{"a new constant", "a.py", python, "SIZES", "MOST = 3\nSIZES", nil, []int{3}},
		{"a new function", "a.py", python, "def second", "def helper():\n    pass\n\n\ndef second", nil, []int{13}},
		{"an import in a block", "a.go", goCode, "\t\"os\"", "\t\"io\"\n\t\"os\"", nil, []int{4}},
	} {
		fixed := strings.Replace(test.text, test.old, test.new, 1)
		got := must(labelsOf(t.Context(), c.Plugins().ForFile(test.file), test.text, fixed))
		if !slices.Equal(got.faulty, test.faulty) || !slices.Equal(got.supporting, test.supporting) {
			t.Errorf("%s: %+v", test.name, got)
		}
	}
}
