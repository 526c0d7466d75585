package lsp

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"bugmap/app/internal/source"
)

// These are the parts of the protocol's messages, in version 3.17, that bugmap reads or writes.

type initializeParams struct {
	RootURI          uri                `json:"rootUri"`
	WorkspaceFolders []workspaceFolder  `json:"workspaceFolders"`
	Capabilities     clientCapabilities `json:"capabilities"`
}

// clientCapabilities are the editor's.
type clientCapabilities struct {
	Window    struct{ WorkDoneProgress bool }
	Workspace struct {
		WorkspaceEdit         struct{ DocumentChanges bool }
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
	}
}

type workspaceFolder struct {
	URI uri `json:"uri"`
}

type foldersChange struct {
	Event struct{ Added, Removed []workspaceFolder }
}

type versionedDocument struct {
	URI     uri `json:"uri"`
	Version int `json:"version"`
}

// documentParams serves every message about one document.
type documentParams struct {
	TextDocument struct {
		versionedDocument
		Text string
	}
	ContentChanges []struct{ Text string }
	Position       source.Position
	Range          source.Range
	Context        struct {
		Only        []string
		TriggerKind int
	}
}

// automatic is the TriggerKind of a request that only follows the cursor.
const automatic = 2

type severity int

const (
	warningSeverity severity = 2
	hintSeverity    severity = 4
)

type diagnostic struct {
	Range    source.Range `json:"range"`
	Severity severity     `json:"severity"`
	Source   string       `json:"source"`
	Message  string       `json:"message"`
}

type published struct {
	URI         uri          `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type hover struct {
	Range    source.Range `json:"range"`
	Contents markup       `json:"contents"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type codeAction struct {
	Title       string         `json:"title"`
	Kind        string         `json:"kind"`
	IsPreferred bool           `json:"isPreferred,omitempty"`
	Edit        *workspaceEdit `json:"edit,omitempty"`
	Command     *command       `json:"command,omitempty"`
}

type command struct {
	Title     string   `json:"title"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

type workspaceEdit struct {
	Changes         map[uri][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentEdit     `json:"documentChanges,omitempty"`
}

type documentEdit struct {
	TextDocument versionedDocument `json:"textDocument"`
	Edits        []textEdit        `json:"edits"`
}

type textEdit struct {
	Range   source.Range `json:"range"`
	NewText string       `json:"newText"`
}

type messageType int

const (
	errorMessage messageType = iota + 1
	warningMessage
	infoMessage
)

type message struct {
	Type    messageType `json:"type"`
	Message string      `json:"message"`
	Actions []answer    `json:"actions,omitempty"`
}

type answer struct {
	Title string `json:"title"`
}

type progressParams struct {
	Token string         `json:"token"`
	Value *progressValue `json:"value,omitempty"`
}

type progressValue struct {
	Kind        string `json:"kind"`
	Title       string `json:"title,omitempty"`
	Message     string `json:"message,omitempty"`
	Percentage  *int64 `json:"percentage,omitempty"`
	Cancellable bool   `json:"cancellable,omitempty"`
}

// The protocol's own codes for errors.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
)

// capabilities are the server's. Whole texts are sent on each change, and positions are in UTF-16, which every editor
// knows.
var capabilities = json.RawMessage(`{
	"textDocumentSync": {"openClose": true, "change": 1, "save": true},
	"hoverProvider": true,
	"codeActionProvider": {"codeActionKinds": ["` + quickFix + `", "` + sourceAction + `"]},
	"executeCommandProvider": {"commands": ["` + runTests + `", "` + stopTests + `", "` + markFalseAlarm + `"]},
	"workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
}`)

// decisionWatcher asks to be told when another program changes a project's triage or settings.
var decisionWatcher = json.RawMessage(`{"registrations": [{
	"id": "decisions", "method": "workspace/didChangeWatchedFiles",
	"registerOptions": {"watchers": [{"globPattern":
	"**/.bugmap/*"}]}
}]}`)

type uri string

func uriOf(path string) uri {
	return uri((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
}

// path is "" for anything but a file on this machine.
func (u uri) path() string {
	parsed, err := url.Parse(string(u))
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" || parsed.Path == "" {
		return ""
	}
	if runtime.GOOS == "windows" {
		return filepath.Clean(parsed.Path[1:])
	}
	return filepath.Clean(parsed.Path)
}
