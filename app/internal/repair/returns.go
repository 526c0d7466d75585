package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
)

// A test that expects one value passes as soon as the function returns that, whatever it was given. This file warns of
// such edits.

var (
	// returned has in its group what a return gives, up to the end of its statement or a comment.
	returned = regexp.MustCompile(`\breturn\b *(.*?) *(?:;.*|\} *| #.*| //.*)?$`)
	literal  = regexp.MustCompile(
		`^(?:(?i:true|false|none|null|nil)|-?\d[\w.]*|` + source.StringLiteral.String() + `)$`,
	)
)

func returnedValues(code string) (values []string) {
	for _, line := range codeLines(code) {
		if found := returned.FindStringSubmatch(line); found != nil {
			values = append(values, found[1])
		}
	}
	return values
}

// isOneLiteral reports whether there are returns, and all give the same literal.
func isOneLiteral(values []string) bool {
	distinct := slices.Compact(slices.Clone(values))
	return len(distinct) == 1 && literal.MatchString(distinct[0])
}

// returnWarning is "" for a revert, which brings back code that has worked.
func (a *attempt) returnWarning() string {
	f, isInFunction := a.function()
	if !isInFunction || a.kind == revert {
		return ""
	}
	versions := f.comparisonOf([]*attempt{a}).Versions
	before, after := returnedValues(versions[0]), returnedValues(versions[1])
	l := a.lines[0]
	switch {
	case isOneLiteral(after) && !isOneLiteral(before):
		return "it makes every return of the function give the same value"
	case a.copiesExpectedValue() && len(before) > 1 && l.isOnlyRunByFailing &&
		returned.MatchString(strings.TrimSpace(l.file.Line(l.number))):
		return "it writes the failing test's expected value into a return that no passing test reaches"
	}
	return ""
}

// mostSpellingBytes is the size of a change that only mends a spelling.
const mostSpellingBytes = 2

func (a *attempt) copiesExpectedValue() bool {
	change := a.edits[0].Narrow(a.file().Text)
	isSpelling := max(change.Len(), len(change.Replacement)) <= mostSpellingBytes
	return a.kind == expectedNumber || a.kind == expectedText && !isSpelling
}

func (t *tester) isOnlyRunByFailing(suspect int) bool {
	return !slices.ContainsFunc(t.passing, func(test *diagnose.Test) bool { return test.Runs(suspect) })
}
