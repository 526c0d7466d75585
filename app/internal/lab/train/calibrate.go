package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/score"
	"bugmap/probe"
)

const ratedRanks = 10

// observation is the model's scores on one held-back bug.
type observation struct {
	// lines and faulty are those of the stretch that holds the fault.
	lines  []score.ModelValues
	faulty []bool
	// features describe that stretch. bystanderFeatures is nil if there is no bystander.
	features          [4]float64
	bystanderFeatures *[4]float64
}

// calibrate fits the probe's Calibration, but for the weight of slips, on the held-back bugs.
func (r *run) calibrate(ctx context.Context, p *probe.Probe, slips float64) error {
	p.Calibration = probe.Calibration{Slips: slips, Head: 1}
	observations, err := r.choosePriorShare(ctx, p)
	if err != nil {
		return err
	}
	mixture := fitMixture(observations)
	if p.Design.Portable { // it has no BAP
		total := mixture.Head + mixture.Surprisal
		mixture = score.ModelValues{Head: mixture.Head / total, Surprisal: mixture.Surprisal / total}
	}
	suspicion, err := fitSuspicion(observations)
	if err != nil {
		return err
	}
	p.Calibration.Head = mixture.Head
	p.Calibration.BAP = mixture.BAP
	p.Calibration.Surprisal = mixture.Surprisal
	p.Calibration.Suspicion = suspicion
	p.Calibration.RankRates = rankRates(observations, mixture)
	return r.use(ctx, p)
}

// observeAll scores the held-back bugs with a probe: the real ones, if there are any.
func (r *run) observeAll(ctx context.Context, p *probe.Probe) (observations []observation, err error) {
	if err := r.use(ctx, p); err != nil {
		return nil, err
	}
	samples := slices.DeleteFunc(slices.Clone(r.heldBack), func(s sample) bool { return s.bug.Synthetic })
	if len(samples) == 0 {
		samples = r.heldBack
	}
	observations = make([]observation, len(samples))
	for i, s := range samples {
		r.Progress("Calibrating", int64(i), int64(len(samples)))
		observations[i], err = r.observe(ctx, s)
		if err != nil {
			return nil, err
		}
	}
	return observations, nil
}

// usualSlips weighs planted faults against real ones. Fixes in a history got past review and tests, so they
// hold fewer plain slips than fresh code does, and fitting this on them would give nearly nothing. At this
// weight, held-back fixes are still ranked as well as at none.
const usualSlips = 0.2

