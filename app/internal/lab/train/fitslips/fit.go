package main

import (
	"math"
	"math/rand/v2"

	"bugmap/app/internal/repair/slips"
)

const (
	// fewestLines is how many faulty lines must show a feature, which leaves out one project's own names.
	fewestLines = 12
	passes      = 12
	stepSize    = 0.08
	// shrinkage pulls each weight toward 0, as a normal prior with the inverse of this as its variance.
	shrinkage = 4.0
	// leastWeight is the smallest worth keeping.
	leastWeight = 0.05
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
	sizes, ids := map[string]float64{}, map[string]int32{}
	for _, fix := range fixes {
		sizes[fix.set]++
	}
	for _, fix := range fixes {
		weight, seen := float64(len(fixes))/float64(len(sizes))/sizes[fix.set], map[int32]bool{}
		for _, c := range fix.inLine {
			features := slips.Features(fix.file.Text, c.Edit)
			numbered := make([]int32, len(features))
			for i, name := range features {
				id, known := ids[name]
				if !known {
					id, names, linesWith = int32(len(names)), append(names, name), append(linesWith, 0)
					ids[name] = id
				}
				if numbered[i] = id; !seen[id] {
					seen[id] = true
					linesWith[id]++
				}
			}
			examples = append(examples, example{numbered, c.isFix, weight})
		}
	}
	return examples, names, linesWith
}

// fit is logistic regression by AdaGrad, over the edits of the faulty lines.
func fit(fixes []*smallFix) slips.Weights {
	examples, names, linesWith := examplesOf(fixes)
	weights, squares, uses := make([]float64, len(names)), make([]float64, len(names)), make([]float64, len(names))
	isKind := make([]bool, len(names))
	for _, e := range examples {
		isKind[e.features[0]] = true
		for _, id := range e.features {
			uses[id]++
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range passes {
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			sum := baseLogOdds
			for _, id := range e.features {
				sum += weights[id]
			}
			miss := 1 / (1 + math.Exp(-sum))
			if e.isFix {
				miss--
			}
			for _, id := range e.features {
				if linesWith[id] >= fewestLines {
					slope := e.weight*miss + shrinkage*weights[id]/uses[id]
					squares[id] += slope * slope
					weights[id] -= stepSize * slope / math.Sqrt(1+squares[id])
				}
			}
		}
	}
	fitted := slips.Weights{}
	for id, weight := range weights {
		if isKind[id] {
			weight += baseLogOdds
		}
		if math.Abs(weight) >= leastWeight {
			fitted[names[id]] = math.Round(100*weight) / 100
		}
	}
	return fitted
}
