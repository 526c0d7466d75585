package cli

import (
	"context"
	"encoding/json"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

type object = map[string]any

// scriptedEditor talks to a `bugmap lsp` process about the current folder, and answers no to every question.
type scriptedEditor struct {
	*testing.T
	conn  *jsonrpc2.Conn
	heard chan *jsonrpc2.Request
}

func (e *scriptedEditor) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if !request.Notif {
		_ = conn.Reply(ctx, request.ID, object{"title": "Run nothing"}) // if it is lost, await says so
	}
	e.heard <- request
}

// converse returns when the server has ended.
func converse(t *testing.T, server *exec.Cmd, talk func(*scriptedEditor)) {
	t.Helper()
	in, err := server.StdinPipe()
	check(t, err)
	out, err := server.StdoutPipe()
	check(t, err)
	server.Stderr = t.Output()
	check(t, server.Start())
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	e := &scriptedEditor{T: t, heard: make(chan *jsonrpc2.Request, 1000)}
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), e)
	check(t, e.conn.Call(t.Context(), "initialize", object{"rootUri": uriOf(".")}, nil))
	talk(e)
	check(t, e.conn.Call(t.Context(), "shutdown", nil, nil))
	check(t, e.conn.Notify(t.Context(), "exit", nil))
	<-e.conn.DisconnectNotify()
	check(t, server.Wait())
}

func uriOf(name string) string {
	path, _ := filepath.Abs(name)
	return (&url.URL{Scheme: "file", Path: path}).String()
}

// open sends a text, and then sends it changed, for which the server looks at the file.
func (e *scriptedEditor) open(name, text string) {
	document := object{"uri": uriOf(name), "text": text + "\n"}
	check(e.T, e.conn.Notify(e.Context(), "textDocument/didOpen", object{"textDocument": document}))
	check(
		e.T,
		e.conn.Notify(
			e.Context(),
			"textDocument/didChange",
			object{"textDocument": document, "contentChanges": []object{{"text": text}}},
		),
	)
}

// await skips messages until one of a method that holds some text.
func (e *scriptedEditor) await(method, text string) {
	e.Helper()
	var skipped []string
	for {
		select {
		case request := <-e.heard:
			if request.Method == method && strings.Contains(string(*request.Params), text) {
				return
			}
			skipped = append(skipped, string(*request.Params))
		case <-e.conn.DisconnectNotify():
			e.Fatalf("no %s with %q among %s", method, text, skipped)
		}
	}
}

// choose asks for the code actions of a whole file, and runs the command of the one whose title holds some text.
func (e *scriptedEditor) choose(name, title string) error {
	e.Helper()
	var actions []struct {
		Title   string
		Command json.RawMessage
	}
	params := object{"textDocument": object{"uri": uriOf(name)}, "range": object{"end": object{"line": 1000}}}
	check(e.T, e.conn.Call(e.Context(), "textDocument/codeAction", params, &actions))
	for _, action := range actions {
		if strings.Contains(action.Title, title) {
			return e.conn.Call(e.Context(), "workspace/executeCommand", action.Command, nil)
		}
	}
	e.Fatalf("no action says %q: %s", title, actions)
	return nil
}
