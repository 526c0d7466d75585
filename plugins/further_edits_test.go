package plugins_test

import (
	"bytes"
	"strings"
	"testing"

	"bugmap/plugins/sdk"
)

const (
	furtherPython = `def scan(cells, low, size):
    best = 0
    seen = {}
    for i in range(1, size):
        j = low + i % size
        if cells.ready:
            best = cells[i] - cells[j]
            seen[i] = 50
        if j < 3:
            print("yes", seen[i] + cells[i])
        elif low:
            show(seen)
    return best
`
	furtherJava = `int scan(Grid grid, int low) {
  int total = low * low;
  while (low < 9) {
    if (grid.full) {
      total++;
    }
    if (low > 2) {
      low--;
    } else if (low > 1) {
      low++;
    }
    log(total);
  }
  log(low);
  return total;
}
`
	furtherGo = `package p

func scan(low int) {
	if low > 2 {
		low--
	}
	if low > 1 {
		low++
	}
	log(low)
}
`
)

func TestFurtherKindsOfEdit(t *testing.T) {
	texts := map[string]string{"py": furtherPython, "java": furtherJava, "go": furtherGo}
	for _, c := range []struct {
		ending   string
		kind     sdk.EditKind
		old, new string
	}{
		{"py", sdk.ReplaceOperator, "seen[i] = 50", "seen[i] += 50"},
		{"py", sdk.SwapKeyword, "if j", "elif j"},
		{"py", sdk.SwapKeyword, "elif", "if"},
		{"py", sdk.SwapKeyword, "if cells", "while cells"},
		{"py", sdk.ScaleConstant, "50", "500"},
		{"py", sdk.ChangeString, "yes", "Yes"},
		{"py", sdk.ForceCondition, "j < 3", "False"},
		{"py", sdk.AddCondition, "j < 3", "j < 3 or j == 0"},
		{"py", sdk.Regroup, "low + i %", "(low + i) %"},
		{"py", sdk.AddArgument, "show(seen)", "show(1, seen)"},
		{"py", sdk.DropItem, "1, size", "size"},
		{"py", sdk.SwapStatements, "best = 0\n    seen = {}", "seen = {}\n    best = 0"},
		{"py", sdk.MoveStatement, "    seen[i] = 50", "seen[i] = 50"},
		{"py", sdk.MoveStatement, "return", "    return"},
		{"py", sdk.AddJump, "= 50", "= 50\n            break"},
		{"py", sdk.SwapRepeated, "seen[i] + cells[i]", "seen[j] + cells[j]"},
		{"py", sdk.TradeVariables, "[i] - cells[j]", "[j] - cells[i]"},
		{"py", sdk.SwapFunction, "show", "print"},
		{"py", sdk.SwapExpression, "= 50", "= cells[j]"},
		{"py", sdk.ConstantToVariable, "< 3", "< size"},
		{"py", sdk.ValueToConstant, "return best", "return 0"},
		{"py", sdk.DropAccess, "- cells[j]", "- j"},
		{"py", sdk.AddCall, "cells[i] - cells[j]", "abs(cells[i] - cells[j])"},
		{"py", sdk.AddOperator, "show(seen)", "show(*seen)"},
		{"py", sdk.AddOperand, "cells[i] - cells[j]", "(cells[i] - cells[j]) % size"},
		{"py", sdk.AddIndex, "elif low", "elif seen[low]"},
		{"py", sdk.KeepExtreme, "cells[i] - cells[j]", "max(best, cells[i] - cells[j])"},
		{"java", sdk.WidenType, "int total", "long total"},
		{"java", sdk.AddCast, "low * low", "(long) low * low"},
		{"java", sdk.AddGuard, "grid.full", "grid != null && grid.full"},
		{"java", sdk.SwapKeyword, "while", "if"},
		{"java", sdk.SwapKeyword, "else if", "\n    if"},
		{"java", sdk.MoveStatement, "  log(total);\n  }", "}\n  log(total);"},
		{"java", sdk.MoveStatement, "}\n  log(low);", "  log(low);\n  }"},
		{"java", sdk.CopyStatement, "log(low);", "log(total);\n  log(low);"},
		{"go", sdk.SwapKeyword, "}\n\tif low > 1", "} else if low > 1"},
		{"go", sdk.SwapKeyword, "if low > 2", "for low > 2"},
		{"go", sdk.MoveStatement, "}\n\tlog(low)", "\tlog(low)\n\t}"},
	} {
		text, want := []byte(texts[c.ending]), []byte(strings.Replace(texts[c.ending], c.old, c.new, 1))
		edits, _, err := builtin.ForFile("f."+c.ending).Edits(t.Context(), text, whole(text), 0)
		check(err)
		found := false
		for _, edit := range edits {
			found = found || edit.Kind == c.kind && bytes.Equal(edit.Apply(text), want)
		}
		if !found {
			t.Errorf("%s: no %s turns %q into %q", c.ending, c.kind, c.old, c.new)
		}
	}
}
