package score

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/mattn/go-runewidth"

	"bugmap/app/internal/source"
)

// HelpfulEditFeatures name what a line gets for an edit that mends failing tests.
var HelpfulEditFeatures = []string{
	"edits.passes", "edits.helps", "edits.helps_safely", "edits.helps_unseen", "edits.likely", "edits.bypassed",
}

func init() {
	Register(&Signal{
		Name: "edits", Meaning: "What small edits of it do to the tests", Order: 40, Needs: NeedsEdits | NeedsTests,
		Features: []string{
			"helps",             // the most that one of its edits helps
			"helps_safely",      // the same, of edits that break nothing
			"helps_unseen",      // the same, if no failing test was seen to run it: the edit shows that they depend on it
			"helps_in_function", // the most that an edit of its function helps
			"moved",             // the share of its edits that change how a failing test ends
			"without_effect",    // the log of how many were tried, if none did
			"tried",             // the log of how many were tried
			"passes",            // one of its edits passes every test
			"likely",            // the log of the odds of those edits, against a typical fix's
			"bypassed",          // an edit passes every test by taking out a call of its function
		},
		Compute: computeEdits, Reason: editsReason,
	})
}

// Help is the share of the failing tests that an edit passes, less for each passing one that it breaks.
func (e HelpfulEdit) Help(failing int) float64 {
	return float64(e.Fixed) / float64(failing) * (1 - float64(e.Broke)/float64(max(e.Checked, 1)))
}

func (e HelpfulEdit) passes(failing int) bool { return e.Fixed == failing && e.Broke == 0 }

// editSummary leaves out reverts, which are the evidence of another signal. Beside a sound edit, it leaves out those with
// a warning too.
type editSummary struct{ help, safeHelp, passingOdds float64 }

func summarize(edits []HelpfulEdit, failing int, hasSoundEdit bool) (summary editSummary) {
	for _, edit := range edits {
		if edit.IsRevert || hasSoundEdit && edit.Warning != "" {
			continue
		}
		summary.help = max(summary.help, edit.Help(failing))
		summary.safeHelp = max(summary.safeHelp, edit.Help(failing)*flag(edit.Broke == 0))
		summary.passingOdds += edit.Odds * flag(edit.passes(failing))
	}
	return summary
}

func computeEdits(facts *Facts) func(int, Setter) {
	const typicalOdds = 0.02
	failing := len(facts.Tests.Failing)
	hasSoundEdit := facts.HasSoundEdit()
	helpInFunction := make([]float64, len(facts.Functions))
	for i, candidate := range facts.Candidates {
		help := summarize(facts.Edits[i].Helpful, failing, hasSoundEdit).help
		helpInFunction[candidate.Function] = max(helpInFunction[candidate.Function], help)
	}
	return func(i int, set Setter) {
		set("helps_in_function", helpInFunction[facts.Candidates[i].Function])
		set("bypassed", flag(facts.Bypassed[facts.Candidates[i].Function]))
		results := facts.Edits[i]
		if results.Tried == 0 && len(results.Helpful) == 0 {
			return
		}
		summary := summarize(results.Helpful, failing, hasSoundEdit)
		tried := math.Log1p(float64(results.Tried))
		set("helps", summary.help)
		set("helps_safely", summary.safeHelp)
		set("helps_unseen", summary.safeHelp*flag(facts.Tests.Counts[i].Failing == 0))
		set("moved", float64(results.Moved+1)/float64(results.Tried+2)-0.5)
		set("without_effect", tried*flag(results.Moved == 0))
		set("tried", tried)
		if summary.passingOdds > 0 {
			set("passes", 1)
			set("likely", min(max(math.Log(summary.passingOdds/typicalOdds), -4), 4))
		}
	}
}

// HasSoundEdit reports whether an edit passes every test, and has no warning.
func (f *Facts) HasSoundEdit() bool {
	isSound := func(edit HelpfulEdit) bool { return edit.passes(len(f.Tests.Failing)) && edit.Warning == "" }
	return slices.ContainsFunc(
		f.Edits,
		func(results EditResults) bool { return slices.ContainsFunc(results.Helpful, isSound) },
	)
}

// HasOnlyHarmfulReverts reports whether reverts pass all the failing tests, and each of them breaks others.
func (f *Facts) HasOnlyHarmfulReverts() (isFound bool) {
	for _, results := range f.Edits {
		for _, edit := range results.Helpful {
			if !edit.IsRevert || edit.Fixed < len(f.Tests.Failing) {
				continue
			}
			if edit.Broke == 0 {
				return false
			}
			isFound = true
		}
	}
	return isFound
}

// passesOnlyWithWarnings reports whether edits of a function pass every test, and each of them has a warning.
func passesOnlyWithWarnings(facts *Facts, function int) (isWarnedOf bool) {
	for i, results := range facts.Edits {
		for _, edit := range results.Helpful {
			if facts.Candidates[i].Function != function || !edit.passes(len(facts.Tests.Failing)) {
				continue
			}
			if edit.Warning == "" {
				return false
			}
			isWarnedOf = true
		}
	}
	return isWarnedOf
}

// bestHelpful may be nil.
func bestHelpful(facts *Facts, candidate int) *HelpfulEdit {
	helpful := facts.Edits[candidate].Helpful
	if len(helpful) == 0 {
		return nil
	}
	failing := len(facts.Tests.Failing)
	best := slices.MaxFunc(helpful, func(a, b HelpfulEdit) int {
		return cmp.Or(
			cmp.Compare(a.Help(failing), b.Help(failing)),
			cmp.Compare(flag(a.Warning == ""), flag(b.Warning == "")),
			cmp.Compare(a.Odds, b.Odds),
		)
	})
	return &best
}

func bestEdit(facts *Facts, candidate int) *TriedEdit {
	if best := bestHelpful(facts, candidate); best != nil {
		return &best.TriedEdit
	}
	return nil
}

func editsReason(facts *Facts, candidate int) string {
	edit := bestHelpful(facts, candidate)
	if edit == nil && facts.Bypassed[facts.Candidates[candidate].Function] {
		return "an edit that takes out a call of its function passes them all"
	}
	if edit == nil {
		return ""
	}
	effect := "passes them all"
	if edit.Fixed < len(facts.Tests.Failing) || edit.Broke > 0 {
		effect = "mends " + english.Plural(edit.Fixed, "failing test", "")
	}
	if edit.Broke > 0 {
		effect += ", but breaks " + english.Plural(edit.Broke, "passing test", "")
	}
	if edit.Warning != "" {
		effect += ", but " + edit.Warning
	}
	if edit.IsRevert && edit.Places > 1 {
		return edit.Describe() + ", with the other changes of its file, " + effect
	}
	if edit.Lines > 1 && !edit.IsRevert {
		return edit.Describe() + ", with an edit elsewhere, " + effect
	}
	return edit.Describe() + " " + effect
}

// Describe names an edit in a few words.
func (e HelpfulEdit) Describe() string {
	const widest = 40
	quote := func(code string) string {
		return "`" + runewidth.Truncate(strings.Join(strings.Fields(code), " "), widest, "…") + "`"
	}
	switch {
	case e.IsRevert:
		return "reverting it"
	case source.IsBlank(e.Old) && source.IsBlank(e.New):
		return "indenting it anew"
	case source.IsBlank(e.Old):
		return "adding " + quote(e.New)
	case source.IsBlank(e.New):
		return "dropping " + quote(e.Old)
	}
	return quote(e.Old) + " to " + quote(e.New)
}
