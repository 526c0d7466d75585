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
	// classMember matches a range, an escape or a character.
	classMember = regexp.MustCompile(`\w-\w|\\\\?.|.`)
	// alternatives matches a group of words of which any one may stand, or a class of single letters.
	alternatives = regexp.MustCompile(`\((?:\?:)?\pL\w*(?:\|\pL\w*)+\)|\[\pL{2,}\]`)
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
		for _, change := range slices.Concat(changesOf(pattern, marks), newAlternatives(pattern, failing)) {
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
			for _, member := range removableMembers(part, marks) {
				add(start+member.Start, start+member.End, "", 0.5)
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

// removableMembers gives where a class has one of the marks, if it is still a class of the same sense without that.
func removableMembers(class string, marks []string) (members []source.Span) {
	for _, found := range classMember.FindAllStringIndex(class[1:len(class)-1], -1) {
		member := source.Span{Start: 1 + found[0], End: 1 + found[1]}
		rest := class[:member.Start] + class[member.End:]
		keepsSense := strings.HasPrefix(rest, "[^") == strings.HasPrefix(class, "[^") && rest != "[]" && rest != "[^]"
		if keepsSense && slices.Contains(marks, `"`+strings.TrimLeft(class[member.Start:member.End], `\`)+`"`) {
			members = append(members, member)
		}
	}
	return members
}

// newAlternatives adds a word of the failing tests to each group of words, and a letter to each group or class of letters.
func newAlternatives(pattern string, failing []*diagnose.Test) (changes []patternChange) {
	for _, found := range alternatives.FindAllStringIndex(pattern, -1) {
		separator := "|"
		if pattern[found[0]] == '[' {
			separator = ""
		}
		var literals []string
		for word := range strings.SplitSeq(strings.Trim(pattern[found[0]:found[1]], "([?:])"), separator) {
			literals = append(literals, `"`+word+`"`)
		}
		end := source.Span{Start: found[1] - 1, End: found[1] - 1}
		for i, value := range valuesLike(literals, failing) {
			edit := source.Edit{Span: end, Replacement: separator + strings.Trim(value, `"`)}
			changes = append(changes, patternChange{edit, 1 / (1 + float64(i)/2)})
		}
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
