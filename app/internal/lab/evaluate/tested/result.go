package tested

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/lab/evaluate"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/spectrum"
)

// Result is one evaluation with tests.
type Result struct {
	Version int `json:"version"`
	// Groups starts with all bugs together, and is empty if there were none.
	Groups  []Group            `json:"groups"`
	LeftOut []evaluate.LeftOut `json:"left_out"`
}

// Group is some of the bugs.
type Group struct {
	Name string `json:"name"`
	Bugs int    `json:"bugs"`
	// Methods are measured on the Labelled bugs, whose faulty lines are known.
	Labelled int        `json:"labelled"`
	Methods  []Measures `json:"methods"`
	// Edits and Seconds are the medians of a bug.
	Edits   float64  `json:"edits"`
	Seconds float64  `json:"seconds"`
	Repairs *Repairs `json:"repairs,omitempty"`
	Versus  *Versus  `json:"versus,omitempty"`
}

// Measures are one method's figures on a group.
type Measures struct {
	Method     string `json:"method"`
	ByLine     Tops   `json:"by_line"`
	ByFunction Tops   `json:"by_function"`
}

// Tops are shares, from 0 to 1. A lead is over Ochiai, bug by bug.
type Tops struct {
	Top1     stats.Estimate `json:"top1"`
	Top5     stats.Estimate `json:"top5"`
	Top1Lead stats.Estimate `json:"top1_lead"`
	Top5Lead stats.Estimate `json:"top5_lead"`
}

// Repairs counts bugs by their first patch. Runs and Seconds are medians, of those that an edit fixes.
type Repairs struct {
	Passing int `json:"passing"`
	Real    int `json:"real"`
	// Recommended counts those that fix --apply would take, and RecommendedReal the real fixes among them.
	Recommended     int `json:"recommended"`
	RecommendedReal int `json:"recommended_real"`
	HeldBack        int `json:"held_back"`
	Survive         int `json:"survive"`
	// Asked counts the bugs that a writer was asked about, and Written those of Passing that it fixed.
	Asked   int     `json:"asked"`
	Written int     `json:"written"`
	Runs    float64 `json:"runs"`
	Seconds float64 `json:"seconds"`
}

type method struct {
	name  string
	score func(Line) float64
	// addsUp means that the scores are log-odds, so that a function has the sum of its lines' odds.
	addsUp bool
}

func byFormula(name string, formula spectrum.Formula) method {
	return method{name: name, score: func(l Line) float64 { return formula.Score(l.Counts) }}
}

func byWeights(name string, weights score.Weights) method {
	return method{name: name, score: ScoreWith(weights)}
}

// ScoreWith gives the log-odds by some weights.
func ScoreWith(weights score.Weights) func(Line) float64 {
	weigh := weights.LogOdds()
	return func(l Line) float64 { return weigh(l.Named()) }
}

var (
	ochiai = byFormula("Ochiai", spectrum.Ochiai)
	fusion = method{name: "fusion", score: ScoreWith(score.FailureWeights), addsUp: true}
)

// Signals lists the registered signals that a trial can rank by alone. A trial has no history, as that would hold its fix.
func Signals() []*score.Signal { return SignalsWithout(score.NeedsPast) }

// SignalsWithout leaves out those that need some facts, a passing commit or a writer's judgements. It leaves out the
// spectrum too, which the formulas stand for.
func SignalsWithout(lacking score.Need) []*score.Signal {
	lacking |= score.NeedsChanges | score.NeedsJudgements
	return slices.DeleteFunc(score.FailureWeights.Signals(), func(signal *score.Signal) bool {
		return signal.Name == "spectrum" || signal.Needs&lacking != 0
	})
}

// methods rank only the suspects, so even random knows what the failing tests ran.
func methods() []method {
	all := []method{
		{name: evaluate.Random, score: func(Line) float64 { return 0 }},
		{name: "longest line", score: func(l Line) float64 { return float64(l.Words) }},
		ochiai,
		byFormula("Tarantula", spectrum.Tarantula),
		byFormula("DStar", spectrum.DStar),
	}
	for _, signal := range Signals() {
		all = append(all, byWeights(signal.Name, score.FailureWeights.Of(signal.Name)))
	}
	return append(all, fusion)
}

// ScoreBy gives the score of a formula, of a signal or of their fusion, by its name in any letter case, or nil.
func ScoreBy(name string) func(Line) float64 {
	for _, m := range methods() {
		if strings.EqualFold(m.name, name) {
			return m.score
		}
	}
	return nil
}

