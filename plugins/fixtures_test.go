package plugins_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// forFixtures runs test on each file in a folder of testdata, and fails if a built-in plugin has none.
func forFixtures(t *testing.T, folder string, test func(*testing.T, *plugins.Plugin, []byte)) {
	untested := builtin.Plugins()
	for _, path := range must(filepath.Glob(filepath.Join("testdata", folder, "*"))) {
		plugin := builtin.ForFile(path)
		untested = slices.DeleteFunc(untested, func(p *plugins.Plugin) bool { return p == plugin })
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, plugin, must(os.ReadFile(path))) })
	}
	for _, plugin := range untested {
		t.Errorf("%s has no fixture in %s", plugin.Manifest().Name, folder)
	}
}

// lineAt counts from 1.
func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

var wantComment = regexp.MustCompile(`^(?:#|//) want (.*)`)

// A comment "want a; b+2" lists all that starts on its line. "+2" says that b ends two lines further down.
func TestOutlineFixtures(t *testing.T) {
	forFixtures(t, "outline", func(t *testing.T, plugin *plugins.Plugin, text []byte) {
		outline := must(plugin.Outline(t.Context(), text))
		got, want := describeByLine(text, outline), map[int][]string{}
		for _, comment := range outline.Comments {
			if match := wantComment.FindSubmatch(text[comment.Start:comment.End]); match != nil {
				want[lineAt(text, comment.Start)] = strings.Split(string(match[1]), "; ")
			}
		}
		if written := bytes.Count(text, []byte(" want ")); len(want) != written {
			t.Errorf("found %d of the %d comments", len(want), written)
		}
		for line := range lineAt(text, len(text)) + 1 {
			slices.Sort(got[line])
			if slices.Sort(want[line]); !slices.Equal(got[line], want[line]) {
				t.Errorf("line %d: got %q, want %q", line, got[line], want[line])
			}
		}
	})
}

func describeByLine(text []byte, outline *sdk.Outline) map[int][]string {
	byLine := map[int][]string{}
	add := func(what string, spans ...sdk.Span) {
		for _, span := range spans {
			first, last := lineAt(text, span.Start), lineAt(text, span.End)
			byLine[first] = append(byLine[first], strings.TrimSuffix(fmt.Sprintf("%s+%d", what, last-first), "+0"))
		}
	}
	for _, f := range outline.Functions {
		add(strings.TrimSpace(fmt.Sprint(f.Kind, " ", strings.TrimPrefix(f.Owner+"."+f.Name, "."))), f.Span)
	}
	for _, statement := range outline.Statements {
		add(string(statement.Kind), statement.Span)
	}
	add("block", outline.Blocks...)
	add("docstring", outline.Docstrings...)
	add("error", outline.Errors...)
	return byLine
}

var (
	editComment = regexp.MustCompile(`^\s*(?:#|//) (\w+)(?: (\w+))?: ?(.*)`)
	basicKinds  = []sdk.EditKind{
		sdk.SwapOperator, sdk.SwapVariable, sdk.SwapMember, sdk.SwapConstant, sdk.AddOne, sdk.SubtractOne,
		sdk.NegateCondition, sdk.SwapArguments, sdk.SwapOperands, sdk.SwapItems, sdk.SwapBuiltin, sdk.SwapJump,
		sdk.DropOperand, sdk.DropOperator, sdk.DropCall, sdk.DropStatement,
	}
)

// Comments speak of the last line of code above them. "KIND: LINE" says that an edit of that kind gives that line.
// "names x: a b" says that the line's first x is swapped for a, for b, and for nothing else.
func TestEditFixtures(t *testing.T) {
	forFixtures(t, "edits", func(t *testing.T, plugin *plugins.Plugin, text []byte) {
		unseen := slices.Clone(basicKinds)
		var code sdk.Span
		for _, line := range must(new(sdk.Outline).Units(text, sdk.ByLine)) {
			match := editComment.FindStringSubmatch(string(text[line.Start:line.End]))
			if match == nil {
				code = line
				continue
			}
			edits, _, err := plugin.Edits(t.Context(), text, code, 0)
			check(err)
			if kind := sdk.EditKind(match[1]); kind == "names" {
				wantNames(t, text, code, edits, match[2], strings.Fields(match[3]))
			} else {
				wantLine(t, text, code, edits, kind, match[3])
				unseen = slices.DeleteFunc(unseen, func(k sdk.EditKind) bool { return k == kind })
			}
		}
		if len(unseen) > 0 {
			t.Errorf("no comment expects %v", unseen)
		}
	})
}

