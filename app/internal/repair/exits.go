package repair

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// closingExit returns at the end of a branch. The plugins add break and continue there.
const closingExit sdk.EditKind = "closing_exit"

// exits are those of the templates, the ones for the function's type of result first, and then the function's own
// that need no variable.
func (t templater) exits() []string {
	const mostOwn = 3
	var exits []string
	signature := t.signatureAt(t.statements[0].Start)
	for _, exit := range slices.Sorted(maps.Keys(t.TypedExits)) {
		if regexp.MustCompile(t.TypedExits[exit]).MatchString(signature) {
			exits = append(exits, exit)
		}
	}
	exits = append(exits, t.Exits...)
	most := len(exits) + mostOwn
	for _, statement := range t.statements {
		text := t.file.Slice(source.Span(statement.Span))
		isPlain := statement.Kind == sdk.Exit && !strings.Contains(text, "\n") && len(variablesOf(text)) == 0
		if isPlain && !slices.Contains(exits, text) && len(exits) < most {
			exits = append(exits, text)
		}
	}
	return exits
}

// enclosing gives the statements whose blocks hold an offset, the innermost first. It goes by indentation.
func (t templater) enclosing(offset int) (outers []sdk.Statement) {
	depth := len(t.indentAt(offset))
	for _, outer := range slices.Backward(t.statements) {
		outerDepth := len(t.indentAt(outer.Start))
		if outer.Start < offset && outerDepth < depth {
			outers = append(outers, outer)
			depth = outerDepth
		}
	}
	return outers
}

func isLoop(statement sdk.Statement) bool { return statement.Kind == sdk.Loop }

// mayLeaveBy is false for continue and break outside a loop.
func (t templater) mayLeaveBy(exit string, offset int) bool {
	needsLoop := strings.HasPrefix(exit, "continue") || strings.HasPrefix(exit, "break")
	return !needsLoop || slices.ContainsFunc(t.enclosing(offset), isLoop)
}

// endsBranch reports whether a statement is the last of a block that is no loop's. Where blocks have braces, one that
// lacks them can take no second statement.
func (t templater) endsBranch(statement sdk.Statement) bool {
	outers := t.enclosing(statement.Start)
	last := t.file.LineAt(statement.End - 1)
	if len(outers) == 0 || isLoop(outers[0]) || strings.HasSuffix(t.file.code[last], "}") {
		return false
	}
	next := last + 1
	for next < t.last && t.file.code[next] == "" {
		next++
	}
	depth := len(t.indentAt(statement.Start))
	if next > t.last || len(indentOf(t.file.Line(next))) >= depth {
		return false
	}
	header := t.file.LineAt(statement.Start) - 1
	for header > t.first && (t.file.code[header] == "" || len(indentOf(t.file.Line(header))) >= depth) {
		header--
	}
	return strings.HasSuffix(t.file.code[header], "{") || strings.HasSuffix(t.file.code[header], ":")
}

func (t templater) closingExits() (edits []proposedEdit) {
	const odds = 0.02
	exits := slices.DeleteFunc(t.exits(), func(exit string) bool {
		return !strings.HasPrefix(exit, "return") || strings.Contains(exit, "$name")
	})
	for _, statement := range t.statements {
		if statement.Kind != sdk.Simple || !t.endsBranch(statement) {
			continue
		}
		// The edit takes in the statement, so that it belongs to a line that ran.
		span := source.Span{Start: statement.Start, End: t.file.LineSpan(t.file.LineAt(statement.End-1)).End - 1}
		for i, exit := range exits {
			edit := source.Edit{Span: span, Replacement: t.file.Slice(span) + "\n" + t.indentAt(statement.Start) + exit}
			edits = append(edits, proposedEdit{edit, closingExit, odds / float64(i+1)})
		}
	}
	return edits
}
