package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
)

// Nearly any test can be passed by bending a number. This file warns of two ways to do that.

// valueAssignment has a name in its first group, and in its second the number or name that a whole line gives it.
var valueAssignment = regexp.MustCompile(`^\s*(?:\w+ )*(\w+)(?:: \w+)? :?= (-?[\w.]+)[,;]?\s*(?:#.*|//.*)?$`)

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
	before := valueAssignment.FindStringSubmatch(f.Line(number))
	after := valueAssignment.FindStringSubmatch(
		f.Text[line.Start:edit.Start] + edit.Replacement + f.Text[edit.End:line.End],
	)
	if before == nil || after == nil || before[2] == after[2] {
		return ""
	}
	former, isNumber := numberIn(before[2])
	if !isNumber {
		return ""
	}
	if f.HeaderOf(number) > 0 {
		return a.startWarning(after[1], after[2], number)
	}
	if other := memberWithValue(f, number, former, after[2]); other != "" {
		return fmt.Sprintf("it gives `%s` the same value as `%s`", after[1], other)
	}
	return ""
}

// memberWithValue names the member of a line's enumeration that has some value, or that the value names. An enumeration
// is an indented series of at least three constants whose numbers, with the line's own, lie close together.
func memberWithValue(f *diagnose.File, line int, own float64, value string) (member string) {
	const fewestMembers = 3
	numbers := []float64{own}
	for _, step := range []int{-1, 1} {
		for other := line + step; other >= 1 && other <= f.LineCount() && f.Indent(other) > 0; other += step {
			found := valueAssignment.FindStringSubmatch(f.Line(other))
			if found == nil {
				break
			}
			number, _ := numberIn(found[2])
			numbers = append(numbers, number)
			if found[1] == value || found[2] == value {
				member = found[1]
			}
		}
	}
	if len(numbers) < fewestMembers || slices.Max(numbers)-slices.Min(numbers) > float64(len(numbers)) {
		return ""
	}
	return member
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
