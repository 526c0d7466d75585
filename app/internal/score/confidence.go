package score

import (
	_ "embed" // for the calibration
	"fmt"
	"math"
	"path"
	"slices"
)

// StrongChance is the least probability at which the first function is called a strong suspect.
const StrongChance = 0.7

var (
	//go:embed weights/confidence.json
	confidenceWeights []byte
	//go:embed weights/issue_confidence.json
	issueConfidenceWeights []byte
)

// These turn [ConfidenceFeatures] into log-odds, for a ranking by failing tests and for one by a bug report. They are
// fitted on projects that the ranking's own weights were not, since a ranking is surer of itself than new projects bear
// out.
var (
	ConfidenceWeights      = MustParse(confidenceWeights)
	IssueConfidenceWeights = MustParse(issueConfidenceWeights)
)

// Confidence says how far the ranking of a failure can be trusted.
type Confidence struct {
	// Probability is the chance that the fault is in the function of the first finding.
	Probability float64 `json:"probability"`
	Strong      bool    `json:"strong"`
	// Summary says that in a sentence.
	Summary string `json:"summary"`
}

// ConfidenceFeatures describe the lead of the first function, from the shares of them all.
func ConfidenceFeatures(functionShares []float64) Features {
	const surest = 0.999
	share := min(slices.Max(functionShares), surest)
	return Features{"constant": 1, "share": math.Log(share / (1 - share))}
}

// Confidence is for a ranking that has a candidate.
func (r *Ranking) Confidence() *Confidence {
	shares := r.FunctionShares()
	hasFailure := len(r.Facts.Tests.Failing) > 0
	calibration := ConfidenceWeights
	if !hasFailure {
		calibration = IssueConfidenceWeights
	}
	logOdds := calibration.LogOdds()(ConfidenceFeatures(shares))
	probability := 1 / (1 + math.Exp(-logOdds))
	first := slices.Index(shares, slices.Max(shares))
	if !hasFailure && r.Facts.Matches != nil {
		probability = min(probability, r.Facts.Matches[first].ceiling())
	}
	c := &Confidence{Probability: round(probability, 100)}
	c.Strong = c.Probability >= StrongChance

	function := r.Facts.Functions[first]
	name := function.Name
	if name == "" {
		name = "the code in " + path.Base(function.File.Path)
	}
	// The benchmark is too small to tell finer steps apart, or to show that anything is certain.
	percent := min(max(5*math.Round(20*c.Probability), 5), 95)
	rivals := r.countRivals()
	switch {
	case c.Strong:
		c.Summary = fmt.Sprintf("One strong suspect (about %.0f%%): %s.", percent, name)
	case rivals > 1 && hasFailure:
		c.Summary = fmt.Sprintf(
			"No strong suspect: the tests do not tell %d lines apart. The first is in %s (about %.0f%%).",
			rivals,
			name,
			percent,
		)
	default:
		c.Summary = fmt.Sprintf("No strong suspect. The first is in %s (about %.0f%%).", name, percent)
	}
	return c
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
