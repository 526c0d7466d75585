package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// changePattern changes one part of a regular expression.
const changePattern sdk.EditKind = "change_pattern"

var (
	// patternSyntax matches what a string seldom has unless it is a regular expression.
	patternSyntax = regexp.MustCompile(`\\[dswDSWb]|\(\?|\.[*+]|[\])][*+?]|\]\{\d|^\^.`)
	// patternPart matches an escape, a class, the start of a group, a count or a character. Where a language has no
	// raw strings, an escape has two backslashes.
	patternPart = regexp.MustCompile(`\\\\?.|\[\^?\]?(?:[^\]\\]|\\.)*\]|\(\?(?:P?<\w+>|<?[:=!])|\{[\d,]+\}|.`)
)

// patternChange is an edit within a pattern, with its share of the odds.
type patternChange struct {
	source.Edit
	weight float64
}

// patternEdits changes each string of some lines that reads as a regular expression.
func patternEdits(f *diagnose.File, within source.Span, failing []*diagnose.Test) (edits []proposedEdit) {
	const odds = 0.02
	code := f.Slice(within)
	marks := valuesLike([]string{`""`}, failing)
	for _, found := range source.StringLiteral.FindAllStringIndex(code, -1) {
		pattern := code[found[0]+1 : found[1]-1]
		if !patternSyntax.MatchString(pattern) {
			continue
		}
		start := within.Start + found[0] + 1
		for _, change := range changesOf(pattern, marks) {
			change.Start += start
			change.End += start
			edits = append(edits, proposedEdit{change.Edit, changePattern, odds * change.weight})
		}
	}
	return edits
}

// changesOf takes the punctuation marks of the failing tests, as literals, for the pattern's classes.
func changesOf(pattern string, marks []string) (changes []patternChange) {
	add := func(start, end int, replacement string, weight float64) {
		edit := source.Edit{Span: source.Span{Start: start, End: end}, Replacement: replacement}
		changes = append(changes, patternChange{edit, weight})
	}
	backslash := `\`
	if strings.Contains(pattern, `\\s`) || strings.Contains(pattern, `\\d`) || strings.Contains(pattern, `\\w`) {
		backslash = `\\`
	}
	previous := ""
	for _, found := range patternPart.FindAllStringIndex(pattern, -1) {
		start, end := found[0], found[1]
		part := pattern[start:end]
		isRepeated := end < len(pattern) && strings.ContainsAny(pattern[end:end+1], "*+?{")
		switch {
		case part == "*" || part == "+":
			add(start, end, map[string]string{"*": "+", "+": "*"}[part], 1)
			if !isRepeated {
				add(end, end, "?", 0.5)
			}
		case part == "?" && previous != "(", part == "^", part == "$", part == backslash+"b":
			add(start, end, "", 0.4)
		case part == ".":
			add(start, end, fill(`[\s\S]`, `\`, backslash), 0.2)
			add(start, end, backslash+".", 0.3)
		case part == " " && !isRepeated:
			add(start, end, backslash+"s+", 0.4)
		case !isRepeated && (part == ")" || len(part) > 1 && strings.ContainsAny(part[:1], `\[`)):
			add(end, end, "?", 0.4)
			add(end, end, "+", 0.4)
			add(end, end, "*", 0.3)
		}
		if len(part) > 2 && part[0] == '[' {
			for i, member := range newMembers(part, marks, backslash) {
				at := end - 1
				if part[len(part)-2] == '-' {
					at-- // a last hyphen must stay last
				}
				add(at, at, member, 0.8/float64(i+1))
			}
		}
		previous = part
	}
	if !strings.HasPrefix(pattern, "^") {
		add(0, 0, "^", 0.3)
	}
	if !strings.HasSuffix(pattern, "$") {
		add(len(pattern), len(pattern), "$", 0.5)
		add(len(pattern), len(pattern), backslash+"b", 0.5)
	}
	return changes
}

// newMembers gives the marks that a class lacks, as they are written in one.
func newMembers(class string, marks []string, backslash string) (members []string) {
	for _, literal := range marks {
		mark := literal[1 : len(literal)-1]
		if strings.Contains(class[1:len(class)-1], mark) {
			continue
		}
		if slices.Contains([]string{"[", "]", "-"}, mark) {
			mark = backslash + mark
		}
		members = append(members, mark)
	}
	return members
}
