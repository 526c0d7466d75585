package issues

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
)

const (
	// spread is the standard deviation of a weight around 0.
	spread = 1.5
	folds  = 3
	// suspectFunctions is how many share the probability that the confidence goes by.
	suspectFunctions = 50
	// setByJudgement keeps its weight. It is for a report that is only a message, of which the sets have next to none.
	setByJudgement = "mentions.share"
)

// Fitted are the files of weights.
type Fitted struct{ Functions, Lines, Confidence score.Weights }

// Shorten drops the functions that are far behind and not faulty, which a fit can do without.
func (t *Trial) Shorten() {
	const most = 400
	ranked := t.sorted(func(f RankedFunction) float64 { return f.LogOdds })
	rest := slices.DeleteFunc(ranked[min(most, len(ranked)):], func(f RankedFunction) bool { return !f.Faulty })
	t.Ranked = slices.Concat(ranked[:min(most, len(ranked))], rest)
	t.Lines = slices.DeleteFunc(t.Lines, func(line RankedLine) bool { return line.Features == nil })
}

// fitter has a choice among functions for each trial, with its features in the order of names.
type fitter struct {
	names   []string
	trials  []*Trial
	choices []stats.Choice
	// foldOf is by repository.
	foldOf map[string]int
}

// Fit fits the weights to some trials. It writes how they do on repositories that they were not fitted to, with all
// signals and without each, and calibrates the confidence on those rankings.
func Fit(trials []*Trial, out io.Writer) (fitted Fitted, err error) {
	f := newFitter(trials)
	if len(f.foldOf) < folds {
		return fitted, errors.New("a fit takes the reports of at least three repositories")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d reports\tfunction top-1\ttop-5\tfile top-1\n", len(f.trials))
	held, err := f.crossValidate("")
	if err != nil {
		return fitted, err
	}
	f.writeRow(table, "all signals", held)
	for _, signal := range score.IssueWeights.Signals() {
		without, err := f.crossValidate(signal.Name)
		if err != nil {
			return fitted, err
		}
		f.writeRow(table, "without "+signal.Name, without)
	}
	weights, err := f.fit(-1, "")
	if err != nil {
		return fitted, err
	}
	fitted.Functions = score.Rounded(f.names, weights)
	fitted.Confidence, err = f.calibrate(held)
	if err != nil {
		return fitted, err
	}
	fitted.Lines, err = fitLines(trials)
	return fitted, errors.Join(err, table.Flush())
}

func newFitter(trials []*Trial) *fitter {
	f := &fitter{names: slices.Sorted(maps.Keys(score.IssueWeights)), foldOf: map[string]int{}}
	for _, t := range trials {
		if len(t.Ranked) == 0 {
			continue
		}
		if _, isKnown := f.foldOf[t.Repository]; !isKnown {
			f.foldOf[t.Repository] = len(f.foldOf) % folds
		}
		c := stats.Choice{Importance: 1}
		var faulty []int
		for i, function := range t.Ranked {
			c.Rows = append(c.Rows, score.Weights(function.Features).Row(f.names))
			if function.Faulty {
				faulty = append(faulty, i)
			}
		}
		if faulty != nil {
			c.Answers = [][]int{faulty}
		}
		f.trials = append(f.trials, t)
		f.choices = append(f.choices, c)
	}
	return f
}

// fit leaves out the trials of one fold, and holds the weights of one signal at 0. Either may name none.
func (f *fitter) fit(fold int, signal string) ([]float64, error) {
	var choices []stats.Choice
	for i, t := range f.trials {
		if f.foldOf[t.Repository] != fold {
			choices = append(choices, f.choices[i])
		}
	}
	isFixed := make([]bool, len(f.names))
	prior := make([]float64, len(f.names))
	for i, name := range f.names {
		isFixed[i] = strings.HasPrefix(name, signal+".")
		if name == setByJudgement && !isFixed[i] {
			isFixed[i] = true
			prior[i] = score.IssueWeights[name]
		}
	}
	return stats.FitSoftmax(choices, prior, isFixed, spread)
}

// crossValidate gives each trial's log-odds by the weights that were fitted to the other folds.
func (f *fitter) crossValidate(without string) ([][]float64, error) {
	logOdds := make([][]float64, len(f.trials))
	for fold := range folds {
		weights, err := f.fit(fold, without)
		if err != nil {
			return nil, err
		}
		for i, t := range f.trials {
			if f.foldOf[t.Repository] == fold {
				logOdds[i] = f.choices[i].LogOdds(weights)
			}
		}
	}
	return logOdds, nil
}

func (f *fitter) writeRow(out io.Writer, name string, logOdds [][]float64) {
	sums := make([]float64, 3)
	for i, t := range f.trials {
		var functions stats.Ranking
		for j, function := range t.Ranked {
			functions = append(functions, stats.Ranked{Score: logOdds[i][j], Faulty: function.Faulty})
		}
		floats.Add(
			sums,
			[]float64{functions.TopK(1), functions.TopK(5), share(t.Ranked[floats.MaxIdx(logOdds[i])].FaultyFile)},
		)
	}
	floats.Scale(100/float64(len(f.trials)), sums)
	fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%.1f\n", name, sums[0], sums[1], sums[2])
}

func (f *fitter) calibrate(logOdds [][]float64) (score.Weights, error) {
	names := slices.Sorted(maps.Keys(score.IssueConfidenceWeights))
	var rows [][]float64
	var isRight []bool
	for i, t := range f.trials {
		sorted := slices.Sorted(slices.Values(logOdds[i]))
		first := math.Exp(slices.Max(sorted) - floats.LogSumExp(sorted[max(len(sorted)-suspectFunctions, 0):]))
		rows = append(rows, score.Weights(score.LeadFeatures(first)).Row(names))
		isRight = append(isRight, t.Ranked[floats.MaxIdx(logOdds[i])].Faulty)
	}
	weights, err := stats.FitLogistic(rows, isRight)
	if err != nil {
		return nil, err
	}
	return score.Rounded(names, weights), nil
}

// fitLines asks for a faulty line within each function that has one.
func fitLines(trials []*Trial) (score.Weights, error) {
	names := slices.Sorted(maps.Keys(score.IssueLineWeights))
	var choices []stats.Choice
	for _, t := range trials {
		byFunction := map[int]stats.Choice{}
		for _, line := range t.Lines {
			c, isKnown := byFunction[line.Function]
			if !isKnown {
				c.Answers = make([][]int, 1)
			}
			if line.Faulty {
				c.Answers[0] = append(c.Answers[0], len(c.Rows))
			}
			c.Rows = append(c.Rows, score.Weights(line.Features).Row(names))
			byFunction[line.Function] = c
		}
		for _, function := range slices.Sorted(maps.Keys(byFunction)) {
			c := byFunction[function]
			c.Importance = 1 / float64(len(byFunction))
			choices = append(choices, c)
		}
	}
	weights, err := stats.FitSoftmax(choices, make([]float64, len(names)), make([]bool, len(names)), spread)
	if err != nil {
		return nil, err
	}
	return score.Rounded(names, weights), nil
}
