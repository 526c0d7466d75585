package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/score"
	"bugmap/probe"
)

const ratedRanks = 10

// hearing is what the witnesses said of one held-back bug.
type hearing struct {
	// lines and faulty are those of the stretch that holds the fault.
	lines  []score.Witnesses
	faulty []bool
	// signs are the stretch's, and otherSigns the bystander's, if there is one.
	signs      [4]float64
	otherSigns *[4]float64
}

// calibrate fits the probe's Calibration on the held-back bugs: the real ones, if there are any.
func (r *run) calibrate(ctx context.Context, p *probe.Probe) error {
	p.Calibration = probe.Calibration{Slips: r.slips(), Head: 1}
	if err := r.use(ctx, p); err != nil {
		return err
	}
	samples := slices.DeleteFunc(slices.Clone(r.heldBack), func(s sample) bool { return s.bug.Synthetic })
	if len(samples) == 0 {
		samples = r.heldBack
	}
	hearings := make([]hearing, len(samples))
	for i, s := range samples {
		r.Progress("Calibrating", int64(i), int64(len(samples)))
		var err error
		if hearings[i], err = r.hear(ctx, s); err != nil {
			return err
		}
	}
	mixture := fitMixture(hearings)
	p.Calibration = probe.Calibration{
		Slips: r.slips(), Head: mixture.Head, BAP: mixture.BAP, Surprisal: mixture.Surprisal, Suspicion: fitSuspicion(hearings), RankRates: rankRates(hearings, mixture),
	}
	return r.use(ctx, p)
}

// usualSlips weighs planted faults against real ones. Fixes in a history got past review and tests, so they
// hold fewer plain slips than fresh code does, and fitting this on them would give nearly nothing. At this
// weight, held-back fixes are still ranked as well as at none.
const usualSlips = 0.2

// slips silences a kind of logit that had no bugs to learn from.
func (r *run) slips() float64 {
	const overwhelming = 1e6
	switch planted := r.count(func(s sample) bool { return s.bug.Synthetic }); planted {
	case 0:
		return 0
	case len(r.kept):
		return overwhelming
	}
	return usualSlips
}

func (r *run) use(ctx context.Context, p *probe.Probe) error {
	file, err := p.Encode()
	if err != nil {
		return err
	}
	return r.engine.UseProbe(ctx, "just trained", file)
}

func (r *run) hear(ctx context.Context, s sample) (h hearing, err error) {
	inputs := []engine.Input{s.buggy.Input}
	if s.bystander != nil {
		inputs = append(inputs, s.bystander.Input)
	}
	tokens, err := r.engine.Score(ctx, inputs)
	if err != nil {
		return h, err
	}
	if s.bystander != nil {
		h.otherSigns = new(score.Apportion(tokens[1]))
	}
	isFaulty := func(t score.Token) bool { return t.Line > 0 && s.faulty[t.Line-1] }
	stretches := score.Stretches(tokens[0])
	stretch := stretches[slices.IndexFunc(stretches, func(stretch []score.Token) bool { return slices.ContainsFunc(stretch, isFaulty) })]
	h.signs = score.Apportion(stretch)
	tallies := make([]score.Tally, len(s.faulty)+1)
	for i, token := range stretch {
		tallies[token.Line].Add(&stretch[i])
	}
	for line, tally := range tallies[1:] {
		if tally != (score.Tally{}) {
			h.lines, h.faulty = append(h.lines, tally.Part()), append(h.faulty, s.faulty[line])
		}
	}
	return h, nil
}

// fitMixture finds, by expectation-maximisation, the weights that give the faulty lines most.
func fitMixture(hearings []hearing) score.Witnesses {
	const rounds = 200
	mixture := score.Witnesses{Surprisal: 1. / 3, BAP: 1. / 3, Head: 1. / 3}
	for range rounds {
		credit := score.Witnesses{Surprisal: 1, BAP: 1, Head: 1} // one bug each, so that none is ruled out
		for _, h := range hearings {
			for i, line := range h.lines {
				if h.faulty[i] {
					scale := 1 / max(line.Dot(mixture), 1e-30) / float64(faultyCount(h))
					credit.Surprisal += scale * mixture.Surprisal * line.Surprisal
					credit.BAP += scale * mixture.BAP * line.BAP
					credit.Head += scale * mixture.Head * line.Head
				}
			}
		}
		total := credit.Surprisal + credit.BAP + credit.Head
		mixture = score.Witnesses{Surprisal: credit.Surprisal / total, BAP: credit.BAP / total, Head: credit.Head / total}
	}
	return mixture
}

func faultyCount(h hearing) int {
	return len(slices.DeleteFunc(slices.Clone(h.faulty), func(faulty bool) bool { return !faulty }))
}

// fitSuspicion is a logistic regression on which of a function and its bystander was fixed. With few
// such pairs it stays near the heads' own rates. The middle bystander gets a suspicion of 1.
func fitSuspicion(hearings []hearing) [4]float64 {
	const rounds, pull = 3000, 2.0
	prior := [4]float64{1: 1}
	pairs := slices.DeleteFunc(slices.Clone(hearings), func(h hearing) bool { return h.otherSigns == nil })
	dot := func(a, b [4]float64) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
	factors := prior
	for range rounds {
		var slope [4]float64
		for _, h := range pairs {
			wrongWay := 1 / (1 + math.Exp(dot(factors, h.signs)-dot(factors, *h.otherSigns)))
			for i := range slope {
				slope[i] += wrongWay * (h.signs[i] - h.otherSigns[i])
			}
		}
		for i := range factors {
			factors[i] += 0.5 * (slope[i] - pull*(factors[i]-prior[i])) / (float64(len(pairs)) + pull)
		}
	}
	var levels []float64
	for _, h := range hearings {
		if h.otherSigns != nil || len(pairs) == 0 {
			levels = append(levels, dot(factors, *cmp.Or(h.otherSigns, &h.signs)))
		}
	}
	slices.Sort(levels)
	factors[0] = -levels[len(levels)/2]
	return factors
}

// rankRates counts, for each rank, only the functions that have so many lines.
func rankRates(hearings []hearing, mixture score.Witnesses) (rates []float64) {
	var hits, chances [ratedRanks]float64
	for _, h := range hearings {
		order := make([]int, len(h.lines))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(h.lines[b].Dot(mixture), h.lines[a].Dot(mixture)) })
		for rank, line := range order[:min(len(order), ratedRanks)] {
			if chances[rank]++; h.faulty[line] {
				hits[rank]++
			}
		}
	}
	for rank := 0; rank < ratedRanks && chances[rank] > 0; rank++ {
		rates = append(rates, math.Round(1000*hits[rank]/chances[rank])/1000)
	}
	return rates
}
