package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
)

const (
	// readPerWindow is how many candidates the first stage passes, on average. It sets what the finder adds to a scan.
	readPerWindow = 0.6
	// falseAlarmShare is of the windows of real projects. A long function has several, and at most 2% of functions
	// should be flagged.
	falseAlarmShare = 0.012
	// The first stage learns from one wrong candidate in sampledOneIn, as a window has hundreds.
	sampledOneIn = 4
	folds        = 5
	// These are the spread of each weight's normal prior. The second stage has few candidates to learn from.
	firstSpread, secondSpread = 1, 0.35
	// visibleGain is in nats. Most real fixes gain less, and the second stage could never pass those.
	visibleGain = 4
	// plantedImportance keeps planted faults, which are far plainer, from deciding the weights alone.
	plantedImportance = 0.3
)

// trial is the window that holds a fix's fault.
type trial struct {
	fix
	window     slips.Window
	candidates []slips.Candidate
}

func (t trial) fold() int { return int(crc32.ChecksumIEEE([]byte(t.project)) % folds) }

// fit prints how the second stage does on projects that it was not fitted to, and sets its threshold by those.
func fit(ctx context.Context, c *core.Core, fixes []fix) (*slips.Finder, error) {
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return nil, err
	}
	trials, err := firstReadings(ctx, c, eng, fixes)
	if err != nil {
		return nil, err
	}
	printReach("listed", trials)
	visible, err := withVisibleFixes(ctx, c, eng, trials)
	if err != nil {
		return nil, err
	}
	printReach("preferred by the model", visible)
	finder := &slips.Finder{}
	if finder.First.Weights, err = fitWeights(visible, sampledOneIn, firstSpread); err != nil {
		return nil, err
	}
	var margins []float64
	mined := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.isPlanted })
	for _, t := range mined {
		for _, candidate := range finder.Shortlist(t.candidates, math.Inf(-1)) {
			margins = append(margins, finder.First.Margin(candidate))
		}
	}
	finder.First.Threshold = thresholdFor(margins, readPerWindow*float64(len(mined)))
	for i := range trials {
		t := &trials[i]
		t.candidates = finder.Shortlist(t.candidates, 0)
		if len(t.candidates) > 0 {
			shortlist := scan.Shortlist{Window: t.window, Candidates: t.candidates}
			err = errors.Join(err, scan.ReadCandidates(ctx, eng, c.Cache(), t.buggy, shortlist))
		}
	}
	if err != nil {
		return nil, err
	}
	printReach("read", trials)
	if finder.Second.Threshold, err = crossValidate(trials); err != nil {
		return nil, err
	}
	finder.Second.Weights, err = fitWeights(trials, 1, secondSpread)
	return finder, err
}

func firstReadings(ctx context.Context, c *core.Core, eng *core.Engine, fixes []fix) (trials []trial, err error) {
	for _, f := range fixes {
		options := c.LineScoring()
		options.Wanted = func(line int) bool { return line == f.line }
		read, err := scan.Inspect(ctx, eng, source.Location{Path: f.buggy.Path, Text: f.buggy.Text}, options)
		if _, isSkipped := errors.AsType[scan.Skipped](err); isSkipped {
			continue
		}
		if err != nil {
			return nil, err
		}
		window := read.Windows[0]
		trials = append(trials, trial{f, window, slips.NewCode(read.File, read.Outline).Candidates(window)})
	}
	return trials, nil
}

// withVisibleFixes gives the trials without the fixes that the model does not clearly prefer, which are not worth the
// first stage's picking.
func withVisibleFixes(ctx context.Context, c *core.Core, eng *core.Engine, trials []trial) ([]trial, error) {
	visible := slices.Clone(trials)
	for i, t := range trials {
		at := slices.IndexFunc(t.candidates, func(c slips.Candidate) bool { return t.isMadeBy(c.Edit) })
		if at < 0 {
			continue
		}
		read := []slips.Candidate{{Edit: t.candidates[at].Edit}}
		shortlist := scan.Shortlist{Window: t.window, Candidates: read}
		if err := scan.ReadCandidates(ctx, eng, c.Cache(), t.buggy, shortlist); err != nil {
			return nil, err
		}
		if read[0].Gain < visibleGain {
			visible[i].candidates = slices.Delete(slices.Clone(t.candidates), at, at+1)
		}
	}
	return visible, nil
}

