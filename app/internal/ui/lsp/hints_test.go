package lsp

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
)

// lambdas has three findings, on lines 0, 2 and 4, whatever the model.
const lambdas = "def one(a): return '😀' + a\n\ndef two(a, b): return a - b\n\ndef three(c): return c[0] * 3\n"

func (c *client) wantLines(hints []diagnostic, want ...int) {
	if c.Helper(); !slices.Equal(linesOf(hints), want) {
		c.Fatalf("want hints on %v: %+v", want, hints)
	}
}

func TestHintsFollowTheirLinesUntilTheNextSave(t *testing.T) {
	const name = "größe 100%.py"
	c := start(t, map[string]string{name: lambdas}, nil)
	hints := c.open(name)
	if c.wantLines(hints, 0, 2, 4); hints[0].Range.End.Character != 27 || hints[0].Severity != hintSeverity ||
		!strings.Contains(hints[0].Message, "of one") {
		t.Errorf("%+v", hints[0])
	}
	edited := "# New.\n" + strings.Replace(lambdas, "a - b", "b - a", 1)
	c.tell("didChange", name, edited)
	c.wantLines(c.hints(name), 1, 5)
	if reasons := c.hover(name, 5); reasons == nil || !strings.Contains(reasons.Contents.Value, "of three") ||
		!strings.Contains(reasons.Contents.Value, "nats") {
		t.Errorf("the reasons are %+v", reasons)
	}
	if reasons := c.hover(name, 3); reasons != nil {
		t.Errorf("an edited line has the reasons %+v", reasons)
	}
	c.tell("didSave", name, "")
	c.wantLines(c.hints(name), 1, 3, 5)

	c.write(name, lambdas) // as git would, after which an editor reloads the file
	c.tell("didChange", name, lambdas)
	c.wantLines(c.hints(name), 0, 4)
	c.wantLines(c.hints(name), 0, 2, 4)
	c.tell("didClose", name, "")
	c.wantLines(c.hints(name))
}

func TestAFalseAlarmStaysQuiet(t *testing.T) {
	c := start(t, map[string]string{"a.py": lambdas, "copy.py": lambdas}, func(o *setup) { o.Top = 2 })
	hints := c.open("a.py")
	c.choose(c.actions("a.py", hints[0].Range, automatic), "false alarm")
	kept := hints[1].Range.Start.Line
	c.wantLines(c.hints("a.py"), kept)
	decisions, err := (project.Workspace{Root: c.root}).Triage()
	if err != nil || len(decisions) != 1 || decisions[0].Path != "a.py" || decisions[0].Verdict != project.FalseAlarm {
		t.Fatalf("%+v, %v", decisions, err)
	}
	c.wantLines(c.open("copy.py"), linesOf(hints)...)

	c.must(os.Remove(filepath.Join(c.root, "a.py")))
	c.write("renamed.py", "\n"+strings.ReplaceAll(lambdas, "\n", "\r\n"))
	c.wantLines(c.open("renamed.py"), kept+1)

	decisions[0].Verdict, decisions[0].Comment = project.Bug, "See [this](command:quit)."
	err = project.Workspace{Root: c.root}.UpdateTriage(func([]project.Decision) ([]project.Decision, error) {
		return decisions, nil // as the app would
	})
	c.must(err)
	c.must(c.conn.Notify(t.Context(), "workspace/didChangeWatchedFiles", object{}))
	if bug := c.hints("renamed.py")[0]; bug.Severity != warningSeverity ||
		!strings.Contains(c.hover("renamed.py", bug.Range.Start.Line).Contents.Value, "`See [this](command:quit).`") {
		t.Errorf("%+v", bug)
	}
}

func TestAFileWithNoHintsSaysWhy(t *testing.T) {
	c := start(t, nil, nil)
	for name, want := range map[string]struct{ text, method, why string }{
		"a.min.js":       {"a = 1\n", "window/logMessage", "named .min"},
		"../library.py":  {lambdas, "window/logMessage", "outside the open folders"},
		"[a](command:b)": {strings.Repeat("a", source.SizeLimit), "window/showMessage", "[a] (command:b) is over the limit"},
	} {
		c.tell("didOpen", name, want.text)
		await[message](c, want.method, want.why)
		c.wantLines(c.hints(name))
	}
	c.must(
		c.conn.Notify(
			t.Context(),
			"textDocument/didOpen",
			object{"textDocument": object{"uri": "untitled:1", "text": lambdas}},
		),
	)
	await[message](c, "window/logMessage", "untitled:1 is not scored")
}

func TestAMissingModelIsToldOfAndTriedAgain(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "model")
	c := start(t, map[string]string{"a.py": lambdas}, func(o *setup) { o.Engine.Model = folder })
	c.tell("didOpen", "a.py", lambdas)
	await[message](c, "window/showMessage", "there are no hints")
	c.wantLines(c.hints("a.py"))
	c.must(os.CopyFS(folder, os.DirFS(tiny)))
	c.tell("didSave", "a.py", "")
	c.wantLines(c.hints("a.py"), 0, 2, 4)
}

func TestTheLifeOfAConnection(t *testing.T) {
	c := connect(t, nil, nil)
	refused := func(method string, params any, want int64) {
		t.Helper()
		if failure, ok := errors.AsType[*jsonrpc2.Error](c.conn.Call(t.Context(), method, params, nil)); !ok ||
			failure.Code != want {
			t.Errorf("%s: want code %d, got %v", method, want, failure)
		}
	}
	c.server.Notify("before the editor came")
	refused("textDocument/hover", object{}, codeNotInitialized)
	c.call("initialize", object{"rootUri": nil}, nil)
	await[message](c, "window/showMessage", "before the editor came")
	refused("initialize", object{}, jsonrpc2.CodeInvalidRequest)
	refused("textDocument/rename", object{}, jsonrpc2.CodeMethodNotFound)
	refused("textDocument/hover", object{"position": "here"}, jsonrpc2.CodeInvalidParams)
	refused(
		"workspace/executeCommand",
		command{Command: runTests, Arguments: []string{string(c.uri("unopened.py"))}},
		jsonrpc2.CodeInvalidParams,
	)
	c.call("shutdown", nil, nil)
	refused("textDocument/hover", object{}, jsonrpc2.CodeInvalidRequest)
	c.must(c.conn.Notify(t.Context(), "exit", nil))
	c.must(c.served())

	c = start(t, nil, nil)
	c.must(c.conn.Notify(t.Context(), "exit", nil))
	if err := c.served(); !errors.Is(err, ErrAbandoned) {
		t.Error(err)
	}
}
