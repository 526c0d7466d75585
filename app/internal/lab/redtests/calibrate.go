package redtests

import (
	"errors"
	"maps"
	"slices"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
)

// Calibrate fits the confidence to the stored bugs of some projects, as today's weights rank them. It takes only those
// on which edits ran, since a passing edit is what most often makes a ranking too sure.
func Calibrate(store Store, projects []Project) (weights score.Weights, bugs int, err error) {
	if err := refuseTestProjects(projects); err != nil {
		return nil, 0, err
	}
	names := slices.Sorted(maps.Keys(score.ConfidenceWeights))
	var rows [][]float64
	var isRight []bool
	err = store.Each(projects, func(_ Project, bug *Bug) {
		if !slices.ContainsFunc(bug.Edits, func(results score.EditResults) bool { return results.Tried > 0 }) {
			return
		}
		ranking := bug.Rank(AfterEdits)
		trial := tested.Trial{Lines: tested.Label(ranking, bug.Faulty)}
		rows = append(rows, score.Weights(ranking.Scores.ConfidenceFeatures()).Row(names))
		isRight = append(isRight, topsOf(trial, methods[len(methods)-1])[firstFunctionTop] > 0.5)
	})
	if err != nil {
		return nil, 0, err
	}
	if !slices.Contains(isRight, true) || !slices.Contains(isRight, false) {
		return nil, 0, errors.New(
			"a calibration takes both right and wrong answers: run more bugs first, without -quick",
		)
	}
	fitted, err := stats.FitLogistic(rows, isRight)
	if err != nil {
		return nil, 0, err
	}
	return score.Rounded(names, fitted), len(rows), nil
}