// Rankings orders a trial's lines by a score. It orders its functions by their hottest lines or, with addsUp, by the sum
// of their lines' odds.
func (t Trial) Rankings(score func(Line) float64, addsUp bool) (byLine, byFunction stats.Ranking) {
	m := method{score: score, addsUp: addsUp}
	return t.byLine(m), t.byFunction(m)
}

func (t Trial) byLine(m method) (ranking stats.Ranking) {
	for _, line := range t.Lines {
		ranking = append(ranking, stats.Ranked{Score: m.score(line), Faulty: line.Faulty})
	}
	return ranking
}

func (t Trial) byFunction(m method) stats.Ranking {
	functions := map[string]stats.Ranked{}
	for _, line := range t.Lines {
		key := fmt.Sprint(line.Path, ":", line.Function)
		own := m.score(line)
		if m.addsUp {
			own += line.Rest
		}
		earlier, isKnown := functions[key]
		if isKnown && m.addsUp {
			own = floats.LogSumExp([]float64{own, earlier.Score})
		} else if isKnown {
			own = max(own, earlier.Score)
		}
		functions[key] = stats.Ranked{Score: own, Faulty: line.InFaultyFunction}
	}
	return slices.Collect(maps.Values(functions))
}

// Measure gives the figures of all trials, and of each group where there are several.
func Measure(trials []Trial) *Result {
	result := &Result{Version: Version, Groups: []Group{}, LeftOut: []evaluate.LeftOut{}}
	groups := map[string][]Trial{}
	var counted []Trial
	for _, t := range trials {
		if t.LeftOut != "" {
			result.LeftOut = append(result.LeftOut, evaluate.LeftOut{ID: t.ID, Reason: t.LeftOut})
		} else {
			counted = append(counted, t)
			groups[t.Group] = append(groups[t.Group], t)
		}
	}
	if len(counted) > 0 {
		result.Groups = append(result.Groups, measure("all", counted))
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		if len(groups) > 1 {
			result.Groups = append(result.Groups, measure(name, groups[name]))
		}
	}
	return result
}

func measure(name string, trials []Trial) Group {
	group := Group{
		Name:    name,
		Bugs:    len(trials),
		Methods: []Measures{},
		Repairs: countRepairs(trials),
		Versus:  compareWithResampling(trials),
	}
	var edits, seconds []float64
	for _, t := range trials {
		edits = append(edits, float64(t.Edits))
		seconds = append(seconds, t.Seconds)
	}
	group.Edits = stats.Median(edits)
	group.Seconds = stats.Median(seconds)
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Unlabelled })
	group.Labelled = len(trials)
	if len(trials) == 0 {
		return group
	}
	for _, m := range methods() {
		group.Methods = append(
			group.Methods,
			Measures{m.name, tops(trials, Trial.byLine, m), tops(trials, Trial.byFunction, m)},
		)
	}
	return group
}

func tops(trials []Trial, rank func(Trial, method) stats.Ranking, m method) Tops {
	var top1, top5, lead1, lead5 []float64
	for _, t := range trials {
		own := rank(t, m)
		baseline := rank(t, ochiai)
		top1, top5 = append(top1, own.TopK(1)), append(top5, own.TopK(5))
		lead1, lead5 = append(lead1, own.TopK(1)-baseline.TopK(1)), append(lead5, own.TopK(5)-baseline.TopK(5))
	}
	return Tops{stats.Bootstrap(top1), stats.Bootstrap(top5), stats.Bootstrap(lead1), stats.Bootstrap(lead5)}
}

func countRepairs(trials []Trial) *Repairs {
	var counts Repairs
	var runs, seconds []float64
	for _, t := range trials {
		if t.Repair != nil && t.Repair.Written != nil {
			counts.Asked++
		}
		switch r := t.Repair; {
		case r == nil || !r.Passes:
			continue
		case r.Survives != nil && *r.Survives:
			counts.Survive++
			fallthrough
		case r.Survives != nil:
			counts.HeldBack++
		}
		counts.Passing++
		if t.Repair.Real {
			counts.Real++
		}
		if t.Repair.Recommended {
			counts.Recommended++
		}
		if t.Repair.Recommended && t.Repair.Real {
			counts.RecommendedReal++
		}
		if t.Repair.isWritten() {
			counts.Written++
		} else {
			runs = append(runs, float64(t.Repair.Runs))
			seconds = append(seconds, t.Repair.Seconds)
		}
	}
	if !slices.ContainsFunc(trials, func(t Trial) bool { return t.Repair != nil }) {
		return nil
	}
	counts.Runs = stats.Median(runs)
	counts.Seconds = stats.Median(seconds)
	return &counts
}
