package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/sourcegraph/jsonrpc2"

	"bugmap/app/internal/core"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// The kinds of action. An editor's light bulb shows only quick fixes.
const (
	quickFix     = "quickfix"
	sourceAction = "source.bugmap"
)

// The commands. Each takes a document's URI, and markFalseAlarm a fingerprint after it.
const (
	runTests       = "bugmap.runTests"
	stopTests      = "bugmap.stopTests"
	markFalseAlarm = "bugmap.markFalseAlarm"
)

const mostRepairs = 3

func (s *Server) codeActions(d *document, p documentParams) any {
	hints := slices.DeleteFunc(s.hintsOf(d), func(h hint) bool { return !d.buffer.Touches(p.Range, h.line) })
	commands := s.commandsFor(d, hints)
	offer := func(repairs []codeAction) []codeAction {
		return slices.DeleteFunc(
			append(repairs, commands...),
			func(a codeAction) bool { return !isWanted(a.Kind, p.Context.Only) },
		)
	}
	if len(hints) == 0 {
		return offer(nil)
	}
	line := hints[0].line
	patches := slices.DeleteFunc(
		s.run.patchesOf(d.path, d.buffer.File),
		func(found core.Patch) bool { return !d.buffer.Touches(p.Range, found.Line) },
	)
	if len(patches) == 0 {
		patches = d.guesses[line]
	}
	if len(patches) > 0 || p.Context.TriggerKind == automatic || !isWanted(quickFix, p.Context.Only) ||
		s.options.GuessTime == 0 {
		return offer(s.repairs(d, patches))
	}
	at := s.placeOf(d.path)
	buffer := d.buffer
	return slowResult(func(ctx context.Context) (any, error) {
		patches, err := s.guess(ctx, at, buffer.File, line)
		if err != nil && ctx.Err() == nil {
			s.editor.show(warningMessage, fmt.Sprintf("cannot look for repairs: %v", err))
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if d.buffer != buffer {
			return offer(nil), nil
		}
		d.guesses[line] = patches
		return offer(s.repairs(d, patches)), nil
	})
}

func isWanted(kind string, only []string) bool {
	return len(only) == 0 ||
		slices.ContainsFunc(
			only,
			func(wanted string) bool { return wanted == "" || strings.HasPrefix(kind+".", wanted+".") },
		)
}

func (s *Server) commandsFor(d *document, hints []hint) []codeAction {
	action := func(title, name string, arguments ...string) codeAction {
		return codeAction{
			Title:   title,
			Kind:    quickFix,
			Command: &command{title, name, append([]string{string(d.uri)}, arguments...)},
		}
	}
	actions := []codeAction{action("bugmap: run the tests, and look for a repair", runTests)}
	if s.stopRun != nil {
		actions[0] = action("bugmap: stop the tests", stopTests)
	}
	if len(hints) == 0 {
		actions[0].Kind = sourceAction
	}
	if len(hints) == 1 && hints[0].triage.Fingerprint != "" {
		actions = append(actions, action("bugmap: mark as a false alarm", markFalseAlarm, hints[0].triage.Fingerprint))
	}
	return actions
}

// repairs takes patches that were made for the buffer's current text.
func (s *Server) repairs(d *document, patches []core.Patch) (actions []codeAction) {
	for i, found := range patches {
		place, text := d.buffer.Replacement(found.Edits...)
		edits := []textEdit{{place, text}}
		edit := &workspaceEdit{}
		if s.editor.capabilities.Workspace.WorkspaceEdit.DocumentChanges {
			edit.DocumentChanges = []documentEdit{{versionedDocument{d.uri, d.version}, edits}}
		} else {
			edit.Changes = map[uri][]textEdit{d.uri: edits}
		}
		title := fmt.Sprintf("bugmap, %s: %s", report.Plain(found.Summary()), describe(found))
		if found.Warning != "" {
			title += " (warning: " + found.Warning + ")"
		} else if found.MayBeLucky() {
			title += " (it may pass by luck)"
		}
		actions = append(
			actions,
			codeAction{
				Title:       title,
				Kind:        quickFix,
				Edit:        edit,
				IsPreferred: i == 0 && found.IsRecommended(),
			},
		)
	}
	return actions
}

// describe shows the lines that a patch writes, from near where they first differ.
func describe(found core.Patch) string {
	const widest, lead = 72, 40
	before := source.New("", found.Before)
	after := source.New("", found.After)
	hunks, _ := patch.Hunks(before, after)
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var parts []string
	for _, h := range hunks {
		old := squeeze(before.Lines(h.Line, h.Line+h.Deleted-1))
		code := squeeze(after.Lines(h.NewLine, h.NewLine+h.Inserted-1))
		verb := "write "
		switch {
		case code == "":
			verb = "drop "
			code = old
			old = ""
		case old == "":
			verb = "add "
		case old == code:
			verb = "reindent "
			old = ""
		}
		same := source.Edit{Span: source.Span{End: len(old)}, Replacement: code}.Narrow(old).Start
		if width := runewidth.StringWidth(code[:same]); width > lead && runewidth.StringWidth(code) > widest {
			code = runewidth.TruncateLeft(code, width-lead, "…")
		}
		parts = append(parts, verb+quote(runewidth.Truncate(code, widest, "…")))
	}
	return strings.Join(parts, " and ")
}

// guess gives the patches for the likely slips at and around a line. It runs nothing.
func (s *Server) guess(ctx context.Context, at place, file *source.File, line int) ([]core.Patch, error) {
	if !at.isOnDisk(file) {
		return nil, fmt.Errorf("%s is not saved, or not in UTF-8 or UTF-16, or is a link out of the project", at.name)
	}
	j := s.editor.startJob(ctx)
	defer j.end()
	if _, err := s.core.OpenEngine(j.ctx, j.downloading); err != nil {
		return nil, err
	}
	j.progress("Reading edits", 0, 0)
	patches, err := s.core.GuessAt(
		j.ctx,
		at.root,
		sdk.Frame{File: at.name, Line: line},
		s.options.GuessTime,
		mostRepairs,
	)
	return madeFor(file, patches), err
}

func madeFor(file *source.File, patches []core.Patch) []core.Patch {
	return slices.DeleteFunc(
		slices.Clone(patches),
		func(found core.Patch) bool { return source.Decode(found.Before) != file.Text },
	)
}

func (s *Server) execute(ctx context.Context, c command) error {
	var d *document
	if len(c.Arguments) > 0 {
		d = s.documents[uri(c.Arguments[0])]
	}
	switch {
	case c.Command == stopTests:
		if s.stopRun != nil {
			s.stopRun()
		}
		return nil
	case c.Command == runTests && d != nil:
		return s.startTests(ctx, s.placeOf(d.path))
	case c.Command == markFalseAlarm && d != nil && len(c.Arguments) == 2:
		return s.markFalseAlarm(ctx, d, c.Arguments[1])
	}
	return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "unknown command, or its file is not open"}
}
