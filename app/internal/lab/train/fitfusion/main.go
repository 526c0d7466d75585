// Command fitfusion fits the weights of the ranking of a failure to records from bugmap eval --tests, and prints them
// as JSON.
package main

import (
	_ "embed" // for the priors
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/score"
)

// priors were set by judgement, and one that is missing is 0. A weight moves from its prior only as far as the records
// demand, so those of features that they lack, such as the ones of --since, stay as they were set.
//
//go:embed priors.json
var priors []byte

// spread is the standard deviation of a weight around its prior.
const spread = 0.5

func main() {
	var trials []tested.Trial
	for _, path := range os.Args[1:] {
		record, err := tested.OpenRecord(path)
		if err != nil {
			log.Fatal(err)
		}
		if len(record.Entries) == 0 {
			log.Fatalf("%s is missing, or holds no trials", path)
		}
		trials = append(trials, record.Entries...)
	}
	trials = slices.DeleteFunc(trials, func(t tested.Trial) bool {
		return !slices.ContainsFunc(t.Lines, func(l tested.Line) bool { return l.Faulty })
	})
	if len(trials) == 0 {
		log.Fatal("name records that have trials with a faulty suspect")
	}
	var prior score.Weights
	if err := json.Unmarshal(priors, &prior); err != nil {
		log.Fatal(err)
	}
	weights, err := fit(trials, slices.Sorted(maps.Keys(score.FailureWeights)), prior)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := json.MarshalIndent(weights, "", "  ") // the numbers are finite
	fmt.Println(string(text))
	log.Printf("fitted to %d bugs", len(trials))
}

// bug has the features of a trial's suspects, a row each.
type bug struct{ all, faulty [][]float64 }

// fit maximises the log of the probability that falls on faulty lines.
func fit(trials []tested.Trial, names []string, prior score.Weights) (score.Weights, error) {
	rowOf := func(values map[string]float64) (row []float64) {
		for _, name := range names {
			row = append(row, values[name])
		}
		return row
	}
	bugs := make([]bug, len(trials))
	for i, trial := range trials {
		for _, line := range trial.Lines {
			row := rowOf(line.Named())
			bugs[i].all = append(bugs[i].all, row)
			if line.Faulty {
				bugs[i].faulty = append(bugs[i].faulty, row)
			}
		}
	}
	start := rowOf(prior)
	problem := optimize.Problem{
		Func: func(weights []float64) float64 { return loss(bugs, start, weights, make([]float64, len(weights))) },
		Grad: func(gradient, weights []float64) { loss(bugs, start, weights, gradient) },
	}
	result, err := optimize.Minimize(problem, start, &optimize.Settings{GradientThreshold: 1e-4}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	weights := score.Weights{}
	for i, name := range names {
		weights[name] = math.Round(100*result.X[i]) / 100
	}
	return weights, nil
}

// loss also sets its gradient.
func loss(bugs []bug, prior, weights, gradient []float64) float64 {
	floats.SubTo(gradient, weights, prior)
	sum := floats.Dot(gradient, gradient) / (2 * spread * spread)
	floats.Scale(1/(spread*spread), gradient)
	for _, b := range bugs {
		sum += addLogSum(b.all, weights, 1, gradient)
		sum += addLogSum(b.faulty, weights, -1, gradient)
	}
	return sum
}

// addLogSum gives a multiple of the log of the summed odds of some rows, and adds its gradient.
func addLogSum(rows [][]float64, weights []float64, multiple float64, gradient []float64) float64 {
	logOdds := make([]float64, len(rows))
	for i, row := range rows {
		logOdds[i] = floats.Dot(row, weights)
	}
	total := floats.LogSumExp(logOdds)
	for i, row := range rows {
		floats.AddScaled(gradient, multiple*math.Exp(logOdds[i]-total), row)
	}
	return multiple * total
}
