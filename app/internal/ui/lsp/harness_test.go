package lsp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun/sandbox"
	"bugmap/plugins"
)

var tiny, _ = filepath.Abs("../../../../model/testdata/tiny")

func TestMain(m *testing.M) {
	plugins.HandOver()
	sandbox.HandOver()
	os.Exit(m.Run())
}

type object = map[string]any

// client stands in for an editor that has one folder open.
type client struct {
	*testing.T
	root   string
	server *Server
	conn   *jsonrpc2.Conn
	// served gives what Serve returned, once it has.
	served func() error
	// heard has the server's messages, in order. answer is the button that the user presses, if any.
	heard  chan *jsonrpc2.Request
	answer string
}

// setup is what a test may adjust.
type setup struct {
	Options
	Engine core.EngineOptions
}

// connect starts a server with the tiny model, which is not yet initialized.
func connect(t *testing.T, files map[string]string, adjust func(*setup)) *client {
	t.Helper()
	c := &client{T: t, root: realFolder(t.TempDir()), heard: make(chan *jsonrpc2.Request, 1000)}
	for name, content := range files {
		c.write(name, content)
	}
	options := setup{
		Options: Options{GuessTime: time.Minute},
		Engine:  core.EngineOptions{Model: tiny, Probe: core.NoProbe, Device: "cpu"},
	}
	if adjust != nil {
		adjust(&options)
	}
	t.Setenv("BUGMAP_PLUGINS", t.TempDir())
	product, err := core.New(core.Options{Home: t.TempDir(), Engine: options.Engine, NoCache: true})
	c.must(err)
	serverIn, clientOut, err := os.Pipe()
	c.must(err)
	clientIn, serverOut, err := os.Pipe()
	c.must(err)
	c.server = New(product, options.Options)
	c.served = sync.OnceValue(func() error { return c.server.Serve(context.Background(), serverIn, serverOut) })
	go func() { _ = c.served() }()
	c.conn = jsonrpc2.NewConn(
		context.Background(),
		jsonrpc2.NewBufferedStream(pipes{clientIn, clientOut}, jsonrpc2.VSCodeObjectCodec{}),
		handler(c.hear),
	)
	t.Cleanup(func() {
		clientOut.Close()
		_ = c.served()
		serverOut.Close()
		c.must(product.Close())
	})
	return c
}

func start(t *testing.T, files map[string]string, adjust func(*setup)) *client {
	t.Helper()
	c := connect(t, files, adjust)
	c.call(
		"initialize",
		object{"rootUri": uriOf(c.root), "capabilities": object{"window": object{"workDoneProgress": true}}},
		nil,
	)
	return c
}

func (c *client) hear(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	switch {
	case request.Method == "window/showMessageRequest" && c.answer == "":
		_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound})
	case !request.Notif:
		_ = conn.Reply(ctx, request.ID, answer{c.answer})
	}
	c.heard <- request
}

func (c *client) must(err error) {
	if c.Helper(); err != nil {
		c.Fatal(err)
	}
}

func (c *client) write(name, content string) {
	c.must(os.MkdirAll(filepath.Dir(filepath.Join(c.root, name)), 0o700))
	c.must(os.WriteFile(filepath.Join(c.root, name), []byte(content), 0o600))
}

func (c *client) call(method string, params, result any) {
	c.Helper()
	c.must(c.conn.Call(c.Context(), method, params, result))
}

func (c *client) uri(name string) uri { return uriOf(filepath.Join(c.root, name)) }

func (c *client) tell(event, name, text string) {
	document := object{"uri": c.uri(name), "version": 1, "text": text}
	c.must(
		c.conn.Notify(
			c.Context(),
			"textDocument/"+event,
			object{"textDocument": document, "contentChanges": []object{{"text": text}}},
		),
	)
}

// await skips messages until one of a method that holds some text.
func await[P any](c *client, method, text string) (params P) {
	c.Helper()
	var skipped []string
	for timeout := time.After(3 * time.Minute); ; {
		select {
		case request := <-c.heard:
			if request.Method == method && strings.Contains(string(*request.Params), text) {
				c.must(json.Unmarshal(*request.Params, &params))
				return params
			}
			skipped = append(skipped, string(*request.Params))
		case <-timeout:
			c.Fatalf("no %s with %q among %s", method, text, skipped)
		}
	}
}

// hints waits for the next that are sent for a file.
func (c *client) hints(name string) []diagnostic {
	c.Helper()
	return await[published](c, publishDiagnostics, string(c.uri(name))).Diagnostics
}

// open gives a file's first hints.
func (c *client) open(name string) []diagnostic {
	c.Helper()
	content, err := os.ReadFile(filepath.Join(c.root, name))
	c.must(err)
	c.tell("didOpen", name, string(content))
	return c.hints(name)
}

func (c *client) hover(name string, line int) (reasons *hover) {
	c.Helper()
	c.call(
		"textDocument/hover",
		object{"textDocument": object{"uri": c.uri(name)}, "position": source.Position{Line: line}},
		&reasons,
	)
	return reasons
}

const invoked = 1

func (c *client) actions(name string, at source.Range, trigger int) (actions []codeAction) {
	c.Helper()
	c.call(
		"textDocument/codeAction",
		object{"textDocument": object{"uri": c.uri(name)}, "range": at, "context": object{"triggerKind": trigger}},
		&actions,
	)
	return actions
}

func (c *client) choose(actions []codeAction, title string) {
	c.Helper()
	i := slices.IndexFunc(actions, func(a codeAction) bool { return strings.Contains(a.Title, title) })
	if i < 0 {
		c.Fatalf("no action says %q: %+v", title, actions)
	}
	c.call("workspace/executeCommand", actions[i].Command, nil)
}

func linesOf(hints []diagnostic) (lines []int) {
	for _, h := range hints {
		lines = append(lines, h.Range.Start.Line)
	}
	return lines
}
