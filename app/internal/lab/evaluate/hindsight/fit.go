package hindsight

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
)

const (
	// spread is the standard deviation of a weight around 0.
	spread = 0.7
	folds  = 3
	// usualFaults is how many faults a project may have before each counts for less.
	usualFaults = 60
)

// setByJudgement are the weights that a fit keeps.
var setByJudgement = []string{
	"history.known",           // it is the same for a whole project
	"role.set_apart",          // a past has no tests or generated code
	"shape.outside_functions", // a fix there may only add an import that a change elsewhere needs
	"shape.short",             // a fit gives it none, but then accessors crowd the findings
}

// Fit fits the project weights to where the later faults of some pasts lay. It writes how they do on projects that they
// were not fitted to, with all signals and without each.
func Fit(samples []*Sample, out io.Writer) (score.Weights, error) {
	if len(samples) < folds {
		return nil, errors.New("a fit takes at least three projects")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%% of %d faults\ttop 1%% of lines\ttop 5%%\ttop 20%%\n", faultCount(samples))
	for _, method := range []int{longestLine, longestFunction, churnOnly, modelOnly} {
		writeRow(table, methodNames[method], samples, func(_ int, l line) float64 { return l.scores[method] })
	}
	if err := crossValidate(table, "all signals", samples, ""); err != nil {
		return nil, err
	}
	for _, signal := range []string{"heat", "shape", "history"} {
		if err := crossValidate(table, "without "+signal, samples, signal); err != nil {
			return nil, err
		}
	}
	weights, err := fitWithout(samples, "")
	return weights, errors.Join(err, table.Flush())
}

func faultCount(samples []*Sample) (count int) {
	for _, s := range samples {
		count += len(s.faultLines)
	}
	return count
}

// writeRow takes what scores a line of the sample with some index.
func writeRow(table io.Writer, name string, samples []*Sample, scoreOf func(sample int, l line) float64) {
	fmt.Fprint(table, name)
	for _, percent := range linePercents {
		held := 0.0
		for i, s := range samples {
			held += s.faultsAtTop(percent, func(l line) float64 { return scoreOf(i, l) })
		}
		fmt.Fprintf(table, "\t%.1f", 100*held/float64(faultCount(samples)))
	}
	fmt.Fprintln(table)
}

func crossValidate(table io.Writer, name string, samples []*Sample, leftOut string) error {
	factors := make([][]float64, len(samples)) // of each part's heat
	for fold := range folds {
		var others []*Sample
		for i, s := range samples {
			if i%folds != fold {
				others = append(others, s)
			}
		}
		weights, err := fitWithout(others, leftOut)
		if err != nil {
			return err
		}
		logOdds := weights.LogOdds()
		for i := fold; i < len(samples); i += folds {
			for _, part := range samples[i].parts {
				factors[i] = append(factors[i], math.Exp(logOdds(part.features)))
			}
		}
	}
	writeRow(table, name, samples, func(sample int, l line) float64 {
		return score.Line{Score: l.scores[modelOnly]}.Heat() * factors[sample][l.part]
	})
	return nil
}

// fitWithout holds the fitted weights of one signal at 0, if it names any.
func fitWithout(samples []*Sample, signal string) (score.Weights, error) {
	names := slices.Sorted(maps.Keys(score.ProjectWeights))
	var prior []float64
	var isFixed []bool
	for _, name := range names {
		isKept := slices.Contains(setByJudgement, name)
		value := 0.0
		if isKept {
			value = score.ProjectWeights[name]
		}
		prior = append(prior, value)
		isFixed = append(isFixed, isKept || strings.HasPrefix(name, signal+"."))
	}
	// The last column is the log of the model's heat, which the weights add to.
	prior = append(prior, 1)
	isFixed = append(isFixed, true)
	var choices []stats.Choice
	for _, s := range samples {
		choices = append(choices, s.choice(names))
	}
	fitted, err := stats.FitSoftmax(choices, prior, isFixed, spread)
	if err != nil {
		return nil, err
	}
	return score.Rounded(names, fitted), nil
}

// choice is among the functions of a project, with an answer for each fault that lies in any.
func (s *Sample) choice(names []string) (c stats.Choice) {
	rowOf := map[int]int{}
	for i, part := range s.parts {
		if part.isFitted {
			rowOf[i] = len(c.Rows)
			c.Rows = append(c.Rows, append(score.Weights(part.features).Row(names), math.Log(part.heat)))
		}
	}
	for _, parts := range s.faultParts {
		var answer []int
		for _, part := range parts {
			if row, isFitted := rowOf[part]; isFitted && !slices.Contains(answer, row) {
				answer = append(answer, row)
			}
		}
		if answer != nil {
			c.Answers = append(c.Answers, answer)
		}
	}
	c.Importance = min(1, math.Sqrt(usualFaults/float64(len(c.Answers))))
	return c
}
