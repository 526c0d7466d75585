package train

import (
	"context"
	"fmt"
	"math"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/probe"
)

// priorShares are those that calibration tries. On held-back projects, any from 0.25 to 0.75 did about as well as a half.
var priorShares = []float64{0, 0.5}

// Prior is a probe's prior, and what it learnt from.
type Prior struct {
	weights *probe.Prior
	Recipe  string
}

func (p Prior) addTo(target *probe.Probe) {
	target.Prior = p.weights
	target.PriorRecipe = p.Recipe
}

// shippedPrior is that of the portable probe. It needs no reader, so every new probe starts with it.
func shippedPrior() (Prior, error) {
	portable, err := probe.Parse(probe.Portable())
	if err != nil {
		return Prior{}, err
	}
	return Prior{weights: portable.Prior, Recipe: portable.PriorRecipe}, nil
}

// FitPrior learns a prior from real bugs, which the reader does not read. It also gives the bugs that it held back.
func FitPrior(
	ctx context.Context,
	eng *engine.Engine,
	bugs []corpus.Bug,
	options Options,
) (prior Prior, held []corpus.Bug, err error) {
	r := &run{Options: options, engine: eng}
	kept, held, err := split(bugs, r.HoldBack, r.Seed)
	if err != nil {
		return prior, nil, err
	}
	samples, err := r.samplesOf(ctx, kept, 0)
	if err != nil {
		return prior, nil, err
	}
	if err := r.extract(ctx, samples); err != nil {
		return prior, nil, err
	}
	prior.Recipe = fmt.Sprintf("the text of %d real bugs, with %d held back", len(samples), len(held))
	prior.weights, err = probe.FitPrior(ctx, examplesOf(samples), r.Seed)
	return prior, held, err
}

// Recalibrate gives the engine's probe with another prior. It is calibrated anew on bugs that neither that nor its parts
// have learnt from. The engine must keep states.
func Recalibrate(
	ctx context.Context,
	eng *engine.Engine,
	prior Prior,
	held []corpus.Bug,
	options Options,
) (p *probe.Probe, err error) {
	r := &run{Options: options, engine: eng}
	p = eng.Probe().Clone()
	r.Design = p.Design
	r.heldBack, err = r.samplesOf(ctx, held, len(held))
	if err != nil {
		return nil, err
	}
	if err := r.extract(ctx, r.heldBack); err != nil {
		return nil, err
	}
	prior.addTo(p)
	return p, r.calibrate(ctx, p, p.Calibration.Slips)
}

// choosePriorShare sets the share under which the heads and the prior give the faulty lines the highest likelihood. It
// returns the observations under that share.
func (r *run) choosePriorShare(ctx context.Context, p *probe.Probe) (best []observation, err error) {
	bestShare := 0.0
	bestLoss := math.Inf(1)
	for _, share := range priorShares {
		p.Calibration.Prior = share
		observations, err := r.observeAll(ctx, p)
		if err != nil {
			return nil, err
		}
		loss := headLoss(observations)
		r.Log(fmt.Sprintf("with a share of %.2f for the prior: held-back loss %.4f", share, loss))
		if loss < bestLoss {
			best = observations
			bestShare = share
			bestLoss = loss
		}
	}
	p.Calibration.Prior = bestShare
	return best, nil
}

// headLoss is the mean negative log of the faulty lines' part of their function's rate.
func headLoss(observations []observation) (loss float64) {
	for _, h := range observations {
		onFaulty := 1e-30
		for i, line := range h.lines {
			if h.faulty[i] {
				onFaulty += line.Head
			}
		}
		loss -= math.Log(onFaulty)
	}
	return loss / float64(len(observations))
}
