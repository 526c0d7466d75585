package like

import (
	"slices"

	"bugmap/app/internal/source"
)

// isFixedAt reports whether a line has the example's fix already.
func (e *Example) isFixedAt(file *source.File, line int) bool {
	return e.isFixedLine(file.Line(line)) || e.isGuarded(file, line) || e.isWrapped(file, line)
}

// isFixedLine reports whether a line is the one that the fix wrote, as in a copy of its file or after a rename.
func (e *Example) isFixedLine(line string) bool {
	return e.fixedLine != nil && slices.EqualFunc(appendTokens(nil, line, 0), e.fixedLine, sameText)
}

// isWrapped is for a fix that keeps the faulty code, and puts lines above it, as an if or a try. It reports whether a
// line has the last of those above it.
func (e *Example) isWrapped(file *source.File, line int) bool {
	if e.after == nil {
		return false
	}
	removed := e.before[e.from:e.to]
	added := e.after[e.from : len(e.after)-len(e.before)+e.to]
	for _, start := range occurrences(added, removed) {
		if start == 0 || added[start-1].line == added[start].line || line == 1 {
			continue
		}
		lineAbove := slices.DeleteFunc(slices.Clone(added), func(t token) bool { return t.line != added[start-1].line })
		isTelling := slices.ContainsFunc(lineAbove, token.isName) // a lone brace stands above many lines
		if isTelling && len(occurrences(appendTokens(nil, file.Line(line-1), 0), lineAbove)) > 0 {
			return true
		}
	}
	return false
}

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
