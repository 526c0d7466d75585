package repair

import (
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// A test that ends in an error passes as soon as the code that raised it is out of the way. This file warns of such edits.

// crash is a line's part in the errors of the failing tests.
type crash struct {
	// isInTrace means that an error passed through it.
	isInTrace bool
	// hasEmptyValue means that an error was raised there, on a value that is empty.
	hasEmptyValue bool
	// isUntestedCheck means that it is the condition of the check that stops every failing test, and that no passing test
	// is known to need that check.
	isUntestedCheck bool
}

func hasFrameAt(test *diagnose.Test, path string, line int) bool {
	return slices.ContainsFunc(
		test.Frames,
		func(frame sdk.Frame) bool { return frame.File == path && frame.Line == line },
	)
}

func (t *tester) crashAt(f *diagnose.File, line int) (c crash) {
	countAt := func(line int) (count int) {
		for _, test := range t.failing {
			if hasFrameAt(test, f.Path, line) {
				count++
			}
		}
		return count
	}
	stopsAll := func(line int) bool {
		return countAt(line) == max(len(t.failing), 1) && checkWord.MatchString(f.Line(line))
	}
	c.isInTrace = countAt(line) > 0
	c.hasEmptyValue = slices.ContainsFunc(t.failing, func(test *diagnose.Test) bool {
		isRaisedHere := len(test.Frames) > 0 && test.Frames[0].File == f.Path && test.Frames[0].Line == line
		return isRaisedHere && hasMessage(test, t.templatesOf(f).EmptyValue)
	})
	if !startsIf.MatchString(strings.TrimSpace(f.Line(line))) {
		return c
	}
	raise, isSuspect := f.SuspectAt(line + 1)
	if isSuspect && stopsAll(line+1) {
		c.isUntestedCheck = !slices.ContainsFunc(t.passing, func(test *diagnose.Test) bool { return test.Runs(raise) })
	} else {
		c.isUntestedCheck = stopsAll(line)
	}
	return c
}

func hasMessage(test *diagnose.Test, pattern string) bool {
	_, isFound := firstGroup(pattern, test.Message)
	return isFound
}

// crashWarning is "" for a revert, which brings back code that has worked.
func (a *attempt) crashWarning() string {
	if a.kind == revert {
		return ""
	}
	f := a.file()
	lastByte := len(f.Text) - 1
	for _, l := range a.lines {
		edit := a.editAt(l)
		around := f.LinesSpan(f.LineAt(min(edit.Start, lastByte)), f.LineAt(min(edit.End, lastByte)))
		before := f.Slice(around)
		after := f.Text[around.Start:edit.Start] + edit.Replacement + f.Text[edit.End:max(around.End, edit.End)]
		switch {
		case l.isInTrace && dropsOperation(before, after):
			return "it removes code from the line that failed"
		case l.hasEmptyValue && a.kind != idiom && swapsValue(before, after):
			return "it uses another value in place of the empty one"
		case l.isUntestedCheck && reverses(before, after):
			return "it reverses a check that no test needs"
		}
	}
	return ""
}

// operation matches what can fail: a call, a look-up or a division.
var operation = regexp.MustCompile(`\w\(|[\w)\]]\[| //? | % `)

func dropsOperation(before, after string) bool {
	return countIn(operation, after) < countIn(operation, before)
}

// swapsValue reports whether a word of a line is gone, where a guard would only add some.
func swapsValue(before, after string) bool {
	return slices.ContainsFunc(source.Identifier.FindAllString(before, -1), func(word string) bool {
		return countWord(after, word) < countWord(before, word)
	})
}

var (
	direction  = regexp.MustCompile(`[<>=!]+|\bnot\b|[\s()]+`)
	wordOrMark = regexp.MustCompile(source.Identifier.String() + `|\S`)
)

// reverses reports whether two conditions have the same terms, and differ by more than whether a limit is included.
func reverses(before, after string) bool {
	termsOf := func(code string) []string {
		return slices.Sorted(slices.Values(wordOrMark.FindAllString(direction.ReplaceAllString(code, " "), -1)))
	}
	movesLimit := strings.ReplaceAll(before, "=", "") == strings.ReplaceAll(after, "=", "")
	return !movesLimit && slices.Equal(termsOf(before), termsOf(after))
}
