package score

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Ranking is the features of some candidates, and what weights make of them. It is never changed.
//
// A line's log-odds are the weighted sum of its features. So each signal's part can be shown, and recorded features
// can be ranked again by other weights.
type Ranking struct {
	Facts   Facts
	weights Weights
	columns []*column
	logOdds []float64
}

// column is what one signal gives every candidate.
type column struct {
	signal *Signal
	// values has a row for each candidate, with a number for each feature.
	values []float64
	// logOdds is the weighted sum of each row, and mean that over all of them.
	logOdds []float64
	mean    float64
}

// Rank weighs the candidates of some facts.
func Rank(facts Facts, weights Weights) *Ranking {
	return (&Ranking{weights: weights}).Update(facts, 0)
}

// Update ranks the same candidates again, when some kinds of fact have changed.
func (r *Ranking) Update(facts Facts, changed Need) *Ranking {
	next := &Ranking{Facts: facts, weights: r.weights, logOdds: make([]float64, len(facts.Candidates))}
	known := facts.known()
	for _, signal := range r.weights.Signals() {
		if signal.Needs&^known != 0 {
			continue
		}
		c := r.columnOf(signal)
		if c == nil || signal.Needs&changed != 0 {
			c = next.compute(signal)
		}
		next.columns = append(next.columns, c)
		for i, part := range c.logOdds {
			next.logOdds[i] += part
		}
	}
	return next
}

func (r *Ranking) columnOf(signal *Signal) *column {
	for _, c := range r.columns {
		if c.signal == signal {
			return c
		}
	}
	return nil
}

func (r *Ranking) compute(signal *Signal) *column {
	count := len(r.Facts.Candidates)
	c := &column{signal: signal, values: make([]float64, count*len(signal.Features)), logOdds: make([]float64, count)}
	var weights, row []float64
	for _, feature := range signal.Features {
		weights = append(weights, r.weights[signal.weightName(feature)])
	}
	set := func(feature string, value float64) {
		index := slices.Index(signal.Features, feature)
		if index < 0 {
			panic(fmt.Sprintf("the signal %s has no feature %q", signal.Name, feature))
		}
		row[index] = value
	}
	fill := signal.Compute(&r.Facts)
	for i := range count {
		row = c.row(i)
		fill(i, set)
		for j, value := range row {
			c.logOdds[i] += weights[j] * value
		}
		c.mean += c.logOdds[i] / float64(count)
	}
	return c
}

func (c *column) row(candidate int) []float64 {
	width := len(c.signal.Features)
	return c.values[candidate*width : (candidate+1)*width]
}

// Weights are those that it was ranked by.
func (r *Ranking) Weights() Weights { return r.weights }

// LogOdds is the sum over all signals.
func (r *Ranking) LogOdds(candidate int) float64 { return r.logOdds[candidate] }

// Probabilities gives each candidate's share of all their odds, as if the features that are named had no weight.
func (r *Ranking) Probabilities(without ...string) []float64 {
	odds := slices.Clone(r.logOdds)
	for _, c := range r.columns {
		for j, feature := range c.signal.Features {
			name := c.signal.weightName(feature)
			if !slices.Contains(without, name) {
				continue
			}
			weight := r.weights[name]
			for i := range odds {
				odds[i] -= weight * c.row(i)[j]
			}
		}
	}
	total := 0.0
	for i := range odds {
		odds[i] = math.Exp(odds[i])
		total += odds[i]
	}
	for i := range odds {
		odds[i] /= total
	}
	return odds
}

// FunctionShares adds up the probabilities of each function's candidates.
func (r *Ranking) FunctionShares(without ...string) []float64 {
	shares := make([]float64, len(r.Facts.Functions))
	for i, probability := range r.Probabilities(without...) {
		shares[r.Facts.Candidates[i].Function] += probability
	}
	return shares
}

// Features gives those of a candidate that are not 0, to four decimals.
func (r *Ranking) Features(candidate int) Features {
	features := Features{}
	for _, c := range r.columns {
		for j, value := range c.row(candidate) {
			if rounded := round(value, 1e4); rounded != 0 {
				features[c.signal.weightName(c.signal.Features[j])] = rounded
			}
		}
	}
	return features
}

// Contributions gives what each signal adds to a candidate's log-odds, against the mean candidate.
func (r *Ranking) Contributions(candidate int) map[string]float64 {
	contributions := map[string]float64{}
	for _, c := range r.columns {
		contributions[c.signal.Name] = round(c.logOdds[candidate]-c.mean, 1e4)
	}
	return contributions
}

// Reason joins what the signals have to say of a candidate.
func (r *Ranking) Reason(candidate int) string {
	var clauses []string
	for _, c := range r.columns {
		if c.signal.Reason == nil {
			continue
		}
		if clause := c.signal.Reason(&r.Facts, candidate); clause != "" {
			clauses = append(clauses, clause)
		}
	}
	return strings.Join(clauses, "; ")
}

// Explain gives a report's account of a candidate in the ranking of a failure.
func (r *Ranking) Explain(candidate int) *Tested {
	facts := &r.Facts
	counts := facts.Tests.Counts[candidate]
	tested := &Tested{
		Counts: counts, Spectrum: round(facts.Tests.Formula.Score(counts), 1e4),
		Frame: facts.Stack[candidate].Line, Changed: facts.Changes[candidate].Differs,
		Edits: facts.Edits[candidate].Tried, Edit: bestEdit(facts, candidate),
		Weights: r.Contributions(candidate), Why: r.Reason(candidate),
	}
	if facts.Judgements != nil && facts.Judgements[candidate] != nil {
		tested.Verdict = &facts.Judgements[candidate].Judgement
	}
	return tested
}
