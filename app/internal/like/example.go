// Package like finds the places that resemble a known fault: like the code before its fix, and unlike the code after.
// It compares runs of tokens, weighted by their rarity and by how near they are to what the fix changed.
package like

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

const (
	// contextLines of code on each side of a fault are compared too.
	contextLines = 3
	// mostChangedLines is the size of the largest hunk that is taken for one fault.
	mostChangedLines = 30
)

// Example is a fault, with its fix if that is known.
type Example struct {
	// Name says where it is, for the user.
	Name string
	// Path, First and Last are the lines that it has now, which are not searched.
	Path        string
	First, Last int

	// before and after have their context. The fix replaces before[from:to].
	before, after []token
	from, to      int
	// replacement is the text that the fix puts there. isInsertion means that it is whole lines, and that none goes.
	replacement string
	isInsertion bool
	// fixedLine has the tokens of a fix that rewrites one line, with any comment.
	fixedLine []token
}

// codeOf gives a file's lines without their comments, by number.
func codeOf(ctx context.Context, host *plugins.Host, file *source.File) ([]string, error) {
	outline, err := host.ForFile(file.Path).Outline(ctx, []byte(file.Text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return file.CodeLines(outline), nil
}

func tokensOn(code []string, first, last int) (tokens []token) {
	for line := max(first, 1); line <= min(last, len(code)-1); line++ {
		tokens = appendTokens(tokens, code[line], line)
	}
	return tokens
}

// At makes an example of a line whose fix is not known. The file must have a language plugin.
func At(ctx context.Context, host *plugins.Host, file *source.File, line int) (Example, error) {
	code, err := codeOf(ctx, host, file)
	if err != nil {
		return Example{}, err
	}
	if line < 1 || line >= len(code) || code[line] == "" {
		return Example{}, fmt.Errorf("line %d of %s has no code", line, file.Path)
	}
	e := Example{Path: file.Path, First: line, Last: line, before: tokensOn(code, line-contextLines, line+contextLines)}
	e.from = len(tokensOn(code, line-contextLines, line-1))
	e.to = len(tokensOn(code, line-contextLines, line))
	return e, nil
}

// OfFix makes an example of each small change to a file's code. Their lines are those of after.
func OfFix(ctx context.Context, host *plugins.Host, before, after *source.File) (examples []Example, err error) {
	oldCode, err := codeOf(ctx, host, before)
	if err != nil {
		return nil, err
	}
	newCode, err := codeOf(ctx, host, after)
	if err != nil {
		return nil, err
	}
	hunks, _ := patch.Hunks(before, after)
	for _, h := range hunks {
		removed := tokensOn(oldCode, h.Line, h.Line+h.Deleted-1)
		added := tokensOn(newCode, h.NewLine, h.NewLine+h.Inserted-1)
		if h.Size() > mostChangedLines || slices.EqualFunc(removed, added, sameText) {
			continue
		}
		above := tokensOn(oldCode, h.Line-contextLines, h.Line-1)
		below := tokensOn(oldCode, h.Line+h.Deleted, h.Line+h.Deleted+contextLines-1)
		prefix, suffix := commonEnds(removed, added)
		e := Example{
			Path: after.Path, First: h.NewLine, Last: h.NewLine + max(h.Inserted-1, 0),
			before: slices.Concat(above, removed, below), after: slices.Concat(above, added, below),
			from: len(above) + prefix, to: len(above) + len(removed) - suffix, isInsertion: len(removed) == 0,
			replacement: textOf(newCode, added[prefix:len(added)-suffix]),
		}
		if h.Deleted == 1 && h.Inserted == 1 {
			e.fixedLine = appendTokens(nil, after.Line(h.NewLine), 0)
		}
		if len(e.before) > 0 {
			examples = append(examples, e)
		}
	}
	return examples, nil
}

// commonEnds counts the tokens that two lists start with, and those of the rest that they end with.
func commonEnds(a, b []token) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && sameText(a[prefix], b[prefix]) {
		prefix++
	}
	for prefix+suffix < shorter && sameText(a[len(a)-1-suffix], b[len(b)-1-suffix]) {
		suffix++
	}
	return prefix, suffix
}

// textOf gives some tokens on one line, each after a space if it had any before it.
func textOf(code []string, tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if t.start > 0 && code[t.line][t.start-1] == ' ' || t.start == 0 && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// Change is the same for two fixes that take out and put in the same tokens.
func (e *Example) Change() string {
	var removed []string
	for _, t := range e.before[e.from:e.to] {
		removed = append(removed, t.text)
	}
	return strings.Join(removed, " ") + "\n" + strings.Join(strings.Fields(e.replacement), "")
}

// Line is the line of the fault, as it was numbered before any fix.
func (e *Example) Line() int { return e.before[min(e.from, len(e.before)-1)].line }

// isFixedLine reports whether a line is the one that the fix wrote, as in a copy of its file or after a rename.
func (e *Example) isFixedLine(line string) bool {
	return e.fixedLine != nil && slices.EqualFunc(appendTokens(nil, line, 0), e.fixedLine, sameText)
}

// Follow moves the lines of some examples from one version of their file to a later one.
func Follow(examples []Example, then, now *source.File) {
	hunks, _ := patch.Hunks(then, now)
	for i, e := range examples {
		for _, h := range hunks {
			if h.Line+h.Deleted <= e.First {
				examples[i].First += h.Inserted - h.Deleted
				examples[i].Last += h.Inserted - h.Deleted
			}
		}
	}
}
