package repair

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// The kinds of edit that the host adds to the plugins'.
const (
	revert   sdk.EditKind = "revert"         // of what changed since the passing commit
	expected sdk.EditKind = "expected_token" // what the model expected in place of a surprising token
	pair     sdk.EditKind = "pair"           // two edits, of which the first passes only some tests
)

// attempt is a change to one file.
type attempt struct {
	kind sdk.EditKind
	// lines are the suspects that it changes. It belongs to the first.
	lines []*line
	edits []source.Edit
	// odds is the chance that it is the fix if its line is the fault, before the model has judged it.
	odds   float64
	judged bool
	// urgency has it run that many times sooner, as something speaks for its passing. That is not for its being right.
	urgency float64
	// gain is how many nats likelier the model finds the code with it, or nil if it was not asked.
	gain *float64
	// fixedByBase counts the failing tests that the first edit of a pair passes alone.
	fixedByBase int
	// hasConditions means that its second stage has been queued.
	hasConditions bool
	// mustKeep are tests that its first stage broke, which it is likely to break too.
	mustKeep []*diagnose.Test
	// isUnrelated means that its condition was searched for, and asks about no value of the code that it decides on.
	isUnrelated bool
	// dropsNewCall means that it takes out a call of a function that the breaking changes add. That hides any fault there.
	dropsNewCall bool
	// hidesFault means that it catches an error which is itself a sign of a fault.
	hidesFault bool
	// isRemovable means that the tests also pass with the code of its line removed.
	isRemovable bool
	// hasExcess means that the tests also pass with only some of its edits.
	hasExcess bool
	// isRejected means that it passed the nearest tests, and then failed others.
	isRejected bool
	// warned is the warning that its text calls for, once that has been asked for.
	warned *string
	// behaviour is nil unless it passes, and has been compared with others that do.
	behaviour *behaviour

	// number is its place among those that were run, from 1, and after is the time from the start of the session.
	number int
	after  time.Duration
	outcome
}

// outcome is what the tests made of an attempt.
type outcome struct {
	// fixed counts the failing tests that pass with it. broke counts the passing ones that fail, of those checked.
	fixed, broke, checked int
	// built means that tests could run with it, and moved that one of them failed in another way.
	built, moved bool
	// unfixed are the failing tests that still fail.
	unfixed, broken []*diagnose.Test
	timeout         timeout
}

func (a *attempt) file() *diagnose.File { return a.lines[0].file }

func (a *attempt) hasRun() bool { return a.number > 0 }

// contents gives its file with it.
func (a *attempt) contents() map[string][]byte {
	return map[string][]byte{a.file().Path: a.file().Splice(a.edits...)}
}

// key is the same for two attempts that give the same text by the same edits.
func (a *attempt) key() string {
	key := a.file().Path
	for _, edit := range a.edits {
		narrow := edit.Narrow(a.file().Text)
		key += fmt.Sprintf(" %d %d %q", narrow.Start, narrow.End, narrow.Replacement)
	}
	return key
}

// size counts the bytes that it takes out and puts in.
func (a *attempt) size() (bytes int) {
	for _, edit := range a.edits {
		bytes += edit.Len() + len(edit.Replacement)
	}
	return bytes
}

// dropsName reports whether it takes one of some names out of its lines.
func (a *attempt) dropsName(names []string) bool {
	f := a.file()
	for _, edit := range a.edits {
		kept := source.Identifier.FindAllString(edit.Replacement, -1)
		for _, name := range source.Identifier.FindAllString(f.Slice(edit.Span), -1) {
			if slices.Contains(names, name) && !slices.Contains(kept, name) {
				return true
			}
		}
	}
	return false
}

// addsNothing is for a trial, and for a pair that passes no more tests than its first edit does alone.
func (a *attempt) addsNothing() bool {
	return a.kind == trialExit || a.kind == pair && a.fixed <= a.fixedByBase
}

