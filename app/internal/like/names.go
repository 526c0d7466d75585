package like

import (
	"slices"
	"strings"
	"unicode"

	"bugmap/app/internal/source"
)

// A fix uses the variables of its own place. This file finds what another place calls them.

// namesIn pairs the example's names with those of a line in which the change starts at some index. It goes outwards
// from the change, for as long as the two differ only in names.
func (e *Example) namesIn(tokens []token, first int) map[string]string {
	names := map[string]string{}
	pair := func(own, other token) bool {
		if !own.isName() || !other.isName() {
			return sameText(own, other)
		}
		if names[own.text] == "" {
			names[own.text] = other.text
		}
		return names[own.text] == other.text
	}
	shift := first - e.from
	for i := e.from; i < len(e.before) && i+shift < len(tokens); i++ {
		if !pair(e.before[i], tokens[i+shift]) {
			break
		}
	}
	for i := e.from - 1; i >= 0 && i+shift >= 0; i-- {
		if !pair(e.before[i], tokens[i+shift]) {
			break
		}
	}
	return names
}

// replacementAt gives the fix's text with the variables renamed for a line. It does not fit if it needs a variable of
// the example that has no partner, and that the code there lacks.
func (e *Example) replacementAt(file *source.File, line int, names map[string]string) (text string, fits bool) {
	var renamed strings.Builder
	copied := 0
	tokens := appendTokens(nil, e.replacement, 0)
	for i, t := range tokens {
		if i > 0 && tokens[i-1].text == "." || !e.hasVariable(t.text) {
			continue
		}
		name, isPaired := names[t.text]
		if !isPaired && !isNamedAbove(file, line, t) {
			return "", false
		}
		if isPaired {
			renamed.WriteString(e.replacement[copied:t.start] + name)
			copied = t.start + len(t.text)
		}
	}
	return renamed.String() + e.replacement[copied:], true
}

// hasVariable reports whether the code around the fault uses a name as it would a variable, and not as a keyword, a
// member, a constant or a function.
func (e *Example) hasVariable(name string) bool {
	if slices.Contains([]string{"true", "false", "nil", "null", "undefined"}, name) ||
		!unicode.IsLower([]rune(name)[0]) {
		return false
	}
	for i, t := range e.before {
		isMember := i > 0 && e.before[i-1].text == "."
		isOperand := i > 0 && e.before[i-1].isOneOf("(,")
		isCalled := false
		if i+1 < len(e.before) {
			isOperand = isOperand || e.before[i+1].isOneOf("=.[,)")
			isCalled = e.before[i+1].text == "("
		}
		if t.text == name && isOperand && !isMember && !isCalled && name != "return" {
			return true
		}
	}
	return false
}

// isNamedAbove reports whether a line has a name, or one before it in the same outermost block.
func isNamedAbove(file *source.File, line int, name token) bool {
	const mostLines = 100
	for other := line; other >= max(line-mostLines, 1); other-- {
		text := file.Line(other)
		if len(occurrences(appendTokens(nil, text, 0), []token{name})) > 0 {
			return true
		}
		if !source.IsBlank(text) && file.Indent(other) == 0 {
			return false
		}
	}
	return false
}
