package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// widerHandler also catches the error that the test met.
const widerHandler sdk.EditKind = "wider_handler"

var raisedError = regexp.MustCompile(`^(?:\w+\.)*(\w*(?:Error|Exception))\b`)

// widerHandlers are for the first failing test that gives any.
func (t templater) widerHandlers() []proposedEdit {
	for _, test := range t.failing {
		if edits := t.widerHandlersFor(test); edits != nil {
			return edits
		}
	}
	return nil
}

// widerHandlersFor changes the header of each handler after the crash, as an error may be raised while another is
// handled. A header may not have run, so its edit starts at the line that crashed.
func (t templater) widerHandlersFor(test *diagnose.Test) (edits []proposedEdit) {
	const odds = 0.2
	raised := raisedError.FindStringSubmatch(test.Message)
	crash := slices.IndexFunc(t.statements, func(s sdk.Statement) bool { return t.passesThrough(test, s) })
	if raised == nil || crash < 0 {
		return nil
	}
	from := t.statements[crash].Start
	for header := t.file.LineAt(from) + 1; header <= t.last; header++ {
		group, isHandler := firstGroup(t.Handler, t.file.Line(header))
		if !isHandler {
			continue
		}
		caught := strings.Trim(t.file.Line(header)[group.Start:group.End], "()")
		start := t.file.LineSpan(header).Start
		kept := source.Span{Start: from, End: start + group.Start}
		edit := source.Edit{
			Span:        source.Span{Start: kept.Start, End: start + group.End},
			Replacement: t.file.Slice(kept) + fill(t.WiderHandler, "$errors", caught, "$error", raised[1]),
		}
		edits = append(edits, proposedEdit{edit, widerHandler, odds / float64(len(edits)+1)})
	}
	return edits
}

// catchesFault reports whether an attempt is a wider handler for an error that is itself a sign of a fault.
func (t *tester) catchesFault(a *attempt) bool {
	return a.kind == widerHandler && slices.ContainsFunc(t.failing, func(test *diagnose.Test) bool {
		return hasMessage(test, t.templatesOf(a.file()).FaultError)
	})
}