// reject records that more tests fail with it than were first run.
func (a *attempt) reject(failures int) {
	a.isRejected = true
	a.broke += max(failures, 1)
	a.checked += max(failures, 1)
}

// weight is odds with the model's judgement.
func (a *attempt) weight() float64 {
	// The gain is typicalGain for an edit picked blindly. A nat of it is worth gainWeight in log-odds.
	const typicalGain, gainWeight = -5.0, 0.25
	if a.gain == nil || a.kind == revert {
		return a.odds
	}
	return a.odds * math.Exp(gainWeight*min(max(*a.gain-typicalGain, -10), 15))
}

// turn orders the edits of a line.
func (a *attempt) turn() float64 {
	if a.hasRun() {
		return a.weight()
	}
	return a.weight() * max(a.urgency, 1)
}

// plausibility ranks attempts by all but their own test results.
func (a *attempt) plausibility() float64 { return a.lines[0].priority * a.turn() }

// undoesWork reports whether it takes back so much that the user would rather have it mended. A signature that
// changed along with other lines is a new feature.
func (a *attempt) undoesWork() bool {
	const mostLines = 3
	if a.kind != revert {
		return false
	}
	isSignature := func(l *line) bool { return l.file.HeaderOf(l.number) == l.number }
	changesSignature := len(a.lines) > 1 && slices.ContainsFunc(a.lines, isSignature)
	return max(len(a.lines), a.restoredLines()) > mostLines || a.dropsNewCall || changesSignature
}

// isLastResort means that the search goes on for a better one, even if it passes.
func (a *attempt) isLastResort() bool { return a.undoesWork() || a.hasExcess || a.warning() != "" }

// tier orders attempts before their plausibility does.
type tier int

// An attempt that has passed no failing test is ordinary.
const (
	smallRevert tier = iota
	ordinary
	largeRevert
	withWarning
	withExcess
)

func (a *attempt) tier() tier {
	switch {
	case a.hasExcess:
		return withExcess
	case a.fixed > 0 && a.warning() != "":
		return withWarning
	case a.kind != revert || a.fixed == 0:
		return ordinary
	case a.undoesWork():
		return largeRevert
	}
	return smallRevert
}

// byPlausibility sorts attempts in place, by tier and then the most plausible first, and returns them. Of reverts, the
// smallest is first.
func byPlausibility(attempts []*attempt) []*attempt {
	slices.SortStableFunc(attempts, func(a, b *attempt) int {
		if a.tier() != b.tier() {
			return cmp.Compare(a.tier(), b.tier())
		}
		isRevert := a.tier() == smallRevert || a.tier() == largeRevert
		if isRevert && a.size() != b.size() {
			return a.size() - b.size()
		}
		return cmp.Compare(b.plausibility(), a.plausibility())
	})
	return attempts
}

// editAt gives the edit that is nearest to one of its lines.
func (a *attempt) editAt(l *line) source.Edit {
	distance := func(edit source.Edit) int {
		line := l.file.LineAt(min(edit.Narrow(l.file.Text).Start, len(l.file.Text)-1))
		return max(line-l.number, l.number-line)
	}
	return slices.MinFunc(a.edits, func(x, y source.Edit) int { return distance(x) - distance(y) })
}

// asEvidence is for one line of an attempt that has passed a failing test.
func (a *attempt) asEvidence(l *line) score.HelpfulEdit {
	text := a.file().Text
	edit := closeBrackets(text, widen(text, a.editAt(l).Narrow(text)))
	return score.HelpfulEdit{
		TriedEdit: score.TriedEdit{
			Kind: string(a.kind), Old: text[edit.Start:edit.End], New: edit.Replacement, Fixed: a.fixed, Broke: a.broke,
		},
		IsRevert: a.kind == revert, Lines: len(a.lines), Places: len(a.edits),
		Checked: a.checked, Odds: a.weight(),
	}
}
