package like

import (
	"fmt"
	"slices"
	"strings"

	"bugmap/app/internal/source"
)

// preview says in a clause what the example's fix would do to a line. It gives "" if the fix is not known, if it does
// not fit at exactly one place, or if the line has it already.
func (e *Example) preview(line string) string {
	const longest = 200
	tokens := appendTokens(nil, line, 0)
	switch {
	case e.after == nil || len(e.replacement) > longest:
		return ""
	case e.isInsertion && e.needsOtherNames(tokens):
		return fmt.Sprintf("the fix put `%s` before such a line", oneLine(e.replacement))
	case e.isInsertion:
		return fmt.Sprintf("the same change would put `%s` before it", oneLine(e.replacement))
	}
	// More of the tokens around the change are asked for until they tell one place from the others.
	for _, margin := range [][2]int{{0, 0}, {1, 1}, {1, 0}, {0, 1}, {2, 2}} {
		from := max(e.from-margin[0], 0)
		starts := occurrences(tokens, e.before[from:min(e.to+margin[1], len(e.before))])
		if len(starts) != 1 {
			continue
		}
		first := starts[0] + e.from - from
		if e.isMadeAt(tokens, first) {
			return ""
		}
		changed := oneLine(replaceTokens(line, tokens, first, first+e.to-e.from, e.replacement))
		if changed == "" {
			return "the same change would delete it"
		}
		return fmt.Sprintf("the same change would make it `%s`", changed)
	}
	return ""
}

// oneLine shows where the lines of some code end.
func oneLine(code string) string { return strings.ReplaceAll(strings.TrimSpace(code), "\n", " ↵ ") }

// needsOtherNames reports whether inserted code shares a name with the line after it that some other line lacks.
func (e *Example) needsOtherNames(line []token) bool {
	inserted := appendTokens(nil, e.replacement, 0)
	for _, t := range e.before[e.from:] {
		isSame := func(other token) bool { return sameText(t, other) }
		isUsed := t.line == e.Line() && source.Identifier.MatchString(t.text) && slices.ContainsFunc(inserted, isSame)
		if isUsed && !slices.ContainsFunc(line, isSame) {
			return true
		}
	}
	return false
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

// replaceTokens takes the space before tokens[from:to] too, as the replacement brings its own.
func replaceTokens(line string, tokens []token, from, to int, replacement string) string {
	endOf := func(count int) int {
		if count == 0 {
			return 0
		}
		return tokens[count-1].start + len(tokens[count-1].text)
	}
	head := line[:endOf(from)]
	tail := line[endOf(to):]
	return joinTokens(joinTokens(head, replacement), tail)
}

// joinTokens keeps two names from running together.
func joinTokens(left, right string) string {
	if left != "" && right != "" && source.IsInName(rune(left[len(left)-1])) && source.IsInName(rune(right[0])) {
		return left + " " + right
	}
	return left + right
}
