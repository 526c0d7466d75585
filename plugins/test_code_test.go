package plugins_test

import (
	"slices"
	"strings"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// withoutMarks takes « and » out of a fixture, and gives the spans that they stood around.
func withoutMarks(fixture []byte) (text []byte, marked []sdk.Span) {
	for _, r := range string(fixture) {
		switch r {
		case '«':
			marked = append(marked, sdk.Span{Start: len(text)})
		case '»':
			marked[len(marked)-1].End = len(text)
		default:
			text = append(text, string(r)...)
		}
	}
	return text, marked
}

func TestTestCodeIsMarkedAndNeverEdited(t *testing.T) {
	forFixtures(t, "tests", func(t *testing.T, plugin *plugins.Plugin, fixture []byte) {
		text, want := withoutMarks(fixture)
		outline := must(plugin.Outline(t.Context(), text))
		for _, span := range outline.Tests {
			if !slices.Contains(want, span) {
				t.Errorf("marked as a test: %q", text[span.Start:span.End])
			}
		}
		for _, span := range want {
			if !slices.Contains(outline.Tests, span) {
				t.Errorf("not marked as a test: %q", text[span.Start:span.End])
			}
		}
		edits, _, err := plugin.Edits(t.Context(), text, whole(text), 0)
		check(err)
		isAllTests := len(want) == 1 && want[0].Start == 0
		if len(edits) == 0 && !isAllTests {
			t.Error("the other code has no edits")
		}
		for _, edit := range edits {
			if outline.TouchesTests(edit.Span) {
				t.Errorf("line %d: %s edits a test", lineAt(text, edit.Start), edit.Kind)
			}
		}
	})
}

// An editor asks for the outline of a file that is half written.
func TestEveryPrefixOfTestCodeIsOutlined(t *testing.T) {
	forFixtures(t, "tests", func(t *testing.T, plugin *plugins.Plugin, fixture []byte) {
		text, _ := withoutMarks(fixture)
		for end := 0; end < len(text); end += 23 {
			if _, err := plugin.Outline(t.Context(), text[:end]); err != nil {
				t.Fatalf("the first %d bytes: %v", end, err)
			}
		}
	})
}

func TestDeepConditionsDoNotOverflow(t *testing.T) {
	const depth = 20_000
	for name, text := range map[string]string{
		"a.rs": "#[cfg(" + strings.Repeat("all(", depth) + "unix" + strings.Repeat(")", depth) + ")]\nfn f() {}\n",
		"a.js": "if (a" + strings.Repeat(" && a", depth) + ") f();\n",
	} {
		outline, err := builtin.ForFile(name).Outline(t.Context(), []byte(text))
		if err != nil || len(outline.Tests) > 0 {
			t.Errorf("%s: %v, or it has tests", name, err)
		}
	}
}