func wantLine(t *testing.T, text []byte, line sdk.Span, edits []sdk.Edit, kind sdk.EditKind, want string) {
	var got []string
	for _, edit := range edits {
		if edited := edit.Apply(text); edit.Kind == kind {
			got = append(got, string(bytes.TrimSpace(edited[line.Start:line.End+len(edited)-len(text)])))
		}
	}
	if !slices.Contains(got, want) {
		t.Errorf("line %d: %s gives %q, and not %q", lineAt(text, line.Start), kind, got, want)
	}
}

func wantNames(t *testing.T, text []byte, line sdk.Span, edits []sdk.Edit, variable string, want []string) {
	start := line.Start + regexp.MustCompile(`\b` + variable + `\b`).FindIndex(text[line.Start:])[0]
	var got []string
	for _, edit := range edits {
		if edit.Kind == sdk.SwapVariable && edit.Start == start {
			got = append(got, string(edit.Replacement))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("line %d: %s is swapped for %q, want %q", lineAt(text, start), variable, got, want)
	}
}

// The suite parses the edits again, holds them to their span, and compares scores with those of sdk.Aggregate.
func TestBuiltinsConform(t *testing.T) {
	forFixtures(t, "edits", func(t *testing.T, plugin *plugins.Plugin, text []byte) {
		t.Parallel()
		wantConforming(t, plugin, plugins.Sample{Name: "fixture", Text: text})
	})
}

func wantConforming(t *testing.T, plugin *plugins.Plugin, samples ...plugins.Sample) {
	results := must(plugin.Check(t.Context(), samples...))
	if len(results) < 10 {
		t.Errorf("only %d rules were tried", len(results))
	}
	for _, result := range results {
		if result.Err != nil {
			t.Errorf("%s: %v", result.Rule, result.Err)
		}
	}
}

func TestSignatureAndBody(t *testing.T) {
	text := []byte("@cache\ndef f(a,\n      b) -> int:  # why\n    return a\n")
	outline := must(builtin.ForFile("f.py").Outline(t.Context(), text))
	f := outline.Functions[0]
	if got := string(text[f.Signature.Start:f.Signature.End]); got != "@cache\ndef f(a,\n      b) -> int:" {
		t.Errorf("signature %q", got)
	}
	if got := string(text[f.Body.Start:f.Body.End]); got != "return a" {
		t.Errorf("body %q", got)
	}
	if header, block := outline.FunctionOf(
		f.Signature,
	), outline.FunctionOf(
		outline.Blocks[0],
	); header != -1 ||
		block != 0 {
		t.Errorf("the signature is in function %d and the block in %d", header, block)
	}
}

func TestEditsKeepInvalidBytes(t *testing.T) {
	text := []byte("f('\xff\xc3', 'é')\n")
	edits, _, err := builtin.ForFile("f.py").Edits(t.Context(), text, whole(text), 0)
	check(err)
	wantLine(t, text, whole(text), edits, sdk.SwapArguments, "f('é', '\xff\xc3')")
}

func TestDeepTreesDoNotOverflow(t *testing.T) {
	text := []byte("int f(int x) {\n" + strings.Repeat("if (x) x++; else\n", 20_000) + "return x;\n}\n")
	outline := must(builtin.ForFile("f.c").Outline(t.Context(), text))
	if got, want := len(outline.Blocks), 2*20_000+1; got != want {
		t.Errorf("%d blocks, want %d", got, want)
	}
}
