package repair

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// These fill in a language's [sdk.Templates].
const (
	earlyExit     sdk.EditKind = "early_exit"     // leaves before a statement, if a variable of it has no value
	skipStatement sdk.EditKind = "skip_statement" // runs a statement only if one has
	expectedError sdk.EditKind = "expected_error" // raises the error that the test demands, for a bad argument
	widerHandler  sdk.EditKind = "wider_handler"  // also catches the error that the test met
)

// templater makes the edits of one function.
type templater struct {
	sdk.Templates
	file        *diagnose.File
	first, last int
	failing     *diagnose.Test
	statements  []sdk.Statement
}

func templateEdits(templates sdk.Templates, f *diagnose.File, first, last int, failing *diagnose.Test) []proposedEdit {
	t := templater{Templates: templates, file: f, first: first, last: last, failing: failing}
	for _, statement := range f.Outline.Statements {
		line := f.LineAt(statement.Start)
		startsLine := statement.Start == f.LineSpan(line).Start+len(indentOf(f.Line(line)))
		if line > first && line <= last && startsLine && f.HeaderOf(line) > 0 {
			t.statements = append(t.statements, statement)
		}
	}
	if t.Guard == "" || len(t.statements) == 0 {
		return nil
	}
	return slices.Concat(t.guards(), t.expectedErrors(), t.widerHandlers())
}

func fill(template string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(template)
}

// firstGroup gives where a pattern's first group is. A plugin's patterns were checked when it was loaded.
func firstGroup(pattern, text string) (group source.Span, isFound bool) {
	found := regexp.MustCompile(pattern).FindStringSubmatchIndex(text)
	if len(found) < 4 || found[2] < 0 {
		return group, false
	}
	return source.Span{Start: found[2], End: found[3]}, true
}

// guard gives a guard that starts where a statement does, with no newline at its end.
func (t templater) guard(statement sdk.Statement, condition, body string) string {
	line := t.file.LineAt(statement.Start)
	indent := indentOf(t.file.Line(line))
	outer := indentOf(t.file.Line(t.file.HeaderOf(line)))
	level := strings.TrimPrefix(indentOf(t.file.Line(t.file.LineAt(t.statements[0].Start))), outer)
	level = cmp.Or(level, "\t")
	return fill(
		strings.TrimSuffix(t.Guard, "\n"),
		"\n",
		"\n"+indent,
		"\t",
		level,
		"$condition",
		condition,
		"$body",
		body,
	)
}

func (t templater) guardBefore(statement sdk.Statement, condition, body string) source.Edit {
	indent := indentOf(t.file.Line(t.file.LineAt(statement.Start)))
	at := source.Span{Start: statement.Start, End: statement.Start}
	return source.Edit{Span: at, Replacement: t.guard(statement, condition, body) + "\n" + indent}
}

// variablesIn gives the first few variables of a statement that the function has met before it.
func (t templater) variablesIn(statement sdk.Statement) (names []string) {
	const most = 3
	earlier := source.Identifier.FindAllString(t.file.Text[t.file.LineSpan(t.first).Start:statement.Start], -1)
	for _, name := range variablesOf(t.file.Slice(source.Span(statement.Span))) {
		if slices.Contains(earlier, name) && len(names) < most {
			names = append(names, name)
		}
	}
	return names
}

// exits are those of the templates, and then the function's own that need no variable.
func (t templater) exits() []string {
	const mostOwn = 3
	exits := slices.Clone(t.Exits)
	for _, statement := range t.statements {
		text := t.file.Slice(source.Span(statement.Span))
		isPlain := statement.Kind == sdk.Exit && !strings.Contains(text, "\n") && len(variablesOf(text)) == 0
		if isPlain && !slices.Contains(exits, text) && len(exits) < len(t.Exits)+mostOwn {
			exits = append(exits, text)
		}
	}
	return exits
}

