package exercise

import (
	"strings"
	"testing"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

func TestNoBugOrDisguiseGoesIntoTestsThatStandInTheSource(t *testing.T) {
	const code = "// Sums.\n\nfunction net(a, b) {\n  const rest = a - b;\n  return rest < 0 ? 0 : rest;\n}\n\n"
	const tests = "function checkNet() {\n  const got = net(3, 1);\n  return got < 3;\n}\n\nfunction checkZero() {\n  return net(1, 1) < 1;\n}\n"
	f := &file{File: source.New("a.js", []byte(code+tests)), plugin: host.ForFile("a.js"), run: map[int]bool{}}
	for line := 1; line <= f.LineCount(); line++ {
		f.run[line] = true
	}
	f.outline = must(f.plugin.Outline(t.Context(), []byte(f.Text)))
	f.outline.Tests = []sdk.Span{{Start: len(code), End: len(f.Text)}}
	if err := f.listEdits(t.Context()); err != nil || len(f.functions) != 1 || len(f.functions[0].edits) == 0 {
		t.Fatalf("%d functions, %v", len(f.functions), err)
	}
	var all disguise
	for _, c := range changesOf(f) {
		all = append(all, choice{c, "renamed"})
	}
	if text := all.text(f); text == f.Text || !strings.HasSuffix(text, tests) {
		t.Errorf("disguised as\n%s", text)
	}
}
