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
	earlyExit     sdk.EditKind = "early_exit"     // leaves before a statement, under some condition
	skipStatement sdk.EditKind = "skip_statement" // runs a statement only under one
	expectedError sdk.EditKind = "expected_error" // raises the error that the test demands, for a bad argument
)

// templater makes the edits of one function.
type templater struct {
	sdk.Templates
	file        *fileCode
	first, last int
	failing     []*diagnose.Test
	statements  []sdk.Statement
}

func (t *tester) templatesOf(f *diagnose.File) sdk.Templates {
	if !f.IsOutlined {
		return sdk.Templates{}
	}
	return t.Scan.Plugins.ForFile(f.Path).Manifest().Templates
}

func (s *search) templaterOf(f *diagnose.File, first, last int) templater {
	t := templater{
		Templates: s.templatesOf(f),
		file:      s.codeOf(f), first: first, last: last, failing: s.failing,
	}
	for _, statement := range f.Outline.Statements {
		line := f.LineAt(statement.Start)
		startsLine := statement.Start == f.LineSpan(line).Start+len(indentOf(f.Line(line)))
		if line > first && line <= last && startsLine && f.HeaderOf(line) > 0 {
			t.statements = append(t.statements, statement)
		}
	}
	return t
}

func (t templater) edits() []proposedEdit {
	if t.Guard == "" || len(t.statements) == 0 {
		return nil
	}
	edits := slices.Concat(
		t.guards(), t.closingExits(), t.expectedErrors(), t.widerHandlers(), t.defaultValues(), t.interpolations(),
	)
	if t.Not != "" {
		edits = append(edits, t.trialExits()...)
	}
	return edits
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

func (t templater) indentAt(offset int) string { return indentOf(t.file.Line(t.file.LineAt(offset))) }

// guard gives a guard that starts where a statement does, with no newline at its end.
func (t templater) guard(statement sdk.Statement, condition, body string) string {
	line := t.file.LineAt(statement.Start)
	indent := indentOf(t.file.Line(line))
	outer := indentOf(t.file.Line(t.file.HeaderOf(line)))
	level := strings.TrimPrefix(t.indentAt(t.statements[0].Start), outer)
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
	indent := t.indentAt(statement.Start)
	at := source.Span{Start: statement.Start, End: statement.Start}
	return source.Edit{Span: at, Replacement: t.guard(statement, condition, body) + "\n" + indent}
}

// guarded runs a statement only under a condition.
func (t templater) guarded(statement sdk.Statement, condition string) source.Edit {
	const mark = "\x00"
	span := source.Span(statement.Span)
	indent := t.indentAt(statement.Start)
	before, after, _ := strings.Cut(t.guard(statement, condition, mark), mark)
	deeper := before[strings.LastIndex(before, "\n")+1:]
	body := strings.ReplaceAll(t.file.Slice(span), "\n"+indent, "\n"+deeper)
	return source.Edit{Span: span, Replacement: before + body + after}
}

func (t templater) takesGuard(statement sdk.Statement) bool {
	isElse := elseBranch.MatchString(t.file.Slice(source.Span(statement.Span)))
	return statement.Kind != sdk.Case && statement.Kind != sdk.Definition && !isElse
}

var elseBranch = regexp.MustCompile(`^(else|elif)\b`)

// variablesIn gives the first few variables of a statement that the function has met before it. Where a test crashed,
// it also gives their fields.
func (t templater) variablesIn(statement sdk.Statement) (names []string) {
	const most = 3
	earlier := source.Identifier.FindAllString(t.file.Text[t.file.LineSpan(t.first).Start:statement.Start], -1)
	for _, name := range variablesOf(t.file.Slice(source.Span(statement.Span))) {
		if slices.Contains(earlier, name) && len(names) < most {
			names = append(names, name)
		}
	}
	if t.crashedIn(statement) {
		paths := pathsOf(t.file.Slice(source.Span(statement.Span)), earlier)
		names = append(names, paths[:min(len(paths), most)]...)
	}
	return names
}

// guards are far likelier where the test crashed. Each list has its likeliest template first.
func (t templater) guards() (edits []proposedEdit) {
	const usualOdds, oddsAtCrash = 0.002, 0.04
	exits := t.exits()
	for _, statement := range t.statements {
		if !t.takesGuard(statement) {
			continue
		}
		odds := usualOdds
		if t.crashedIn(statement) {
			odds = oddsAtCrash
		}
		for _, name := range t.variablesIn(statement) {
			for i, absent := range t.Absent {
				for j, exit := range exits {
					if !t.mayLeaveBy(exit, statement.Start) {
						continue
					}
					edit := t.guardBefore(statement, fill(absent, "$name", name), fill(exit, "$name", name))
					edits = append(edits, proposedEdit{edit, earlyExit, odds / float64((i+1)*(j+1))})
				}
			}
			if statement.Kind != sdk.Simple {
				continue
			}
			for i, present := range t.Present {
				edit := t.guarded(statement, fill(present, "$name", name))
				edits = append(edits, proposedEdit{edit, skipStatement, odds / float64(i+2)})
			}
		}
	}
	return edits
}

func (t templater) crashedIn(statement sdk.Statement) bool {
	return slices.ContainsFunc(t.failing, func(test *diagnose.Test) bool { return t.passesThrough(test, statement) })
}

// passesThrough reports whether a statement is in the stack trace of a test.
func (t templater) passesThrough(test *diagnose.Test, statement sdk.Statement) bool {
	return slices.ContainsFunc(test.Frames, func(frame sdk.Frame) bool {
		return frame.File == t.file.Path && frame.Line >= t.file.LineAt(statement.Start) &&
			frame.Line <= t.file.LineAt(statement.End-1)
	})
}

// demandedError gives the first error that a failing test demands, or "".
func (t templater) demandedError() string {
	for _, test := range t.failing {
		demand := test.Assertion + "\n" + test.Message
		if group, isFound := firstGroup(t.ExpectsError, demand); isFound {
			return demand[group.Start:group.End]
		}
	}
	return ""
}

// demandedRaises has a statement that raises that error, if there is one.
func (t templater) demandedRaises() []string {
	demanded := t.demandedError()
	if demanded == "" || t.Raise == "" {
		return nil
	}
	return []string{fill(t.Raise, "$error", demanded, "$message", "invalid value")}
}

// expectedErrors check each parameter before the first statement that runs.
func (t templater) expectedErrors() (edits []proposedEdit) {
	const odds = 0.05
	demanded := t.demandedError()
	at := slices.IndexFunc(t.statements, func(statement sdk.Statement) bool {
		_, isSuspect := t.file.SuspectAt(t.file.LineAt(statement.Start))
		return isSuspect && t.file.Outline.FunctionOf(statement.Span) >= 0
	})
	if demanded == "" || at < 0 {
		return nil
	}
	start := t.statements[at]
	function := t.file.Outline.Functions[t.file.Outline.FunctionOf(start.Span)]
	used := variablesOf(t.file.Slice(source.Span(function.Body)))
	for _, name := range variablesOf(t.file.Slice(source.Span(function.Signature))) {
		if !slices.Contains(used, name) {
			continue
		}
		raise := fill(t.Raise, "$error", demanded, "$message", "invalid "+name)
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
