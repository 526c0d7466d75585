package issues

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
)

// FitTraces fits the weights for a trace alone. It writes how they do on each repository when fitted to the others,
// beside the trace's own order and the weights of a failing test.
func FitTraces(all []TraceTrial, out io.Writer) (score.Weights, error) {
	trials := slices.DeleteFunc(slices.Clone(all), func(t TraceTrial) bool { return len(t.Faulty) == 0 })
	heldOut := map[string]score.Weights{}
	for _, t := range trials {
		if heldOut[t.Repository] != nil {
			continue
		}
		weights, err := fitTracesWithout(trials, t.Repository)
		if err != nil {
			return nil, err
		}
		heldOut[t.Repository] = weights
	}
	if len(heldOut) < folds {
		return nil, errors.New("a fit takes the traces of at least three repositories")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d of %d traces hold the fault", len(trials), len(all))
	fmt.Fprintln(table, "\tfunction top-1\ttop-3\tline top-1\ttop-5")
	writeTraceRow(table, "the trace's order", trials, inOrderOfTrace)
	writeTraceRow(table, "a failing test's weights", trials, func(t TraceTrial) []float64 {
		return score.Rank(t.Facts, score.FailureWeights).Probabilities()
	})
	writeTraceRow(table, "fitted", trials, func(t TraceTrial) []float64 {
		return score.Rank(t.Facts, heldOut[t.Repository]).Probabilities()
	})
	weights, err := fitTracesWithout(trials, "")
	return weights, errors.Join(err, table.Flush())
}

// fitTracesWithout maximises the probability of the faulty lines, and of their functions.
func fitTracesWithout(trials []TraceTrial, repository string) (score.Weights, error) {
	names := slices.Sorted(maps.Keys(score.TraceWeights))
	var choices []stats.Choice
	for _, t := range trials {
		if t.Repository == repository {
			continue
		}
		ranking := score.Rank(t.Facts, score.TraceWeights)
		isFaulty := t.faultyFunctions()
		c := stats.Choice{Answers: [][]int{t.Faulty, nil}, Importance: 1}
		for i, candidate := range t.Facts.Candidates {
			c.Rows = append(c.Rows, score.Weights(ranking.Features(i)).Row(names))
			if isFaulty[candidate.Function] {
				c.Answers[1] = append(c.Answers[1], i)
			}
		}
		choices = append(choices, c)
	}
	weights, err := stats.FitSoftmax(choices, make([]float64, len(names)), make([]bool, len(names)), spread)
	if err != nil {
		return nil, err
	}
	return score.Rounded(names, weights), nil
}

func (t TraceTrial) faultyFunctions() []bool {
	isFaulty := make([]bool, len(t.Facts.Functions))
	for _, i := range t.Faulty {
		isFaulty[t.Facts.Candidates[i].Function] = true
	}
	return isFaulty
}

// inOrderOfTrace puts the frames' own lines first, from the innermost, and then the rest of each one's function.
func inOrderOfTrace(t TraceTrial) []float64 {
	const ofOtherLines = 1e-6
	scores := make([]float64, len(t.Facts.Stack))
	for i, place := range t.Facts.Stack {
		if place.Line > 0 {
			scores[i] = math.Pow(0.5, float64(place.Line))
		} else if place.Function > 0 {
			scores[i] = ofOtherLines * math.Pow(0.5, float64(place.Function))
		}
	}
	return scores
}

func writeTraceRow(out io.Writer, name string, trials []TraceTrial, probabilitiesOf func(TraceTrial) []float64) {
	sums := make([]float64, 4)
	for _, t := range trials {
		var lines, functions stats.Ranking
		for _, isFaulty := range t.faultyFunctions() {
			functions = append(functions, stats.Ranked{Faulty: isFaulty})
		}
		for i, probability := range probabilitiesOf(t) {
			lines = append(lines, stats.Ranked{Score: probability, Faulty: slices.Contains(t.Faulty, i)})
			functions[t.Facts.Candidates[i].Function].Score += probability
		}
		floats.Add(sums, []float64{functions.TopK(1), functions.TopK(3), lines.TopK(1), lines.TopK(5)})
	}
	floats.Scale(100/float64(len(trials)), sums)
	fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%.1f\t%.1f\n", name, sums[0], sums[1], sums[2], sums[3])
}
