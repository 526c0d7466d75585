package main

import (
	"math"
	"slices"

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
	weight   float64
}

// examplesOf gives every set the same total weight.
func examplesOf(fixes []*smallFix) (examples []example, names []string, linesWith []int) {
	sizes := map[string]float64{}
	ids := map[string]int32{}
	for _, fix := range fixes {
		sizes[fix.set]++
	}
	for _, fix := range fixes {
		weight := float64(len(fixes)) / float64(len(sizes)) / sizes[fix.set]
		seen := map[int32]bool{}
		for _, c := range fix.inLine {
			features := slips.Features(fix.file.Text, c.Edit)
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
			examples = append(examples, example{numbered, c.isFix, weight})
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
	settings := &optimize.Settings{GradientThreshold: 1e-2}
	result, err := optimize.Minimize(problem, make([]float64, len(names)), settings, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	fitted := slips.Weights{}
	for id, weight := range result.X {
		if isKind[id] {
			weight += baseLogOdds
		}
		if math.Abs(weight) >= minWeight {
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
		sum += e.weight * logTotal
		residual := math.Exp(logOdds - logTotal)
		if e.isFix {
			sum -= e.weight * logOdds
			residual--
		}
		for _, id := range e.features {
			gradient[id] += e.weight * residual
		}
	}
	return sum
}
