package exercise

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// testText is a file of tests, read far enough to find brackets, arguments and operators.
type testText struct {
	*source.File
	language string
	outline  *sdk.Outline
	// bare is the text with comments blanked, and each string filled with underscores between its outermost quotes.
	bare string
}

var quoted = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`")

func newTestText(file *source.File, language string, outline *sdk.Outline) *testText {
	bare := []byte(file.Text)
	fill := func(start, end int, filler byte) {
		for i := start; i < end; i++ {
			bare[i] = filler
		}
	}
	for _, prose := range slices.Concat(outline.Comments, outline.Docstrings) {
		fill(prose.Start, prose.End, ' ')
	}
	for _, at := range quoted.FindAllIndex(bare, -1) {
		fill(at[0]+1, at[1]-1, '_')
	}
	return &testText{file, language, outline, string(bare)}
}

// code gives a span of the bare text, and text one of the file's own.
func (t *testText) code(span source.Span) string { return t.bare[span.Start:span.End] }

func (t *testText) text(span source.Span) string { return t.Slice(span) }

// inside gives what lies between the bracket at an offset and its partner, or the end of the text.
func (t *testText) inside(open int) source.Span {
	depth := 0
	for i := open; i < len(t.bare); i++ {
		switch t.bare[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth == 0 {
			return source.Span{Start: open + 1, End: i}
		}
	}
	return source.Span{Start: open + 1, End: max(len(t.bare)-1, open+1)}
}

// trimmed leaves out the white space around a span, and round brackets that enclose it all.
func (t *testText) trimmed(span source.Span) source.Span {
	const space = source.Whitespace + `\`
	code := strings.TrimLeft(t.code(span), space)
	span.Start = span.End - len(code)
	span.End = span.Start + len(strings.TrimRight(code, space))
	if !strings.HasPrefix(code, "(") {
		return span
	}
	inner := t.inside(span.Start)
	isTuple := len(t.outermost(inner, comma)) > 0 || source.IsBlank(t.code(inner))
	if inner.End != span.End-1 || isTuple {
		return span
	}
	return t.trimmed(inner)
}

var comma = regexp.MustCompile(`,`)

// outermost gives the matches in a span that lie in none of its brackets.
func (t *testText) outermost(span source.Span, pattern *regexp.Regexp) (matches []source.Span) {
	code := []byte(t.code(span))
	for i := 0; i < len(code); i++ {
		if strings.IndexByte("([{", code[i]) < 0 {
			continue
		}
		end := min(t.inside(span.Start+i).End, span.End) - span.Start
		for i++; i < end; i++ {
			code[i] = '_'
		}
	}
	for _, at := range pattern.FindAllIndex(code, -1) {
		matches = append(matches, source.Span{Start: span.Start + at[0], End: span.Start + at[1]})
	}
	return matches
}

// split gives the trimmed parts of a span between its outermost separators. It leaves out empty ones.
func (t *testText) split(span source.Span, separator *regexp.Regexp) (parts []source.Span) {
	start := span.Start
	for _, at := range append(t.outermost(span, separator), source.Span{Start: span.End, End: span.End}) {
		if part := t.trimmed(source.Span{Start: start, End: at.Start}); part.Len() > 0 {
			parts = append(parts, part)
		}
		start = at.End
	}
	return parts
}
