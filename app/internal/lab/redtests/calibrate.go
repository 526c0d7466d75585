package redtests

import (
	"errors"
	"slices"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
)

// Calibrate fits the confidence to the stored bugs of some projects, as today's weights rank them. It takes only those
// on which edits ran, since a passing edit is what most often makes a ranking too sure. Only is as for [Fit].
func Calibrate(store Store, projects []Project, only []string) (weights score.Weights, bugs int, err error) {
	if err := refuseTestProjects(projects); err != nil {
		return nil, 0, err
	}
	from, err := startOf(score.ConfidenceWeights, nil, only)
	if err != nil {
		return nil, 0, err
	}
	var rows [][]float64
	var isRight []bool
	err = store.eachWithSlips(projects, func(_ Project, bug *Bug) {
		if !slices.ContainsFunc(bug.Edits, func(results score.EditResults) bool { return results.Tried > 0 }) {
			return
		}
		ranking := bug.Rank(AfterEdits)
		trial := tested.Trial{Lines: tested.Label(ranking, bug.Faulty)}
		rows = append(rows, score.Weights(ranking.Scores.ConfidenceFeatures()).Row(from.names))
		isRight = append(isRight, topsOf(trial, methods[len(methods)-1])[firstFunctionTop] > 0.5)
	})
	if err != nil {
		return nil, 0, err
	}
	weights, err = fitChance(from, rows, isRight)
	return weights, len(rows), err
}

// CalibratePatches fits the chance of a patch to those that passed for the stored bugs of some projects. Only is as
// for [Fit].
func CalibratePatches(
	store Store,
	projects []Project,
	right RightPatches,
	only []string,
) (weights score.Weights, patches int, err error) {
	if err := refuseTestProjects(projects); err != nil {
		return nil, 0, err
	}
	from, err := startOf(score.PatchWeights, nil, only)
	if err != nil {
		return nil, 0, err
	}
	var rows [][]float64
	var isRight []bool
	err = store.eachWithSlips(projects, func(_ Project, bug *Bug) {
		if bug.Repairs == nil {
			return
		}
		for _, p := range bug.Repairs.Passing {
			if p.Features != nil {
				rows = append(rows, score.Weights(p.Features).Row(from.names))
				isRight = append(isRight, right.has(p))
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	weights, err = fitChance(from, rows, isRight)
	return weights, len(rows), err
}

func fitChance(from start, rows [][]float64, isRight []bool) (score.Weights, error) {
	if !slices.Contains(isRight, true) || !slices.Contains(isRight, false) {
		return nil, errors.New("a calibration takes both right and wrong answers: run more bugs first, and with edits")
	}
	fitted, err := stats.FitLogisticFrom(rows, isRight, from.prior, from.isFixed)
	if err != nil {
		return nil, err
	}
	return score.Rounded(from.names, fitted), nil
}
