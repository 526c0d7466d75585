package source

import (
	"strings"
	"testing"
)

const notebook = `{
 "cells": [
  {"cell_type": "markdown", "source": ["# Title"]},
  {
   "cell_type": "code",
   "outputs": [{"text": ["a secret"]}],
   "source": [
    "%matplotlib inline\n",
    "def mean(v):  # \u00e9\n",
    "    return sum(v) / 2"
   ]
  },
  {"cell_type": "code", "source": "%%bash\nls"},
  {"cell_type": "code", "source": "print(mean([1]) < 2)"}
 ],
 "nbformat": 4
}
`

func TestANotebookIsReadAsItsCodeAndPatchedInPlace(t *testing.T) {
	for _, content := range []string{notebook, utf8BOM + strings.ReplaceAll(notebook, "\n", "\r\n")} {
		file, skip := Location{Path: "A.IPYNB", Text: content}.Read()
		const want = "# %% cell 2\n#matplotlib inline\ndef mean(v):  # é\n    return sum(v) / 2\n# %% cell 4\nprint(mean([1]) < 2)\n"
		if file == nil || file.Text != want {
			t.Fatalf("%+v, %v", file, skip)
		}
		if file.CellOf(4) != (CellPlace{2, 3}) || file.CellOf(6) != (CellPlace{4, 1}) || file.StoredLine(4) != 10 ||
			file.StoredLine(6) != 14 {
			t.Error(file.CellOf(4), file.CellOf(6), file.StoredLine(4), file.StoredLine(6))
		}
		divisor := strings.Index(want, "/ 2") + 2
		less := strings.Index(want, "<")
		got := file.Splice(Edit{Span{divisor, divisor + 1}, "len(v)"}, Edit{Span{less, less + 1}, "<="})
		if string(got) != strings.NewReplacer("/ 2", "/ len(v)", "<", "<=").Replace(content) {
			t.Errorf("%s", got)
		}
	}
}

func TestANotebookThatCannotBeReadSaysWhy(t *testing.T) {
	for content, why := range map[string]string{
		`{"cells": [`: "not the JSON of a notebook",
		`{"cells": [], "metadata": {"language_info": {"name": "R"}}}`: `in "R"`,
	} {
		if file, skip := (Location{Path: "a.ipynb", Text: content}).Read(); file != nil ||
			!strings.Contains(skip.Note(), why) {
			t.Errorf("%s: %v", content, skip)
		}
	}
}
