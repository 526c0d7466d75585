// Package lsp is bugmap in an editor: a language server that gives hints on save, their reasons on hover, and repairs
// as code actions. It is a front end of core.
//
// It scores the editor's own text, and changes no source itself. It runs a project's tests only on a command.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bugmap/app/internal/core"
)

// Options are the user's, and never come from a project.
type Options struct {
	Version string
	// Top is how many hints a file gets from the model, and a project from its tests. 0 is no limit.
	Top int
	// GuessTime is how long the model may look for unchecked repairs while the editor waits. With 0 there are none.
	GuessTime time.Duration
	// Workspace says where the decisions about any project are kept. Its Root is unused.
	Workspace core.Workspace

	// Tests says how any project's tests are run. Its Here and Paths are unused.
	Tests core.TestRequest
}

// ErrAbandoned means that the editor disconnected without asking for a shutdown.
var ErrAbandoned = errors.New("the editor left without a shutdown")

// Server serves one editor.
type Server struct {
	options Options
	editor  editor
	core    *core.Core
	work    sync.WaitGroup

	mutex     sync.Mutex // guards the rest, and is held while hints are sent, which keeps them in order
	phase     phase
	folders   []string
	documents map[uri]*document
	requests  map[jsonrpc2.ID]context.CancelFunc
	// run is the latest run of the tests, until a save outdates it. stopRun is set while one goes on.
	run     *testRun
	stopRun context.CancelFunc
}

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

// New gives a server that listens to the core. It opens nothing yet: the model waits for the first file.
func New(c *core.Core, options Options) *Server {
	s := &Server{
		core: c, options: options, documents: map[uri]*document{}, requests: map[jsonrpc2.ID]context.CancelFunc{},
	}
	c.Listen(core.Listener{Notice: s.Notify})
	return s
}

// Notify tells the user, once, of trouble that stopped nothing, such as a fallback.
func (s *Server) Notify(text string) { s.editor.warnOnce(text) }

// Serve returns when the editor has left or ctx has ended, and all work has stopped.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	stream := jsonrpc2.NewBufferedStream(pipes{in, out}, jsonrpc2.VSCodeObjectCodec{})
	<-jsonrpc2.NewConn(ctx, stream, handler(s.handle)).DisconnectNotify()
	s.mutex.Lock()
	last := s.phase
	s.phase = shutDown
	s.mutex.Unlock()
	s.work.Wait()
	if last != shutDown && ctx.Err() == nil {
		return ErrAbandoned
	}
	return nil
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

type handler func(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request)

func (h handler) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	h(ctx, conn, request)
}

// slowResult is a result that takes time, and is worked out without the lock.
type slowResult func(context.Context) (any, error)

// handle takes one message at a time, in the editor's order. Its ctx ends with the connection.
func (s *Server) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	result, err := s.dispatch(ctx, conn, request)
	slow, isSlow := result.(slowResult)
	if !isSlow {
		s.reply(ctx, conn, request, result, err)
		return
	}
	ctx, s.requests[request.ID] = context.WithCancel(ctx)
	s.work.Go(func() {
		result, err := slow(ctx)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.reply(ctx, conn, request, result, err)
		s.cancelRequest(request.ID)
	})
}

func (s *Server) reply(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request, result any, err error) {
	failure, hasCode := errors.AsType[*jsonrpc2.Error](err)
	// A reply can only fail with the connection, which ends Serve.
	switch {
	case request.Notif:
		if err != nil && (!hasCode || failure.Code == jsonrpc2.CodeInvalidParams) {
			s.editor.log(request.Method + ": " + err.Error())
		}
	case ctx.Err() != nil:
		_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: codeCancelled, Message: "it was cancelled"})
	case hasCode:
		_ = conn.ReplyWithError(ctx, request.ID, failure)
	case err != nil:
		_ = conn.ReplyWithError(
			ctx,
			request.ID,
			&jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: safeLine(err.Error())},
		)
	default:
		_ = conn.Reply(ctx, request.ID, result)
	}
}

func (s *Server) cancelRequest(id jsonrpc2.ID) {
	if cancel := s.requests[id]; cancel != nil {
		cancel()
		delete(s.requests, id)
	}
}

func (s *Server) dispatch(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	switch method := request.Method; {
	case method == "exit":
		return nil, conn.Close()
	case method == "initialize" && s.phase == starting:
		return onRequest(request, func(p initializeParams) (any, error) { return s.initialize(conn, p), nil })
	case s.phase == starting:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "the server is not initialized"}
	case method == "initialize" || s.phase == shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: method + " is not valid at this point"}
	}
	switch request.Method {
	case "initialized":
		s.work.Go(func() { s.editor.watchDecisions(ctx) })
	case "shutdown":
		s.phase = shutDown
	case "$/cancelRequest":
		return onNotification(request, func(p struct{ ID jsonrpc2.ID }) { s.cancelRequest(p.ID) })
	case "window/workDoneProgress/cancel":
		return onNotification(request, func(p progressParams) { s.editor.cancelJob(p.Token) })
	case "workspace/didChangeWorkspaceFolders":
		return onNotification(request, func(p foldersChange) {
			s.changeFolders(p.Event.Added, p.Event.Removed)
			s.readAll(ctx)
		})
	case "workspace/didChangeWatchedFiles":
		s.readAll(ctx)
	case "workspace/executeCommand":
		return onRequest(request, func(p command) (any, error) { return nil, s.execute(ctx, p) })
	case "textDocument/didOpen":
		return onNotification(request, func(p documentParams) { s.open(ctx, p) })
	case "textDocument/didChange":
		return withDocument(s, request, func(d *document, p documentParams) any { s.change(ctx, d, p); return nil })
	case "textDocument/didSave":
		return withDocument(s, request, func(d *document, _ documentParams) any { s.save(ctx, d); return nil })
	case "textDocument/didClose":
		return withDocument(s, request, func(d *document, _ documentParams) any { s.close(d); return nil })
	case "textDocument/hover":
		return withDocument(s, request, s.hover)
	case "textDocument/codeAction":
		return withDocument(s, request, s.codeActions)
	default:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "unknown method " + request.Method}
	}
	return nil, nil
}

func onRequest[P any](request *jsonrpc2.Request, answer func(P) (any, error)) (any, error) {
	var params P
	if request.Params == nil || json.Unmarshal(*request.Params, &params) != nil {
		return nil, &jsonrpc2.Error{
			Code:    jsonrpc2.CodeInvalidParams,
			Message: "invalid parameters for " + request.Method,
		}
	}
	return answer(params)
}

func onNotification[P any](request *jsonrpc2.Request, handle func(P)) (any, error) {
	return onRequest(request, func(params P) (any, error) {
		handle(params)
		return nil, nil
	})
}

// withDocument answers null for a document that is not open, or is not a file.
func withDocument(s *Server, request *jsonrpc2.Request, answer func(*document, documentParams) any) (any, error) {
	return onRequest(request, func(p documentParams) (any, error) {
		if d := s.documents[p.TextDocument.URI]; d != nil {
			return answer(d, p), nil
		}
		return nil, nil
	})
}

func (s *Server) initialize(conn *jsonrpc2.Conn, p initializeParams) any {
	if len(p.WorkspaceFolders) == 0 {
		p.WorkspaceFolders = []workspaceFolder{{p.RootURI}}
	}
	s.changeFolders(p.WorkspaceFolders, nil)
	s.phase = serving
	s.editor.connect(conn, p.Capabilities)
	return map[string]any{
		"capabilities": capabilities,
		"serverInfo":   map[string]string{"name": "bugmap", "version": s.options.Version},
	}
}
