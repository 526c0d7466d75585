// Package like finds the places that resemble a known fault: like the code before its fix, and unlike the code after.
// It compares runs of tokens, weighted by their rarity and by how near they are to what the fix changed.
package like

import (
	"context"
	"fmt"
	"math"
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

	// hunk is its fix, if that is known.
	hunk patch.Hunk
	// before and after have their context. The fix replaces before[from:to].
	before, after []token
	from, to      int
	// The lines that it changes are before[linesFrom:linesTo]. isInString means that the change starts inside a string.
	linesFrom, linesTo int
	isInString         bool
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

// Fix is the changes to a file's code. Their lines are those of the fixed file.
type Fix struct {
	Examples []Example
	// TooLarge has the first line of each change that is too large to be taken for one fault.
	TooLarge []int
}

// OfFix makes an example of each small change of tokens.
func OfFix(ctx context.Context, host *plugins.Host, before, after *source.File) (fix Fix, err error) {
	oldCode, err := codeOf(ctx, host, before)
	if err != nil {
		return fix, err
	}
	newCode, err := codeOf(ctx, host, after)
	if err != nil {
		return fix, err
	}
	hunks, _ := patch.Hunks(before, after)
	for _, h := range hunks {
		removed := tokensOn(oldCode, h.Line, h.Line+h.Deleted-1)
		added := tokensOn(newCode, h.NewLine, h.NewLine+h.Inserted-1)
		if slices.EqualFunc(removed, added, sameText) {
			continue
		}
		if h.Size() > mostChangedLines {
			fix.TooLarge = append(fix.TooLarge, h.NewLine)
			continue
		}
		above := tokensOn(oldCode, h.Line-contextLines, h.Line-1)
		below := tokensOn(oldCode, h.Line+h.Deleted, h.Line+h.Deleted+contextLines-1)
		prefix, suffix := commonEnds(removed, added)
		e := Example{
			Path: after.Path, First: h.NewLine, Last: h.NewLine + max(h.Inserted-1, 0), hunk: h,
			before: slices.Concat(above, removed, below), after: slices.Concat(above, added, below),
			from: len(above) + prefix, to: len(above) + len(removed) - suffix, isInsertion: len(removed) == 0,
			linesFrom: len(above), linesTo: len(above) + len(removed),
			replacement: textOf(newCode, added, prefix, len(added)-suffix),
		}
		if prefix < len(removed) {
			e.isInString = isInString(oldCode[removed[prefix].line], removed, prefix)
		}
		if h.Deleted == 1 && h.Inserted == 1 {
			e.fixedLine = appendTokens(nil, after.Line(h.NewLine), 0)
		}
		if len(e.before) > 0 {
			fix.Examples = append(fix.Examples, e)
		}
	}
	return fix, nil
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

// textOf gives tokens[from:to] with their line ends, and each after a space if it had any before it.
func textOf(code []string, tokens []token, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		t := tokens[i]
		if i > 0 && t.line != tokens[i-1].line {
			text.WriteByte('\n')
		} else if t.start > 0 && code[t.line][t.start-1] == ' ' {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	if from < to && to < len(tokens) && tokens[to].line != tokens[to-1].line {
		text.WriteByte('\n')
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

// Follow moves the lines of a fix's examples to today's file. One whose fault still stands there, as after a revert or on
// another branch, is left with no lines, so that its own place is found too.
func (f Fix) Follow(before, after, now *source.File) {
	sinceFault, _ := patch.Hunks(before, now)
	sinceFix, _ := patch.Hunks(after, now)
	for i, e := range f.Examples {
		if touches(sinceFix, e.hunk.NewLine, e.hunk.Inserted) && !touches(sinceFault, e.hunk.Line, e.hunk.Deleted) {
			f.Examples[i].Path = ""
			continue
		}
		for _, h := range sinceFix {
			if h.Line+h.Deleted <= e.First {
				f.Examples[i].First += h.Inserted - h.Deleted
				f.Examples[i].Last += h.Inserted - h.Deleted
			}
		}
	}
}

// touches reports whether a hunk changes some of count lines, or the code right beside them.
func touches(hunks []patch.Hunk, first, count int) bool {
	return slices.ContainsFunc(
		hunks,
		func(h patch.Hunk) bool { return h.Line <= first+count && first <= h.Line+h.Deleted },
	)
}

// distanceTo counts the lines between a place and the example's own, which are at 0.
func (e *Example) distanceTo(path string, line int) int {
	if e.Path != path {
		return math.MaxInt
	}
	return max(e.First-line, line-e.Last, 0)
}
