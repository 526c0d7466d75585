package diagnose

import (
	"maps"
	"slices"
	"strings"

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

// usesOfFormatter gives nil unless a function is a formatter. A key may have, after its name and a space, a word that the
// function must have too: operator<< also shifts numbers.
func usesOfFormatter(formatters map[string][]string, name, text string) (uses []string) {
	for _, key := range slices.Sorted(maps.Keys(formatters)) {
		wanted, word, _ := strings.Cut(key, " ")
		if wanted == name && strings.Contains(text, word) {
			uses = append(uses, formatters[key]...)
		}
	}
	return uses
}

func (f *File) describeFunction(line int, formatters map[string][]string) score.Function {
	index := f.functions[line]
	function := score.Function{File: f.File, Name: f.functionName(line), IsOutside: index < 0}
	if index < 0 {
		return function
	}
	span := f.Outline.Functions[index].Span
	function.Text = f.Text[span.Start:span.End]
	function.FormatterUses = usesOfFormatter(formatters, f.Outline.Functions[index].Name, function.Text)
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
