package diagnose

import (
	"slices"

	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// candidates describes the suspects and their functions to the scorer.
func (f *Facts) candidates() (candidates []score.Candidate, functions []score.Function) {
	type function struct {
		path  string
		index int
	}
	indexOf := map[function]int{}
	for _, s := range f.Suspects {
		file := f.Files[s.Path]
		// All the lines of a file that are outside functions count as one.
		own := function{s.Path, file.functions[s.Line]}
		if _, isKnown := indexOf[own]; !isKnown {
			indexOf[own] = len(functions)
			functions = append(functions, file.describeFunction(s.Line, f.Formatters))
		}
		candidate := file.describeLine(s.Line)
		candidate.Function = indexOf[own]
		candidates = append(candidates, candidate)
	}
	return candidates, functions
}

func (f *File) describeLine(line int) score.Candidate {
	candidate := score.Candidate{Line: line, Code: f.code[line], Defines: f.definedAt(line)}
	if f.statements[line] < 0 {
		return candidate
	}
	statement := f.Outline.Statements[f.statements[line]]
	candidate.IsHeader = statement.Kind == sdk.Definition
	candidate.Continues = line > f.LineAt(statement.Start)
	return candidate
}

func (f *File) describeFunction(line int, formatters map[string][]string) score.Function {
	index := f.functions[line]
	function := score.Function{File: f.File, Name: f.functionName(line), IsOutside: index < 0}
	if index < 0 {
		return function
	}
	function.FormatterUses = formatters[f.Outline.Functions[index].Name]
	span := f.Outline.Functions[index].Span
	function.Text = f.Text[span.Start:span.End]
	first, last := f.linesOf(span)
	for line := first; line <= last; line++ {
		statement := f.statements[line]
		if f.functions[line] != index || statement < 0 || statement == f.statements[line-1] {
			continue
		}
		if slices.Contains([]sdk.StatementKind{sdk.Branch, sdk.Loop, sdk.Case}, f.Outline.Statements[statement].Kind) {
			function.Branches++
		}
	}
	return function
}
