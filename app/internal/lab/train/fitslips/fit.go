package main

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"bugmap/app/internal/repair/slips"
)

const (
	// minLines is how many faulty lines must show a feature, which leaves out one project's own names.
	minLines = 12
	// shrinkage pulls each weight toward 0, as a normal prior with the inverse of this as its variance.
	shrinkage = 4.0
	// minWeight is the smallest worth keeping.
	minWeight = 0.05
	// baseLogOdds is where every kind starts from.
	baseLogOdds = -6.0
)

type example struct {
	features []int32
	isFix    bool
}

// setPrefix starts the feature that names a fix's set. It takes up how much more often one set's fixes are slips than
// another's, and is then dropped.
const setPrefix = "set "

func examplesOf(fixes []*smallFix) (examples []example, names []string, linesWith []int) {
	ids := map[string]int32{}
	for _, fix := range fixes {
		seen := map[int32]bool{}
		for _, c := range fix.inLine {
			features := append(slips.Features(fix.file.Text, c.Edit), setPrefix+fix.set)
			numbered := make([]int32, len(features))
			for i, name := range features {
				id, known := ids[name]
				if !known {
					id = int32(len(names))
					names = append(names, name)
					linesWith = append(linesWith, 0)
					ids[name] = id
				}
				numbered[i] = id
				if !seen[id] {
					seen[id] = true
					linesWith[id]++
				}
			}
			examples = append(examples, example{numbered, c.isFix})
		}
	}
	return examples, names, linesWith
}

// fit is logistic regression over the edits of the faulty lines.
func fit(fixes []*smallFix) (slips.Weights, error) {
	examples, names, linesWith := examplesOf(fixes)
	isKind := make([]bool, len(names))
	for i, e := range examples {
		isKind[e.features[0]] = true
		examples[i].features = slices.DeleteFunc(e.features, func(id int32) bool { return linesWith[id] < minLines })
	}
	problem := optimize.Problem{
		Func: func(weights []float64) float64 { return loss(examples, weights, make([]float64, len(weights))) },
		Grad: func(gradient, weights []float64) { loss(examples, weights, gradient) },
	}
	settings := &optimize.Settings{GradientThreshold: 0.2}
	result, err := optimize.Minimize(problem, make([]float64, len(names)), settings, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	fitted := slips.Weights{}
	for id, weight := range result.X {
		if isKind[id] {
			weight += baseLogOdds
		}
		if math.Abs(weight) >= minWeight && !strings.HasPrefix(names[id], setPrefix) {
			fitted[names[id]] = math.Round(100*weight) / 100
		}
	}
	return fitted, nil
}

// loss also sets its gradient.
func loss(examples []example, weights, gradient []float64) float64 {
	floats.ScaleTo(gradient, shrinkage, weights)
	sum := shrinkage * floats.Dot(weights, weights) / 2
	for _, e := range examples {
		logOdds := baseLogOdds
		for _, id := range e.features {
			logOdds += weights[id]
		}
		logTotal := max(logOdds, 0) + math.Log1p(math.Exp(-math.Abs(logOdds))) // of 1 + the odds
		sum += logTotal
		residual := math.Exp(logOdds - logTotal)
		if e.isFix {
			sum -= logOdds
			residual--
		}
		for _, id := range e.features {
			gradient[id] += residual
		}
	}
	return sum
}
