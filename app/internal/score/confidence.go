package score

import (
	"cmp"
	_ "embed" // for the calibration
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
)

// StrongChance is the least probability at which the first function is called a strong suspect, or a patch probably
// the fix.
const StrongChance = 0.7

var (
	//go:embed weights/confidence.json
	confidenceWeights []byte
	//go:embed weights/issue_confidence.json
	issueConfidenceWeights []byte
	//go:embed weights/patch.json
	patchWeights []byte
)

// These turn features into log-odds: [Ranking.ConfidenceFeatures] for a ranking by failing tests, and [LeadFeatures] for
// one by a bug report. A ranking's own shares are surer than real bugs bear out.
var (
	ConfidenceWeights      = MustParse(confidenceWeights)
	IssueConfidenceWeights = MustParse(issueConfidenceWeights)
)

// PatchWeights turn the features of an edit that passes all tests into the log-odds that it is the fix.
var PatchWeights = MustParse(patchWeights)

// Confidence says how far the ranking of a failure can be trusted.
type Confidence struct {
	// Probability is the chance that the fault is in the function of the first finding.
	Probability float64 `json:"probability"`
	Strong      bool    `json:"strong"`
	// Others account for the failing tests that never run that function.
	Others []Cause `json:"others,omitempty"`
	// Summary says all that in words.
	Summary string `json:"summary"`
}

// Names reports whether a function is one of the other causes.
func (c *Confidence) Names(path, function string) bool {
	return slices.ContainsFunc(
		c.Others,
		func(cause Cause) bool { return cause.Path == path && cause.Function == function },
	)
}

// LeadFeatures describe the lead of the first function, from its share.
func LeadFeatures(share float64) Features {
	return Features{"constant": 1, "share": logit(share)}
}

func logit(share float64) float64 {
	const least = 0.001
	share = min(max(share, least), 1-least)
	return math.Log(share / (1 - share))
}

// ConfidenceFeatures describe the lead of a failure's first function. An edit that passes gives its function nearly all
// of the suspicion, even if it only hides a fault elsewhere. So the share that the function has without that is a feature too.
// An edit with a warning may as well make up for a fault in data or in the test, so it counts in neither.
// The function that crashes leads by far too, though it has often only been handed a wrong value.
func (r *Ranking) ConfidenceFeatures() Features {
	shares := r.FunctionShares()
	first := floats.MaxIdx(shares)
	withoutEdits := r.FunctionShares(HelpfulEditFeatures...)
	// A function that only another fault's tests run is no rival.
	if tests := r.separateTests(first); tests != nil {
		shares = sharesAmong(shares, tests)
		withoutEdits = sharesAmong(withoutEdits, tests)
	}
	if passesOnlyWithWarnings(&r.Facts, first) {
		shares = withoutEdits
	}
	features := LeadFeatures(shares[first])
	features["share_without_edits"] = logit(withoutEdits[first])
	features["crashes"] = flag(isInnermost(&r.Facts, first))
	return features
}

func (r *Ranking) probability(shares []float64) float64 {
	if len(r.Facts.Tests.Failing) > 0 {
		return ConfidenceWeights.Chance(r.ConfidenceFeatures())
	}
	probability := IssueConfidenceWeights.Chance(LeadFeatures(slices.Max(shares)))
	if r.Facts.Matches != nil {
		first := floats.MaxIdx(shares)
		probability = min(probability, r.Facts.Matches[first].ceiling(r.Facts.Functions[first].IsOutside))
	}
	return probability
}

// Confidence is for a ranking that has a candidate. IsInDoubt says that the cause may lie in none of them, which the
// calibration knows nothing of. The chance is then halved, and is not put in words.
func (r *Ranking) Confidence(isInDoubt bool) *Confidence {
	shares := r.FunctionShares()
	probability := r.probability(shares)
	if isInDoubt {
		probability /= 2
	}
	c := &Confidence{Probability: round(probability, 100), Others: r.otherCauses(shares)}
	c.Strong = c.Probability >= StrongChance

	first := r.Facts.Functions[floats.MaxIdx(shares)]
	name := nameOf(first.File.Path, first.Name)
	percent := Percent(c.Probability)
	if !c.Strong { // rounding must not show the threshold
		percent = min(percent, Percent(StrongChance)-5)
	}
	rivals := r.countRivals()
	switch {
	case isInDoubt:
		c.Summary = fmt.Sprintf(
			"No strong suspect: the cause may lie outside the ranked code. The first is in %s.",
			name,
		)
	case c.Strong && len(c.Others) > 0:
		c.Summary = fmt.Sprintf("A strong suspect (about %.0f%%): %s.", percent, name)
	case c.Strong:
		c.Summary = fmt.Sprintf("One strong suspect (about %.0f%%): %s.", percent, name)
	case rivals > 1 && len(r.Facts.Tests.Failing) > 0 && len(c.Others) == 0:
		c.Summary = fmt.Sprintf(
			"No strong suspect: the tests do not tell %d lines apart. The first is in %s (about %.0f%%).",
			rivals,
			name,
			percent,
		)
	default:
		c.Summary = fmt.Sprintf("No strong suspect. The first is in %s (about %.0f%%).", name, percent)
	}
	c.Summary += describeOthers(c.Others)
	return c
}

// Percent rounds a calibrated chance. The benchmark is too small to tell finer steps apart, or to show that anything is
// certain.
func Percent(chance float64) float64 { return min(max(5*math.Round(20*chance), 5), 95) }

func nameOf(file, function string) string {
	return cmp.Or(function, path.Base(file))
}

// describeOthers gives a sentence with a space before it, or "".
func describeOthers(causes []Cause) string {
	const mostNames = 3
	tests := 0
	var names []string
	for _, cause := range causes {
		tests += cause.Tests
		names = append(names, nameOf(cause.Path, cause.Function))
	}
	if tests == 0 {
		return ""
	}
	if len(names) > mostNames {
		names = append(names[:mostNames], fmt.Sprint(len(names)-mostNames, " more"))
	}
	return fmt.Sprintf(" It is not run by %s, so look also at %s.",
		english.Plural(tests, "failing test", ""), english.WordSeries(names, "and"))
}

// RivalShare is the least part of the first line's or finding's score that another needs, to be worth a look.
const RivalShare = 0.1

func (r *Ranking) countRivals() (count int) {
	least := slices.Max(r.logOdds) + math.Log(RivalShare)
	for _, logOdds := range r.logOdds {
		if logOdds >= least {
			count++
		}
	}
	return count
}
