package lsp

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"bugmap/app/internal/report"
)

// editor is the client, to which the server sends notifications and requests. It is safe for concurrent use.
type editor struct {
	// conn and capabilities are set once, before any work starts.
	conn         *jsonrpc2.Conn
	capabilities clientCapabilities

	mutex    sync.Mutex
	warnings []string
	jobs     sync.Map // from a token to its context.CancelFunc
}

// connect also sends the warnings that came before the connection.
func (e *editor) connect(conn *jsonrpc2.Conn, capabilities clientCapabilities) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.conn = conn
	e.capabilities = capabilities
	for _, text := range e.warnings {
		e.show(warningMessage, text)
	}
}

func (e *editor) send(method string, params any) {
	_ = e.conn.Notify(context.Background(), method, params) // it can only fail with the connection, which ends Serve
}

// safeLine makes one harmless line of a project's text. VS Code would turn a Markdown link in a message into a button
// that runs a command.
func safeLine(text string) string {
	return strings.ReplaceAll(report.Plain(strings.Join(strings.Fields(text), " ")), "](", "] (")
}

func (e *editor) show(kind messageType, text string) {
	e.send("window/showMessage", message{Type: kind, Message: "bugmap: " + safeLine(text)})
}

func (e *editor) log(text string) {
	e.send("window/logMessage", message{Type: infoMessage, Message: safeLine(text)})
}

// warnOnce shows a text the first time, and after that only logs it.
func (e *editor) warnOnce(text string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if slices.Contains(e.warnings, text) {
		if e.conn != nil {
			e.log(text)
		}
		return
	}
	e.warnings = append(e.warnings, text)
	if e.conn != nil {
		e.show(warningMessage, text)
	}
}

// ask lists no before yes, as some editors choose the first on Enter. The error is that of an editor that
// cannot ask.
func (e *editor) ask(ctx context.Context, question, no, yes string) (bool, error) {
	var chosen answer
	err := e.conn.Call(
		ctx,
		"window/showMessageRequest",
		message{warningMessage, "bugmap: " + safeLine(question), []answer{{no}, {yes}}},
		&chosen,
	)
	return err == nil && chosen.Title == yes, err
}

func (e *editor) watchDecisions(ctx context.Context) {
	if e.capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		_ = e.conn.Call(ctx, "client/registerCapability", decisionWatcher, nil) // without it, the next save reads them
	}
}

// progressInterval is also how long work goes on before it is shown at all.
const progressInterval = 300 * time.Millisecond

// job is work whose progress the editor shows, and which the user can cancel there.
type job struct {
	editor *editor
	ctx    context.Context
	cancel context.CancelFunc
	token  string

	mutex      sync.Mutex
	lastReport time.Time
	isShown    bool
}

func (e *editor) startJob(ctx context.Context) *job {
	j := &job{editor: e, token: rand.Text(), lastReport: time.Now()}
	j.ctx, j.cancel = context.WithCancel(ctx)
	e.jobs.Store(j.token, j.cancel)
	return j
}

func (e *editor) cancelJob(token string) {
	if cancel, found := e.jobs.Load(token); found {
		cancel.(context.CancelFunc)()
	}
}

// progress waits for the editor at first, so it must not be called under the server's lock. A total of 0 is not known.
func (j *job) progress(stage string, done, total int64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !j.editor.capabilities.Window.WorkDoneProgress || time.Since(j.lastReport) < progressInterval {
		return
	}
	j.lastReport = time.Now()
	value := &progressValue{
		Kind:        "report",
		Message:     safeLine(stage),
		Cancellable: true,
		Percentage:  new(100 * min(done, total) / max(total, 1)),
	}
	if !j.isShown {
		if j.editor.conn.Call(j.ctx, "window/workDoneProgress/create", progressParams{Token: j.token}, nil) != nil {
			return
		}
		j.isShown = true
		value.Kind = "begin"
		value.Title = "bugmap"
	}
	j.editor.send("$/progress", progressParams{j.token, value})
}

func (j *job) end() {
	j.cancel()
	j.editor.jobs.Delete(j.token)
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.isShown {
		j.editor.send("$/progress", progressParams{j.token, &progressValue{Kind: "end"}})
	}
}