// guards are far likelier where the test crashed. Each list has its likeliest template first.
func (t templater) guards() (edits []proposedEdit) {
	const usualOdds, oddsAtCrash = 0.002, 0.04
	exits := t.exits()
	for _, statement := range t.statements {
		text := t.file.Slice(source.Span(statement.Span))
		if statement.Kind == sdk.Case || statement.Kind == sdk.Definition || strings.HasPrefix(text, "el") {
			continue
		}
		odds := usualOdds
		if t.crashedIn(statement) {
			odds = oddsAtCrash
		}
		for _, name := range t.variablesIn(statement) {
			for i, absent := range t.Absent {
				for j, exit := range exits {
					edit := t.guardBefore(statement, fill(absent, "$name", name), fill(exit, "$name", name))
					edits = append(edits, proposedEdit{edit, earlyExit, odds / float64((i+1)*(j+1))})
				}
			}
			if statement.Kind != sdk.Simple || strings.Contains(text, "\n") {
				continue
			}
			for i, present := range t.Present {
				edit := source.Edit{
					Span:        source.Span(statement.Span),
					Replacement: t.guard(statement, fill(present, "$name", name), text),
				}
				edits = append(edits, proposedEdit{edit, skipStatement, odds / float64(i+2)})
			}
		}
	}
	return edits
}

func (t templater) crashedIn(statement sdk.Statement) bool {
	return slices.ContainsFunc(t.failing.Frames, func(frame sdk.Frame) bool {
		return frame.File == t.file.Path && frame.Line >= t.file.LineAt(statement.Start) &&
			frame.Line <= t.file.LineAt(statement.End-1)
	})
}

// expectedErrors check each parameter before the first statement that runs.
func (t templater) expectedErrors() (edits []proposedEdit) {
	const odds = 0.05
	demand := t.failing.Assertion + "\n" + t.failing.Message
	group, isFound := firstGroup(t.ExpectsError, demand)
	at := slices.IndexFunc(t.statements, func(statement sdk.Statement) bool {
		_, isSuspect := t.file.SuspectAt(t.file.LineAt(statement.Start))
		return isSuspect && t.file.Outline.FunctionOf(statement.Span) >= 0
	})
	if !isFound || at < 0 {
		return nil
	}
	start := t.statements[at]
	function := t.file.Outline.Functions[t.file.Outline.FunctionOf(start.Span)]
	used := variablesOf(t.file.Slice(source.Span(function.Body)))
	for _, name := range variablesOf(t.file.Slice(source.Span(function.Signature))) {
		if !slices.Contains(used, name) {
			continue
		}
		raise := fill(t.Raise, "$error", demand[group.Start:group.End], "$message", "invalid "+name)
		for i, condition := range slices.Concat(t.Invalid, t.Absent) {
			edits = append(
				edits,
				proposedEdit{
					t.guardBefore(start, fill(condition, "$name", name), raise),
					expectedError,
					odds / float64(i+1),
				},
			)
		}
	}
	return edits
}

var raisedError = regexp.MustCompile(`^(?:\w+\.)*(\w*(?:Error|Exception))\b`)

// widerHandlers change the header of a handler. That may not have run, so the edit starts at the line that crashed.
func (t templater) widerHandlers() []proposedEdit {
	const odds = 0.2
	raised := raisedError.FindStringSubmatch(t.failing.Message)
	crash := slices.IndexFunc(t.statements, t.crashedIn)
	if raised == nil || crash < 0 {
		return nil
	}
	from := t.statements[crash].Start
	for header := t.file.LineAt(from) + 1; header <= t.last; header++ {
		group, isFound := firstGroup(t.Handler, t.file.Line(header))
		if !isFound {
			continue
		}
		caught := strings.Trim(t.file.Line(header)[group.Start:group.End], "()")
		start := t.file.LineSpan(header).Start
		kept := source.Span{Start: from, End: start + group.Start}
		edit := source.Edit{
			Span:        source.Span{Start: kept.Start, End: start + group.End},
			Replacement: t.file.Slice(kept) + fill(t.WiderHandler, "$errors", caught, "$error", raised[1]),
		}
		return []proposedEdit{{edit, widerHandler, odds}}
	}
	return nil
}
