package slips

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// lexeme is a word, an operator, a quoted string or another symbol.
type lexeme struct {
	source.Span
	text string
}

// Code is a file's lexemes, without its comments, and how often each phrase occurs among them.
type Code struct {
	file    *source.File
	outline *sdk.Outline
	lexemes []lexeme
	// places has the indexes of each word and operator, and names has the words that are names, sorted.
	places map[string][]int
	names  []string
	// phrases counts the runs of two and of three lexemes. A run of two ends in "".
	phrases map[[3]string]int
	// lines has the numbers of the lines that have each text, trimmed.
	lines map[string][]int
}

var quoted = regexp.MustCompile("^(?:\"(?:\\\\.|[^\"\\\\\n])*\"|'(?:\\\\.|[^'\\\\\n])*'|`[^`]*`)")

// NewCode indexes a file.
func NewCode(file *source.File, outline *sdk.Outline) *Code {
	c := &Code{
		file: file, outline: outline,
		places: map[string][]int{}, phrases: map[[3]string]int{}, lines: map[string][]int{},
	}
	remarks := slices.Concat(outline.Comments, outline.Docstrings, []sdk.Span{{Start: len(file.Text)}})
	slices.SortFunc(remarks, func(a, b sdk.Span) int { return a.Start - b.Start })
	start := 0
	for _, remark := range remarks {
		c.addLexemes(start, remark.Start)
		start = max(start, remark.End)
	}
	for i, l := range c.lexemes {
		if isName(l.text) && c.places[l.text] == nil {
			c.names = append(c.names, l.text)
		}
		c.places[l.text] = append(c.places[l.text], i)
		c.phrases[[3]string{l.text, c.textAt(i + 1)}]++
		c.phrases[[3]string{l.text, c.textAt(i + 1), c.textAt(i + 2)}]++
	}
	slices.Sort(c.names)
	for number := 1; number <= file.LineCount(); number++ {
		text := strings.Trim(file.Line(number), blanks)
		c.lines[text] = append(c.lines[text], number)
	}
	return c
}

func (c *Code) addLexemes(start, end int) {
	for start < end {
		text, rest := firstToken(c.file.Text[start:end])
		if text == "" {
			return
		}
		start = end - len(rest) - len(text)
		if strings.ContainsAny(text, "\"'`") {
			text = c.file.Text[start:][:max(len(quoted.FindString(c.file.Text[start:end])), 1)]
		}
		c.lexemes = append(c.lexemes, lexeme{source.Span{Start: start, End: start + len(text)}, text})
		start += len(text)
	}
}

// textAt gives a line break past either end, as no lexeme is one.
func (c *Code) textAt(index int) string {
	if index < 0 || index >= len(c.lexemes) {
		return "\n"
	}
	return c.lexemes[index].text
}

// indexAt gives the first lexeme that ends after an offset.
func (c *Code) indexAt(offset int) int {
	return sort.Search(len(c.lexemes), func(i int) bool { return c.lexemes[i].End > offset })
}

// usesIn counts a word among the lexemes from first up to, not including, end.
func (c *Code) usesIn(word string, first, end int) int {
	places := c.places[word]
	return sort.SearchInts(places, end) - sort.SearchInts(places, first)
}

// namesStarting gives the file's names that have a prefix.
func (c *Code) namesStarting(prefix string) []string {
	rest := c.names[sort.SearchStrings(c.names, prefix):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], prefix) })]
}

// functionAround gives the outermost function whose body holds a span. Test code is in none.
func (c *Code) functionAround(span source.Span) (function sdk.Function, found bool) {
	index := slices.IndexFunc(c.outline.Functions, func(f sdk.Function) bool { return f.Body.Holds(sdk.Span(span)) })
	if index < 0 || c.outline.TouchesTests(sdk.Span(span)) {
		return function, false
	}
	return c.outline.Functions[index], true
}

// OneTokenChange gives the place where a fix replaces, adds or removes one word or symbol, if that is all it does.
func OneTokenChange(buggy, fixed string) (at source.Span, isOneToken bool) {
	c := changeOf(buggy, sdk.Edit{Span: sdk.Span{End: len(buggy)}, Replacement: []byte(fixed)})
	_, moreRemoved := firstToken(c.removed)
	_, moreAdded := firstToken(c.added)
	start := c.end - len(strings.TrimLeft(buggy[c.start:c.end], blanks))
	return source.Span{Start: start, End: start + len(c.removed)}, moreRemoved+moreAdded == "" && c.removed != c.added
}

// IsInLogic reports whether a span of one token, or an empty one, is in a function's body, and in no string or comment.
func (c *Code) IsInLogic(span source.Span) bool {
	_, isInFunction := c.functionAround(span)
	index := c.indexAt(span.Start)
	if !isInFunction || index == len(c.lexemes) {
		return false
	}
	if span.Len() > 0 {
		return c.lexemes[index].Span == span
	}
	holds := func(remark sdk.Span) bool { return remark.Start < span.Start && span.Start <= remark.End }
	return c.lexemes[index].Start >= span.Start &&
		!slices.ContainsFunc(slices.Concat(c.outline.Comments, c.outline.Docstrings), holds)
}
