package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
)

// Nearly any test can be passed by bending a number. This file warns of two ways to do that.

// numberAssignment has a name in its first group, and in its second the number that a whole line gives it.
var numberAssignment = regexp.MustCompile(`^\s*(?:\w+ )*(\w+)(?:: \w+)? :?= (-?\d[\d.]*)[,;]?\s*(?:#.*|//.*)?$`)

// numberWarning is "" for a revert, which brings back code that has worked.
func (a *attempt) numberWarning() string {
	if a.kind == revert || len(a.edits) != 1 {
		return ""
	}
	f := a.file()
	edit := a.edits[0].Narrow(f.Text)
	number := f.LineAt(min(edit.Start, len(f.Text)-1))
	line := f.LineSpan(number)
	if edit.End > line.End {
		return ""
	}
	before := numberAssignment.FindStringSubmatch(f.Line(number))
	after := numberAssignment.FindStringSubmatch(
		f.Text[line.Start:edit.Start] + edit.Replacement + f.Text[edit.End:line.End],
	)
	if before == nil || after == nil || before[2] == after[2] {
		return ""
	}
	if f.HeaderOf(number) > 0 {
		return a.startWarning(after[1], after[2], number)
	}
	if other := siblingWithValue(f, number, after[2]); other != "" {
		return fmt.Sprintf("it gives `%s` the same value as `%s`", after[1], other)
	}
	return ""
}

// siblingWithValue names a constant with some value in the indented series that a line is in, as of an enumeration.
func siblingWithValue(f *diagnose.File, line int, value string) string {
	for _, step := range []int{-1, 1} {
		for other := line + step; other >= 1 && other <= f.LineCount() && f.Indent(other) > 0; other += step {
			found := numberAssignment.FindStringSubmatch(f.Line(other))
			if found == nil {
				break
			}
			if found[2] == value {
				return found[1]
			}
		}
	}
	return ""
}

// startWarning is for the first value of a running minimum or maximum. A test passes if that is its own answer.
func (a *attempt) startWarning(name, value string, line int) string {
	f, isInFunction := a.function()
	if !isInFunction {
		return ""
	}
	facts := a.lines[0].facts
	rest := f.file.Text[min(f.file.LineSpan(line).End, f.End):f.End]
	word := regexp.QuoteMeta(name)
	isExtreme := regexp.MustCompile(`(?s)[<>]=? ` + word + `\b.*\b` + word + ` = |\b` + word + ` = [\w.]*(min|max)\(`)
	isInMessage := func(test *diagnose.Test) bool {
		headline, _, _ := strings.Cut(test.Message, "\n")
		return slices.Contains(signedNumber.FindAllString(headline, -1), value)
	}
	if value != "0" && isExtreme.MatchString(rest) && slices.ContainsFunc(facts.TestsAt(facts.Failing), isInMessage) {
		return fmt.Sprintf("it starts `%s` at the value that the failing test expects", name)
	}
	return ""
}

var signedNumber = regexp.MustCompile(`-?\d[\d.]*`)
