package repair

import (
	"cmp"
	"regexp"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
)

// Origin is where a patch comes from.
type Origin string

// The origins.
const (
	FromRevert Origin = "revert"
	FromEdit   Origin = "edit"
	FromWriter Origin = "writer"
)

var (
	// checkWord matches code that refuses something, in any of the languages.
	checkWord = regexp.MustCompile(`\b(assert\w*|raise|throw|panic|bail|ensure|abort)\b|\bErr\(|` +
		`\berrors\.New\(|\bfmt\.Errorf\(|\breturn\b.*\berr\b`)
	constantCondition = regexp.MustCompile(`(?i)\b(if|elif)[ (]+(true|false|[01])[ )]*(:|\{|$|&&|\|\||and\b|or\b)|` +
		`\bwhile[ (]+(false|0)\b|(&&|\band) +false\b|(\|\||\bor) +true\b|` +
		`\b(if|and) +("[^"]*"|'[^']*') *:$`)
)

// warningOf says how a change may pass tests by doing less or may spoil text, or gives "".
func warningOf(before, after *source.File) string {
	hunks, _ := patch.Hunks(before, after)
	var removed, added string
	weakens := false
	leavesOut := false
	repeatsGuard := false
	for _, h := range hunks {
		oldLines := before.Lines(h.Line, h.Line+h.Deleted-1)
		newLines := after.Lines(h.NewLine, h.NewLine+h.Inserted-1)
		removed += oldLines
		added += newLines
		leavesOut = leavesOut || elides(oldLines, newLines)
		repeatsGuard = repeatsGuard || h.Deleted == 0 && isGuardBeforeItsTwin(after, h.NewLine, h.Inserted)
		guarded := before.Lines(h.Line, min(h.Line+h.Deleted, before.LineCount()))
		weakens = weakens || h.Deleted == h.Inserted && checkWord.MatchString(guarded) &&
			countIn(logicalOperator, newLines) < countIn(logicalOperator, oldLines)
		weakens = weakens || returnsTrueMoreOften(oldLines, newLines)
	}
	// A statement that is put before a guard's exit loses no exit, and so is no deletion.
	losesExit := countIn(exitWord, added) < countIn(exitWord, removed)
	deletesGuard := losesExit && countGuards(after.Text) < countGuards(before.Text)
	switch {
	case before.ConflictLine() > 0 && after.ConflictLine() == 0:
		return "it settles a merge conflict, and may drop a side that you need"
	case leavesOut:
		return "it leaves out code, and has a remark in its place"
	case mixesEncodings(before.Text, after.Text):
		return "it writes UTF-8 into a file that has another encoding"
	case countIn(constantCondition, added) > countIn(constantCondition, removed), repeatsGuard:
		return "it makes a branch dead"
	case countSelfComparisons(added) > countSelfComparisons(removed):
		return "it compares a value with itself"
	case countIn(checkWord, added) < countIn(checkWord, removed), deletesGuard:
		return "it deletes a check"
	case weakens, countRepeatedOperands(added) > countRepeatedOperands(removed):
		return "it deletes a part of a check"
	}
	return ""
}

// isGuardBeforeItsTwin reports whether some new lines leave under the very condition that the code beside them asks
// about. A diff may align two such guards in any way, so both sides are compared.
func isGuardBeforeItsTwin(file *source.File, first, count int) bool {
	for line := max(first-count, 1); line < first+count && line+count <= file.LineCount(); line++ {
		header := strings.TrimSpace(file.Line(line))
		isRepeated := startsIf.MatchString(header) && file.Line(line) == file.Line(line+count)
		if isRepeated && count <= 3 && exitWord.MatchString(file.Lines(line, line+min(count-1, 1))) {
			return true
		}
	}
	return false
}

// markHiding records the ways in which an attempt may only hide a fault, which its text alone does not show.
func (t *tester) markHiding(a *attempt) {
	a.dropsNewCall = a.dropsName(t.facts.NewFunctions)
	a.hidesFault = t.catchesFault(a)
}

// warning says how an attempt may pass by doing less, or gives "".
func (a *attempt) warning() string {
	if a.warned == nil {
		f := a.file()
		byText := warningOf(f.File, source.New(f.Path, f.Splice(a.edits...)))
		a.warned = new(
			cmp.Or(
				byText,
				a.crashWarning(),
				a.returnWarning(),
				a.parameterWarning(),
				a.textWarning(),
				a.numberWarning(),
				a.lastCallWarning(),
			),
		)
	}
	switch {
	case *a.warned != "":
		return *a.warned
	case a.dropsNewCall && a.kind != revert:
		return "it takes out the call of a new function"
	case a.hidesFault:
		return "it catches an error that may be the fault itself"
	case a.isRemovable:
		return "it does no more for the tests than removing that code"
	case a.isUnrelated:
		return "it adds a condition on a value that the code there does not use"
	}
	return ""
}