// slips gives the weight of planted faults. It turns off a logit that had no bugs to learn from.
func (r *run) slips() float64 {
	const onlyPlanted = 1e6
	switch planted := r.count(func(s sample) bool { return s.bug.Synthetic }); planted {
	case 0:
		return 0
	case len(r.kept):
		return onlyPlanted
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

func (r *run) observe(ctx context.Context, s sample) (h observation, err error) {
	inputs := []engine.Input{s.buggy.Input}
	if s.bystander != nil {
		inputs = append(inputs, s.bystander.Input)
	}
	tokens, err := r.engine.Score(ctx, inputs)
	if err != nil {
		return h, err
	}
	if s.bystander != nil {
		h.bystanderFeatures = new(score.SetHeat(tokens[1]))
	}
	isFaulty := func(t score.Token) bool { return t.Line > 0 && s.faulty[t.Line-1] }
	stretches := score.Stretches(tokens[0])
	stretch := stretches[slices.IndexFunc(stretches,
		func(stretch []score.Token) bool { return slices.ContainsFunc(stretch, isFaulty) })]
	h.features = score.SetHeat(stretch)
	tallies := make([]score.Tally, len(s.faulty)+1)
	for i, token := range stretch {
		tallies[token.Line].Add(&stretch[i])
	}
	for line, tally := range tallies[1:] {
		if tally != (score.Tally{}) {
			h.lines = append(h.lines, tally.Part())
			h.faulty = append(h.faulty, s.faulty[line])
		}
	}
	return h, nil
}

// fitMixture finds, by expectation-maximisation, the weights that give the faulty lines the highest likelihood.
func fitMixture(observations []observation) score.ModelValues {
	const rounds = 200
	mixture := score.ModelValues{Surprisal: 1. / 3, BAP: 1. / 3, Head: 1. / 3}
	for range rounds {
		credit := score.ModelValues{Surprisal: 1, BAP: 1, Head: 1} // one bug each, so that none is ruled out
		for _, h := range observations {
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
		mixture = score.ModelValues{
			Surprisal: credit.Surprisal / total,
			BAP:       credit.BAP / total,
			Head:      credit.Head / total,
		}
	}
	return mixture
}

func faultyCount(h observation) int {
	return len(slices.DeleteFunc(slices.Clone(h.faulty), func(faulty bool) bool { return !faulty }))
}

// fitSuspicion fits the weights of a function's features. The median bystander gets a suspicion of 1.
func fitSuspicion(observations []observation) ([4]float64, error) {
	var differences, bystanders, all [][]float64
	for _, h := range observations {
		all = append(all, h.features[:])
		if h.bystanderFeatures != nil {
			bystanders = append(bystanders, h.bystanderFeatures[:])
			differences = append(
				differences,
				floats.SubTo(make([]float64, len(h.features)), h.features[:], h.bystanderFeatures[:]),
			)
		}
	}
	weights, err := fitPairs(differences)
	if err != nil {
		return [4]float64{}, fmt.Errorf("cannot calibrate the probe: %w", err)
	}
	if len(bystanders) == 0 {
		bystanders = all
	}
	var levels []float64
	for _, features := range bystanders {
		levels = append(levels, floats.Dot(weights, features))
	}
	slices.Sort(levels)
	weights[0] = -levels[len(levels)/2]
	return [4]float64(weights), nil
}

// fitPairs is a logistic regression on which of two functions was fixed. A row has the features of the fixed one
// minus those of the other. With few rows the weights stay near the prior, which trusts the heads' own rates.
func fitPairs(differences [][]float64) ([]float64, error) {
	const priorPrecision = 2.0
	prior := []float64{0, 1, 0, 0}
	scale := 1 / (float64(len(differences)) + priorPrecision) // so that one threshold suits any number of rows
	loss := func(gradient, weights []float64) float64 {
		floats.SubTo(gradient, weights, prior)
		sum := priorPrecision * floats.Dot(gradient, gradient) / 2
		floats.Scale(priorPrecision, gradient)
		for _, row := range differences {
			margin := floats.Dot(weights, row)
			sum += floats.LogSumExp([]float64{0, -margin})
			floats.AddScaled(gradient, -1/(1+math.Exp(margin)), row)
		}
		floats.Scale(scale, gradient)
		return scale * sum
	}
	problem := optimize.Problem{
		Func: func(weights []float64) float64 { return loss(make([]float64, len(weights)), weights) },
		Grad: func(gradient, weights []float64) { loss(gradient, weights) },
	}
	result, err := optimize.Minimize(problem, prior, &optimize.Settings{GradientThreshold: 1e-6}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	return result.X, nil
}

// rankRates counts, for each rank, only the functions that have so many lines.
func rankRates(observations []observation, mixture score.ModelValues) (rates []float64) {
	var hits, chances [ratedRanks]float64
	for _, h := range observations {
		order := make([]int, len(h.lines))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(
			order,
			func(a, b int) int { return cmp.Compare(h.lines[b].Dot(mixture), h.lines[a].Dot(mixture)) },
		)
		for rank, line := range order[:min(len(order), ratedRanks)] {
			chances[rank]++
			if h.faulty[line] {
				hits[rank]++
			}
		}
	}
	for rank := 0; rank < ratedRanks && chances[rank] > 0; rank++ {
		rates = append(rates, math.Round(1000*hits[rank]/chances[rank])/1000)
	}
	return rates
}
