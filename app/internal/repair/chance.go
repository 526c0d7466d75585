package repair

import (
	"fmt"
	"math"
	"slices"

	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// Most edits that pass the tests of a real bug do so by luck. This file estimates the chance that one is right.

// featuresOf describes an edit that passes: how likely it is to be the fix by its kind, its line and the model, how many
// others the tests let through, how much code they run, and whether it is one of the otherNames.
func (s *search) featuresOf(a *attempt) score.Features {
	features := score.Features{
		"constant":     1,
		"plausibility": math.Log(a.plausibility()),
		"rivals":       math.Log1p(float64(s.countRivals(a))),
		"suspects":     math.Log(float64(len(s.lines))),
	}
	if slices.Contains(otherNames, a.kind) {
		features["other_name"] = 1
	}
	return features
}

// otherNames are the kinds that use something else of the program. They seldom pass by merely putting code out of action.
var otherNames = []sdk.EditKind{
	sdk.SwapVariable, sdk.SwapMember, siblingMember, sdk.SwapExpression, sdk.SwapBuiltin, sdk.SwapFunction,
	sdk.SwapArguments, sdk.ConstantToVariable, misspeltName,
}

// countRivals counts the other edits that passed the nearest tests, trials too. Only a few get checked further, so one
// that failed then still counts. Those that there was no time for count as one.
func (s *search) countRivals(a *attempt) (rivals int) {
	for _, other := range s.attempts {
		hasPassed := other.fixed == len(s.failing) && (other.broke == 0 || other.isRejected)
		if hasPassed && other != a && !other.hasExcess {
			rivals++
		}
	}
	if s.hasUntriedRivals {
		rivals++
	}
	return rivals
}

// Estimate sets the chance of a small edit that passes all tests, from its features.
func (p *Patch) Estimate(features score.Features) {
	p.Features = features
	p.Chance = new(score.Percent(score.PatchWeights.Chance(features)) / 100)
}

// limitChance keeps a patch's chance in line with those before it. It is no likelier than they are, and unless it does the
// same as one of them, it is right only if they are wrong.
func (p *Patch) limitChance(earlier []Patch) {
	for _, other := range earlier {
		if p.Chance == nil || other.Chance == nil {
			continue
		}
		limit := *other.Chance
		if p.Alike == nil {
			limit = min(limit, score.Percent(1-limit)/100)
		}
		p.Chance = new(min(*p.Chance, limit))
	}
}

// MayBeLucky reports whether a patch has too small a chance to be called the fix.
func (p Patch) MayBeLucky() bool { return p.Chance != nil && *p.Chance < score.StrongChance }

// IsRecommended reports whether a patch may be applied without being picked.
func (p Patch) IsRecommended() bool {
	return p.Verdict == PassesAll && p.Warning == "" && !p.MayBeLucky()
}

// Likelihood gives a sentence on a patch's chance, or "" if it has none. A warning takes its place.
func (p Patch) Likelihood() string {
	const leastOpenChance = 0.4
	if p.Chance == nil || p.Warning != "" {
		return ""
	}
	percent := score.Percent(*p.Chance)
	switch {
	case !p.MayBeLucky():
		return fmt.Sprintf("Probably the fix (about %.0f%%).", percent)
	case *p.Chance >= leastOpenChance:
		return fmt.Sprintf("It may pass by luck: the chance that it is the fix is about %.0f%%.", percent)
	}
	return fmt.Sprintf("It probably passes by luck: the chance that it is the fix is about %.0f%%.", percent)
}
