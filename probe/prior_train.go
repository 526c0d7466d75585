package probe

import (
	"context"
	"math/rand/v2"
	"slices"

	"bugmap/probe/internal/tape"
)

// On held-back projects, rates for terms from 0.003 to 0.03 did nearly alike, and six epochs no better than three.
const (
	priorEpochs      = 3
	priorBatch       = 64
	priorTermRate    = 0.005
	priorTermDecay   = 0.2
	priorFeatureRate = 0.01
)

// priorExample is the lines of a bug, followed by those of its bystander.
type priorExample struct {
	lines  []priorLine
	faulty []bool
}

func priorExampleOf(e Example) priorExample {
	passages := []Passage{e.Buggy.Passage, e.Bystander.Passage}
	var features []float32
	for _, passage := range passages {
		features = passage.appendLineFeatures(features)
	}
	return priorExample{lines: priorLinesOf(passages, features), faulty: e.Faulty}
}

// FitPrior learns a prior from real bugs, which no reader need have read. It has the loss of the line heads, so its
// logits have their level.
func FitPrior(ctx context.Context, bugs []Example, seed uint64) (*Prior, error) {
	examples := make([]priorExample, len(bugs))
	for i, bug := range bugs {
		examples[i] = priorExampleOf(bug)
	}
	current := newPrior()
	gradient := newPrior()
	average := newPrior()
	var termOptimiser, featureOptimiser tape.AdamW
	random := rand.New(rand.NewPCG(seed, 0))
	for range priorEpochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for batch := range slices.Chunk(random.Perm(len(examples)), priorBatch) {
			for _, index := range batch {
				current.addGradient(gradient, examples[index])
			}
			scale := 1 / float32(len(batch))
			termOptimiser.Step(current.terms.Values, gradient.terms.Values, scale, priorTermRate, priorTermDecay)
			featureOptimiser.Step(current.features.Values, gradient.features.Values, scale, priorFeatureRate, 0)
			follow(average.terms.Values, current.terms.Values, termOptimiser.Steps)
			follow(average.features.Values, current.features.Values, featureOptimiser.Steps)
		}
	}
	return average, nil
}

// addGradient adds that of an example's loss to sum, which has a prior's shape.
func (p *Prior) addGradient(sum *Prior, e priorExample) {
	byLogit := make([]float32, len(e.lines))
	lineLoss(e.faulty, p.logits(e.lines), byLogit)
	for seen, line := range e.lines {
		for row, rated := range ratedLines(e.lines, seen) {
			if rated < 0 {
				continue
			}
			terms, features := sum.row(row)
			for _, term := range line.terms {
				terms[term] += byLogit[rated] * line.termValue
			}
			for i, feature := range line.features {
				features[i] += byLogit[rated] * feature
			}
			features[textFeatureCount] += byLogit[rated]
		}
	}
}
