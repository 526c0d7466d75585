// Package autofl ranks the records of Defects4J bugs that come with AutoFL (Kang, An and Yoo, FSE 2024). They have the
// failing tests, their stack traces, and the text and the spectrum of each method that they ran. They do not say which
// lines ran or what each passing test did, and nothing can be edited.
package autofl

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Release is its name for bugmap eval import.
const Release = "autofl"

// Import ranks the bugs in a clone of coinse/autofl. In a trial, each method stands as its hottest line.
func Import(
	ctx context.Context,
	clone string,
	host *plugins.Host,
	progress func(done, total int),
) (trials []tested.Trial, err error) {
	bugs := filepath.Join(clone, "data", "defects4j")
	entries, err := os.ReadDir(bugs)
	if err != nil {
		return nil, fmt.Errorf("%s is no clone of coinse/autofl: %w", clone, err)
	}
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
	for i, entry := range entries {
		progress(i, len(entries))
		project, _, _ := strings.Cut(entry.Name(), "_")
		trial := tested.Trial{Version: tested.Version, ID: entry.Name(), Group: project}
		trial.Lines, err = rankBug(ctx, filepath.Join(bugs, entry.Name()), host)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func rankBug(ctx context.Context, folder string, host *plugins.Host) ([]tested.Line, error) {
	methods, err := readMethods(filepath.Join(folder, "snippet.json"))
	if err != nil {
		return nil, err
	}
	runner, err := newReplay(folder, methods)
	if err != nil {
		return nil, err
	}
	project := testrun.Project{Project: sdk.Project{Files: slices.Sorted(maps.Keys(runner.files))}}
	facts, err := diagnose.Collect(ctx, project, runner, diagnose.Options{Scan: scan.Options{Plugins: host}})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	owners := ownersOf(methods)
	known := diagnose.NewScores(facts, spectrum.Ochiai).Latest().Facts
	runs := *known.Tests
	runs.Counts = make([]spectrum.Counts, len(facts.Suspects))
	for i, suspect := range facts.Suspects {
		if owner := owners[sdk.Frame{File: suspect.Path, Line: suspect.Line}]; owner != nil {
			runs.Counts[i] = owner.counts(len(runner.results))
		}
	}
	addPassingTotal(runs.Counts)
	known.Tests = &runs
	return hottestLines(&diagnose.Ranking{Facts: facts, Scores: score.Rank(known, score.FailureWeights)}, owners), nil
}

// newReplay has every failing test run every line of the methods.
func newReplay(folder string, methods []method) (*replay, error) {
	tests, err := readMethods(filepath.Join(folder, "test_snippet.json"))
	if err != nil {
		return nil, err
	}
	r := &replay{files: filesOf(tests)}
	r.testFiles = slices.Sorted(maps.Keys(r.files))
	maps.Copy(r.files, filesOf(methods))
	lines := sdk.Lines{}
	for _, m := range methods {
		for line := m.FirstLine; line <= m.LastLine; line++ {
			lines[m.Path] = append(lines[m.Path], line)
		}
	}
	r.results, err = readFailures(folder, r.files)
	for i := range r.results {
		r.results[i].Lines = lines
	}
	return r, err
}

// ownersOf gives the innermost method at each line.
func ownersOf(methods []method) map[sdk.Frame]*method {
	owners := map[sdk.Frame]*method{}
	for i := range methods {
		m := &methods[i]
		for line := m.FirstLine; line <= m.LastLine; line++ {
			place := sdk.Frame{File: m.Path, Line: line}
			if outer := owners[place]; outer == nil || outer.FirstLine < m.FirstLine {
				owners[place] = m
			}
		}
	}
	return owners
}

// addPassingTotal takes it that some method was run by every passing test.
func addPassingTotal(counts []spectrum.Counts) {
	most := 0
	for _, own := range counts {
		most = max(most, own.Passing)
	}
	for i := range counts {
		counts[i].OfPassing = most
	}
}

func hottestLines(ranking *diagnose.Ranking, owners map[sdk.Frame]*method) (lines []tested.Line) {
	hottest := map[*method]int{}
	logOdds := map[*method][]float64{}
	for i, suspect := range ranking.Facts.Suspects {
		owner := owners[sdk.Frame{File: suspect.Path, Line: suspect.Line}]
		logOdds[owner] = append(logOdds[owner], ranking.Scores.LogOdds(i))
		best, hasBest := hottest[owner]
		if owner != nil && (!hasBest || ranking.Scores.LogOdds(i) > ranking.Scores.LogOdds(best)) {
			hottest[owner] = i
		}
	}
	for _, i := range slices.Sorted(maps.Values(hottest)) {
		line := tested.LineOf(ranking.LineOf(i))
		owner := owners[sdk.Frame{File: line.Path, Line: line.Line}]
		line.Function = owner.FirstLine
		line.Rest = floats.LogSumExp(logOdds[owner]) - ranking.Scores.LogOdds(i)
		line.Faulty = owner.IsFaulty
		line.InFaultyFunction = owner.IsFaulty
		lines = append(lines, line)
	}
	return lines
}
