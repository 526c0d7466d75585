package trace

import (
	"cmp"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Subject is the function that is traced.
type Subject struct {
	File     *source.File
	Language string
	Outline  *sdk.Outline
	Function sdk.Function
}

// SubjectOf gives the function of a site that has one.
func SubjectOf(site *diagnose.Site) Subject {
	return Subject{
		File:     site.File,
		Language: site.Plugin.Manifest().Language,
		Outline:  site.Outline,
		Function: *site.Function,
	}
}

func (s Subject) name() string { return cmp.Or(scan.QualifiedName(s.Function), "the lambda") }

// statement is one of the subject's own, and block the index of its basic block.
type statement struct{ first, last, block int }

func (s Subject) linesOf(span sdk.Span) (first, last int) {
	return s.File.LineAt(span.Start), s.File.LineAt(span.End - 1)
}

// statements are in order. A function whose body is an expression has that as its only one.
func (s Subject) statements() (own []statement) {
	index := slices.Index(s.Outline.Functions, s.Function)
	for _, candidate := range s.Outline.Statements {
		if s.Outline.FunctionOf(candidate.Span) != index {
			continue
		}
		first, last := s.linesOf(candidate.Span)
		own = append(own, statement{first, last, s.blockOf(candidate.Span)})
	}
	if len(own) == 0 {
		first, last := s.linesOf(s.Function.Body)
		own = []statement{{first, last, -1}}
	}
	return own
}

func (s Subject) blockOf(span sdk.Span) int {
	for index, block := range slices.Backward(s.Outline.Blocks) {
		if block.Holds(span) {
			return index
		}
	}
	return -1
}

// statementAt gives the index of the first statement that starts on a line, or else of one that runs over it, or -1.
func statementAt(statements []statement, line int) int {
	if starting := slices.IndexFunc(statements, func(s statement) bool { return s.first == line }); starting >= 0 {
		return starting
	}
	return slices.IndexFunc(statements, func(s statement) bool { return s.first < line && line <= s.last })
}

func (s Subject) focus() sdk.Focus {
	focus := sdk.Focus{
		File:        s.File.Path,
		Function:    s.Function.Name,
		Owner:       s.Function.Owner,
		Kind:        s.Function.Kind,
		ValueLength: valueLength,
	}
	focus.First, focus.Last = s.linesOf(s.Function.Span)
	for _, own := range s.statements() {
		focus.Statements = append(focus.Statements, own.first)
	}
	focus.Statements = slices.Compact(focus.Statements)
	focus.Names = source.Identifier.FindAllString(s.File.Lines(focus.First, focus.Last), -1)
	slices.Sort(focus.Names)
	focus.Names = slices.Compact(focus.Names)
	return focus
}
