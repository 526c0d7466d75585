package redtests

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// choice is one ranking to learn from: the features of its candidates, a row each, and the sets of those that are right.
type choice struct {
	rows [][]float64
	// answers each add the log of their share of the odds, times the importance, to what is maximised. None is empty.
	answers    [][]int
	importance float64
}

// fitSoftmax finds the likeliest weights, each under a normal prior with that spread. Those that are fixed stay at it.
func fitSoftmax(choices []choice, prior []float64, isFixed []bool, spread float64) ([]float64, error) {
	// The optimiser asks for the loss and then for its gradient, at the same weights.
	var lastWeights []float64
	lastLoss := 0.0
	lastGradient := make([]float64, len(prior))
	evaluate := func(weights []float64) {
		if floats.Equal(weights, lastWeights) {
			return
		}
		lastWeights = append(lastWeights[:0], weights...)
		floats.SubTo(lastGradient, weights, prior)
		lastLoss = floats.Dot(lastGradient, lastGradient) / (2 * spread * spread)
		floats.Scale(1/(spread*spread), lastGradient)
		for _, c := range choices {
			lastLoss += c.addLoss(weights, lastGradient)
		}
		for i := range lastGradient {
			if isFixed[i] {
				lastGradient[i] = 0
			}
		}
	}
	problem := optimize.Problem{
		Func: func(weights []float64) float64 {
			evaluate(weights)
			return lastLoss
		},
		Grad: func(gradient, weights []float64) {
			evaluate(weights)
			copy(gradient, lastGradient)
		},
	}
	result, err := optimize.Minimize(problem, prior, &optimize.Settings{GradientThreshold: 0.02}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	return result.X, nil
}

func (c choice) logOdds(weights []float64) []float64 {
	logOdds := make([]float64, len(c.rows))
	for i, row := range c.rows {
		logOdds[i] = floats.Dot(row, weights)
	}
	return logOdds
}

// addLoss gives the loss of a choice, and adds its gradient.
func (c choice) addLoss(weights, gradient []float64) (loss float64) {
	logOdds := c.logOdds(weights)
	total := floats.LogSumExp(logOdds)
	slopes := make([]float64, len(c.rows))
	for i := range slopes {
		slopes[i] = float64(len(c.answers)) * math.Exp(logOdds[i]-total)
	}
	for _, answer := range c.answers {
		var own []float64
		for _, i := range answer {
			own = append(own, logOdds[i])
		}
		right := floats.LogSumExp(own)
		loss += total - right
		for _, i := range answer {
			slopes[i] -= math.Exp(logOdds[i] - right)
		}
	}
	for i, row := range c.rows {
		floats.AddScaled(gradient, c.importance*slopes[i], row)
	}
	return c.importance * loss
}
