package like

import (
	"slices"

	"bugmap/app/internal/source"
)

// isGuarded reports whether the lines that the fix inserts stand shortly before a line, in its own block.
func (e *Example) isGuarded(file *source.File, line int) bool {
	const mostLines = 15
	if !e.isInsertion {
		return false
	}
	var above []token
	for other := line - 1; other >= max(line-mostLines, 1); other-- {
		if !source.IsBlank(file.Line(other)) && file.Indent(other) < file.Indent(line) {
			break
		}
		above = append(appendTokens(nil, file.Line(other), other), above...)
	}
	// An earlier check does not hold for a value that is set again, as Go's err is.
	inserted := appendTokens(nil, e.replacement, 0)
	starts := occurrences(above, inserted)
	return len(starts) > 0 && !assignsAny(above[starts[len(starts)-1]+len(inserted):], inserted)
}

// assignsAny reports whether one of some names stands before an equals sign on its line.
func assignsAny(tokens, names []token) bool {
	for i, t := range tokens {
		isName := func(other token) bool { return sameText(t, other) && source.Identifier.MatchString(t.text) }
		isEqualsSign := func(later token) bool { return later.line == t.line && later.text == "=" }
		if slices.ContainsFunc(names, isName) && slices.ContainsFunc(tokens[i:], isEqualsSign) {
			return true
		}
	}
	return false
}
