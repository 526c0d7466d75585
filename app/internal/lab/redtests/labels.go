package redtests

import (
	"context"
	"regexp"
	"slices"

	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// labels are the lines of one file that a fix changes.
type labels struct {
	faulty []int
	// supporting lines stand where it changes imports, or adds a function or a definition. They are no fault while it
	// changes anything else.
	supporting []int
}

// importLine also matches one of the lines of Go's import block.
var importLine = regexp.MustCompile(`^(import\b.*|from \S+ import\b.*|([\w.]+ )?"[\w./-]+"|\)|)$`)

// version is the text of a file before a fix, or after it.
type version struct {
	*source.File
	outline *sdk.Outline
	code    []string
}

func versionOf(ctx context.Context, plugin *plugins.Plugin, text string) (version, error) {
	file := source.New("", []byte(text))
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		return version{}, err
	}
	return version{file, outline, file.CodeLines(outline)}, nil
}

// functionAt gives the index of the function whose body holds the last character of a line, or -1.
func (v version) functionAt(line int) int {
	end := v.LineSpan(line).Start + len(v.Line(line))
	return v.outline.FunctionOf(sdk.Span{Start: end - 1, End: end})
}

// codeLines gives those of some lines that have code.
func (v version) codeLines(first, count int) (lines []int) {
	for line := first; line < min(first+count, len(v.code)); line++ {
		if v.code[line] != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (v version) areImports(lines []int) bool {
	return !slices.ContainsFunc(lines, func(line int) bool {
		return v.functionAt(line) >= 0 || !importLine.MatchString(v.code[line])
	})
}

// defineSomething reports whether lines hold the start of a function that is in no other, or begin with a whole statement
// outside any.
func (v version) defineSomething(lines []int) bool {
	for _, function := range v.outline.Functions {
		isOuter := v.outline.FunctionOf(function.Signature) < 0
		if function.Name != "" && isOuter && slices.Contains(lines, v.LineAt(function.Signature.Start)) {
			return true
		}
	}
	continues := slices.ContainsFunc(v.outline.Statements, func(s sdk.Statement) bool {
		return v.LineAt(s.Start) < lines[0] && lines[0] <= v.LineAt(s.End-1)
	})
	return v.functionAt(lines[0]) < 0 && !continues
}

// endFunction reports whether lines are the last of a function, as they can be where no bracket closes it.
func (v version) endFunction(lines []int) bool {
	function := v.functionAt(lines[0])
	return function >= 0 && slices.Contains(lines, v.LineAt(v.outline.Functions[function].End-1))
}

// labelsOf sorts the lines that [corpus.Label] gives, which serves single functions.
func labelsOf(ctx context.Context, plugin *plugins.Plugin, buggy, fixed string) (l labels, err error) {
	labelled, err := corpus.Label(ctx, plugin, buggy, fixed)
	if err != nil {
		return l, err
	}
	before, err := versionOf(ctx, plugin, buggy)
	if err != nil {
		return l, err
	}
	after, err := versionOf(ctx, plugin, fixed)
	if err != nil {
		return l, err
	}
	isLabelled := func(line int) bool { return slices.Contains(labelled.FaultyLines, line) }
	hunks, _ := patch.Hunks(before.File, after.File)
	for _, h := range hunks {
		deleted := before.codeLines(h.Line, h.Deleted)
		inserted := after.codeLines(h.NewLine, h.Inserted)
		isInsertion := len(deleted) == 0 && len(inserted) > 0
		lines := slices.DeleteFunc(slices.Clone(deleted), func(line int) bool { return !isLabelled(line) })
		if isInsertion {
			following := before.codeLines(h.Line, len(before.code))
			lines = following[:min(len(following), 1)]
		}
		switch {
		case before.areImports(deleted) && after.areImports(inserted), isInsertion && after.defineSomething(inserted):
			l.supporting = append(l.supporting, lines...)
		case isInsertion && after.endFunction(inserted):
			preceding := before.codeLines(1, h.Line-1)
			l.faulty = append(l.faulty, preceding[max(len(preceding)-1, 0):]...)
		default:
			l.faulty = append(l.faulty, lines...)
		}
	}
	return l, nil
}