func printReach(stage string, trials []trial) {
	reached := 0
	count := 0
	for _, t := range trials {
		count += len(t.candidates)
		if slices.ContainsFunc(t.candidates, func(c slips.Candidate) bool { return t.isMadeBy(c.Edit) }) {
			reached++
		}
	}
	fmt.Printf("The fix is %s for %d of %d, among %d candidates.\n", stage, reached, len(trials), count)
}

// fitWeights is a logistic regression on the fixes, and on one in sampled of the other candidates.
func fitWeights(trials []trial, sampled int, spread float64) (slips.Weights, error) {
	var vectors []slips.Vector
	var choices []stats.Choice
	columns := map[string]int{}
	for _, t := range trials {
		for i, c := range t.candidates {
			isFix := t.isMadeBy(c.Edit)
			if !isFix && i%sampled != 0 {
				continue
			}
			vectors = append(vectors, c.Features)
			choices = append(choices, t.choiceFor(isFix))
			for _, feature := range c.Features {
				columns[feature.Name] = 0
			}
		}
	}
	if len(choices) == 0 {
		return nil, errors.New("there is no candidate to learn from")
	}
	names := slices.Sorted(maps.Keys(columns))
	for i, name := range names {
		columns[name] = i
	}
	zeros := make([]float64, len(names))
	for i, vector := range vectors {
		row := make([]float64, len(names))
		for _, feature := range vector {
			row[columns[feature.Name]] = feature.Value
		}
		choices[i].Rows = [][]float64{zeros, row}
	}
	prior := slices.Clone(zeros)
	prior[columns[slips.Intercept]] = -4
	fitted, err := stats.FitSoftmax(choices, prior, make([]bool, len(names)), spread)
	weights := slips.Weights{}
	for i, weight := range fitted {
		weights[names[i]] = math.Round(1000*weight) / 1000
	}
	return weights, err
}

// choiceFor is between a row of zeros and then a candidate's features, which are yet to be set.
func (t trial) choiceFor(isFix bool) stats.Choice {
	choice := stats.Choice{Answers: [][]int{{0}}, Importance: 1}
	if isFix {
		choice.Answers = [][]int{{1}}
	}
	if t.isPlanted {
		choice.Importance = plantedImportance
	}
	return choice
}

// thresholdFor gives the value that count of the margins pass.
func thresholdFor(margins []float64, count float64) float64 {
	slices.Sort(margins)
	return math.Ceil(1000*margins[max(len(margins)-1-int(count), 0)]) / 1000
}

// crossValidate gives the second stage's threshold.
func crossValidate(trials []trial) (float64, error) {
	var falseAlarms []float64
	fixes := map[bool][]float64{} // by whether they were planted
	for fold := range folds {
		others := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.fold() == fold })
		weights, err := fitWeights(others, 1, secondSpread)
		if err != nil {
			return 0, err
		}
		for _, t := range trials {
			if t.fold() != fold {
				continue
			}
			fix, falseAlarm := t.margins(slips.Stage{Weights: weights})
			fixes[t.isPlanted] = append(fixes[t.isPlanted], fix)
			if !t.isPlanted {
				falseAlarms = append(falseAlarms, falseAlarm)
			}
		}
	}
	threshold := thresholdFor(falseAlarms, falseAlarmShare*float64(len(falseAlarms)))
	flagged := func(margins []float64) string {
		passing := slices.DeleteFunc(slices.Clone(margins), func(margin float64) bool { return margin < threshold })
		return fmt.Sprintf("%d of %d", len(passing), len(margins))
	}
	fmt.Printf(
		"In projects that it was not fitted to, it flags %s real fixes, %s planted ones, and %s windows falsely.\n",
		flagged(fixes[false]),
		flagged(fixes[true]),
		flagged(falseAlarms),
	)
	return threshold, nil
}

// margins gives that of the fix, and the highest of a false alarm. Either is minus infinity if there is none.
func (t trial) margins(stage slips.Stage) (fix, falseAlarm float64) {
	fix = math.Inf(-1)
	falseAlarm = math.Inf(-1)
	for _, c := range t.candidates {
		switch {
		case c.Gain < slips.LeastGain:
		case t.isMadeBy(c.Edit):
			fix = stage.Margin(c)
		case t.isFalseAlarm(c):
			falseAlarm = max(falseAlarm, stage.Margin(c))
		}
	}
	return fix, falseAlarm
}
