package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// Choice is one ranking to learn from: the features of its candidates, a row each, and the sets of those that are right.
type Choice struct {
	Rows [][]float64
	// Answers each add the log of their share of the odds, times the importance, to what is maximised. None is empty.
	Answers    [][]int
	Importance float64
}

// FitSoftmax finds the likeliest weights, each under a normal prior with that spread. Those that are fixed stay at it.
func FitSoftmax(choices []Choice, prior []float64, isFixed []bool, spread float64) ([]float64, error) {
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
			lastLoss += c.AddLoss(weights, lastGradient)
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

// LogOdds weighs each row.
func (c Choice) LogOdds(weights []float64) []float64 {
	logOdds := make([]float64, len(c.Rows))
	for i, row := range c.Rows {
		logOdds[i] = floats.Dot(row, weights)
	}
	return logOdds
}

// AddLoss gives the loss of a choice, and adds its gradient.
func (c Choice) AddLoss(weights, gradient []float64) (loss float64) {
	logOdds := c.LogOdds(weights)
	total := floats.LogSumExp(logOdds)
	slopes := make([]float64, len(c.Rows))
	for i := range slopes {
		slopes[i] = float64(len(c.Answers)) * math.Exp(logOdds[i]-total)
	}
	for _, answer := range c.Answers {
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
	for i, row := range c.Rows {
		floats.AddScaled(gradient, c.Importance*slopes[i], row)
	}
	return c.Importance * loss
}

// FitLogistic is a logistic regression, which is a choice between a row of features and a row of zeros.
func FitLogistic(rows [][]float64, outcomes []bool) ([]float64, error) {
	count := len(rows[0])
	return FitLogisticFrom(rows, outcomes, make([]float64, count), make([]bool, count))
}

// FitLogisticFrom takes a prior and fixed weights, as [FitSoftmax] does.
func FitLogisticFrom(rows [][]float64, outcomes []bool, prior []float64, isFixed []bool) ([]float64, error) {
	const wideSpread = 2
	zeros := make([]float64, len(rows[0]))
	var choices []Choice
	for i, row := range rows {
		answer := 0
		if outcomes[i] {
			answer = 1
		}
		choices = append(choices, Choice{Rows: [][]float64{zeros, row}, Answers: [][]int{{answer}}, Importance: 1})
	}
	return FitSoftmax(choices, prior, isFixed, wideSpread)
}
