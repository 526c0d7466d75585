package like

import (
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// preview says in a clause what the example's fix would do to a line. It gives "" if the fix is not known, if it does
// not fit at exactly one place, or if the line has it already.
func (e *Example) preview(file *source.File, number int) string {
	const longest = 200
	if e.after == nil || len(e.replacement) > longest {
		return ""
	}
	line := file.Line(number)
	tokens := appendTokens(nil, line, 0)
	if e.isInsertion {
		inserted, fits := e.replacementAt(file, number, e.namesIn(tokens, 0))
		if !fits {
			return fmt.Sprintf("the fix put `%s` before such a line", oneLine(e.replacement))
		}
		return fmt.Sprintf("the same change would put `%s` before it", oneLine(inserted))
	}
	first, isFound := e.placeIn(tokens)
	if !isFound || e.isMadeAt(tokens, first) || !e.hasSameSyntax(line, tokens, first) {
		return ""
	}
	replacement, fits := e.replacementAt(file, number, e.namesIn(tokens, first))
	if !fits {
		return ""
	}
	changed := oneLine(replaceTokens(line, tokens, first, first+e.to-e.from, replacement))
	if changed == "" {
		return "the same change would delete it"
	}
	return fmt.Sprintf("the same change would make it `%s`", changed)
}

// oneLine shows where the lines of some code end.
func oneLine(code string) string { return strings.ReplaceAll(strings.TrimSpace(code), "\n", " ↵ ") }

// placeIn gives the index in a line at which the change would start. More of the tokens around the change, on its own
// lines, are asked for until they tell one place from the others.
func (e *Example) placeIn(tokens []token) (first int, isFound bool) {
	for _, margin := range [][2]int{{0, 0}, {1, 1}, {1, 0}, {0, 1}, {2, 2}} {
		from := max(e.from-margin[0], e.linesFrom)
		starts := occurrences(tokens, e.before[from:min(e.to+margin[1], e.linesTo)])
		if len(starts) == 1 {
			return starts[0] + e.from - from, true
		}
	}
	return 0, false
}

// hasSameSyntax reports whether a change at some index of a line would mean what it did in the example.
func (e *Example) hasSameSyntax(line string, tokens []token, first int) bool {
	end := first + e.to - e.from
	if isInString(line, tokens, first) != e.isInString {
		return false
	}
	if e.isInString && !e.hasSameNeighbours(tokens, first) {
		return false
	}
	// What is added at an end of a line belongs at that end.
	if e.from == e.to && (e.from == e.linesFrom && first > 0 || e.to == e.linesTo && end < len(tokens)) {
		return false
	}
	// Another function takes other arguments.
	changed := slices.Concat(e.before[e.from:e.to], appendTokens(nil, e.replacement, 0))
	changesArguments := changed[0].text == "," || changed[len(changed)-1].text == ","
	return !changesArguments || calleeAt(tokens, first) == calleeAt(e.before, e.from)
}

// hasSameNeighbours compares the token on each side of a change, if it is a mark.
func (e *Example) hasSameNeighbours(tokens []token, first int) bool {
	markAt := func(tokens []token, index int) string {
		if index < 0 || index >= len(tokens) || tokens[index].isName() {
			return ""
		}
		return strings.Trim(tokens[index].text, `"'`)
	}
	return markAt(tokens, first-1) == markAt(e.before, e.from-1) &&
		markAt(tokens, first+e.to-e.from) == markAt(e.before, e.to)
}

// isInString reports whether a string's quotes are around the place just before a token of a line.
func isInString(line string, tokens []token, index int) bool {
	if index >= len(tokens) {
		return false
	}
	return slices.ContainsFunc(source.StringLiteral.FindAllStringIndex(line, -1), func(span []int) bool {
		return span[0] < tokens[index].start && tokens[index].start < span[1]
	})
}

// calleeAt gives the token before the parenthesis that is open at some index, or "".
func calleeAt(tokens []token, index int) string {
	depth := 0
	for i := index - 1; i > 0; i-- {
		switch tokens[i].text {
		case ")":
			depth++
		case "(":
			if depth == 0 {
				return tokens[i-1].text
			}
			depth--
		}
	}
	return ""
}

// isMadeAt reports whether a fix that adds tokens has its result at some index, as when > has become >=.
func (e *Example) isMadeAt(tokens []token, index int) bool {
	added := appendTokens(nil, e.replacement, 0)
	return len(added) > e.to-e.from && slices.Contains(occurrences(tokens, added), index)
}

func occurrences(tokens, wanted []token) (starts []int) {
	for start := 0; len(wanted) > 0 && start+len(wanted) <= len(tokens); start++ {
		if slices.EqualFunc(tokens[start:start+len(wanted)], wanted, sameText) {
			starts = append(starts, start)
		}
	}
	return starts
}

// replaceTokens puts a text in the place of tokens[from:to]. Beside an opening mark, the line's own spacing stays.
// Elsewhere the replacement brings its own.
func replaceTokens(line string, tokens []token, from, to int, replacement string) string {
	endOf := func(count int) int {
		if count == 0 {
			return 0
		}
		return tokens[count-1].start + len(tokens[count-1].text)
	}
	head := line[:endOf(from)]
	tail := line[endOf(to):]
	if from > 0 && from < to && replacement != "" && tokens[from-1].isOneOf(`([{"'`) {
		head = line[:tokens[from].start]
		replacement = strings.TrimLeft(replacement, " ")
	}
	return joinTokens(joinTokens(head, replacement), tail)
}

// joinTokens keeps two names from running together.
func joinTokens(left, right string) string {
	if left != "" && right != "" && source.IsInName(rune(left[len(left)-1])) && source.IsInName(rune(right[0])) {
		return left + " " + right
	}
	return left + right
}
