package study

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/lab/stats"
)

// The rule for a win: localized leads the placebo by minLead in success per attempt, with an adjusted p under
// maxP, and is ahead of blind, in minFamilies of models.
const minLead, maxP, minFamilies = 0.05, 0.05, 2

// Report is the figures of a log. Shares are from 0 to 1.
type Report struct {
	Version int    `json:"version"`
	Design  Design `json:"study"`
	// Groups has each writer and then, if there are several, all of them pooled.
	Groups []Group `json:"groups"`
	// Families are those in which a writer meets the rule. Win means that they are enough.
	Families []string `json:"winning_families"`
	Win      bool     `json:"win"`
}

// Group is the tasks of one writer, or of all.
type Group struct {
	// Writer is empty for the pool.
	Writer string `json:"writer,omitempty"`
	Family string `json:"family,omitempty"`
	// Of the Records that were taken up, some are LeftOut, some Unfinished, and the rest are the Tasks that count.
	Records    int    `json:"records"`
	LeftOut    []Loss `json:"left_out"`
	Unfinished int    `json:"unfinished"`
	Tasks      int    `json:"tasks"`
	// Arms and Comparisons are empty if there is no task.
	Arms        []Figures    `json:"arms"`
	Comparisons []Comparison `json:"comparisons"`
	MeetsRule   bool         `json:"meets_rule"`
}

// Loss is how many records were left out for one reason.
type Loss struct {
	Stage Stage `json:"stage"`
	Count int   `json:"count"`
}

// Figures are one arm's.
type Figures struct {
	Arm Arm `json:"arm"`
	// Success is per attempt. A task is Unlocked if any of its attempts passes.
	Success       stats.Estimate `json:"success"`
	Unlocked      int            `json:"unlocked"`
	UnlockedShare stats.Estimate `json:"unlocked_share"`
	// Tokens is the mean of an attempt, and the rest are shares of the attempts.
	Tokens   float64 `json:"tokens"`
	NoOp     float64 `json:"no_op"`
	Distinct float64 `json:"distinct"`
	Unparsed float64 `json:"unparsed"`
	CutOff   float64 `json:"cut_off"`
	// Curve has a point for each task that was unlocked, and ends at the most tokens that any task was given.
	Curve []Point `json:"curve"`
}

// Point is the share of the tasks that a budget of tokens for each unlocks.
type Point struct {
	Tokens   int     `json:"tokens"`
	Unlocked float64 `json:"unlocked"`
}

// Comparison compares the localized arm with another.
type Comparison struct {
	Against Arm `json:"against"`
	// Lead is in success per attempt. Wins counts the tasks that only localized unlocked, and Losses only the other.
	Lead   stats.Estimate `json:"lead"`
	Wins   int            `json:"wins"`
	Losses int            `json:"losses"`
	// P is from McNemar's exact test. Holm's adjustment is over every comparison of the report.
	P        float64 `json:"p"`
	Adjusted float64 `json:"adjusted_p"`
}

// Report depends on what the log holds, and not on its order.
func (l *Log) Report() *Report {
	r := &Report{Version: Version, Design: *l.design, Groups: []Group{}, Families: []string{}}
	all := slices.SortedFunc(
		maps.Values(l.tasks),
		func(a, b Task) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Writer, b.Writer)) },
	)
	byWriter := map[string][]Task{}
	for _, task := range all {
		byWriter[task.Writer] = append(byWriter[task.Writer], task)
	}
	for _, name := range slices.Sorted(maps.Keys(byWriter)) {
		group := l.measure(byWriter[name])
		group.Writer, group.Family = name, byWriter[name][0].Family
		r.Groups = append(r.Groups, group)
	}
	if len(byWriter) > 1 {
		r.Groups = append(r.Groups, l.measure(all))
	}
	r.conclude()
	return r
}

func (r *Report) conclude() {
	var p []float64
	for _, g := range r.Groups {
		for _, c := range g.Comparisons {
			p = append(p, c.P)
		}
	}
	adjusted := stats.Holm(p)
	for i := range r.Groups {
		g := &r.Groups[i]
		if g.Tasks == 0 {
			continue
		}
		placebo, blind := &g.Comparisons[0], &g.Comparisons[1]
		placebo.Adjusted, blind.Adjusted, adjusted = adjusted[0], adjusted[1], adjusted[2:]
		const rounding = 1e-9
		g.MeetsRule = placebo.Lead.Mean > minLead-rounding && placebo.Wins > placebo.Losses &&
			placebo.Adjusted < maxP &&
			blind.Lead.Mean > rounding
		if g.MeetsRule && g.Writer != "" && !slices.Contains(r.Families, g.Family) {
			r.Families = append(r.Families, g.Family)
		}
	}
	r.Win = len(r.Families) >= minFamilies
}

func (l *Log) measure(tasks []Task) Group {
	g := Group{Records: len(tasks), LeftOut: []Loss{}, Arms: []Figures{}, Comparisons: []Comparison{}}
	lost := map[Stage]int{}
	var counted []Key
	for _, task := range tasks {
		switch {
		case task.LeftOut != "":
			lost[task.LeftOut]++
		case !l.isDone(task):
			g.Unfinished++
		default:
			counted = append(counted, task.Key)
		}
	}
	for _, stage := range stages {
		if lost[stage] > 0 {
			g.LeftOut = append(g.LeftOut, Loss{stage, lost[stage]})
		}
	}
	g.Tasks = len(counted)
	if g.Tasks > 0 {
		for _, arm := range arms {
			g.Arms = append(g.Arms, l.figuresOf(counted, arm))
		}
		g.Comparisons = []Comparison{l.compare(counted, Placebo), l.compare(counted, Blind)}
	}
	return g
}

func count(attempts []Attempt, outcome Outcome) (n int) {
	for _, a := range attempts {
		if a.Outcome == outcome {
			n++
		}
	}
	return n
}

func (l *Log) success(key Key, arm Arm) float64 {
	return float64(count(l.attempts[key][arm], Passed)) / float64(len(l.attempts[key][arm]))
}

// clustered gives the mean over tasks. It resamples records, so what several writers made of one is drawn together.
func clustered(keys []Key, value func(Key) float64) stats.Estimate {
	byRecord := map[string][]float64{}
	for _, key := range keys {
		byRecord[key.ID] = append(byRecord[key.ID], value(key))
	}
	var sums, sizes []float64
	for _, id := range slices.Sorted(maps.Keys(byRecord)) {
		sums = append(sums, floats.Sum(byRecord[id]))
		sizes = append(sizes, float64(len(byRecord[id])))
	}
	return stats.BootstrapGroups(sums, sizes)
}

func (l *Log) figuresOf(keys []Key, arm Arm) Figures {
	var all []Attempt
	var costs []int
	tokens := 0
	distinct := 0
	mostSpent := 0
	for _, key := range keys {
		attempts := l.attempts[key][arm]
		spent := 0
		programs := map[string]bool{"": true}
		first := slices.IndexFunc(attempts, func(a Attempt) bool { return a.Outcome == Passed })
		for i, a := range attempts {
			spent += a.Tokens
			programs[a.Program] = true
			if i == first {
				costs = append(costs, spent)
			}
		}
		all = append(all, attempts...)
		tokens += spent
		distinct += len(programs) - 1
		mostSpent = max(mostSpent, spent)
	}
	share := func(n int) float64 { return float64(n) / float64(len(all)) }
	f := Figures{
		Arm:           arm,
		Success:       clustered(keys, func(key Key) float64 { return l.success(key, arm) }),
		Unlocked:      len(costs),
		UnlockedShare: stats.Wilson(len(costs), len(keys)),
		Tokens:        share(tokens),
		NoOp:          share(count(all, NoOp)),
		Distinct:      share(distinct),
		Unparsed:      share(count(all, Unparsed)),
		CutOff:        share(count(all, CutOff)),
	}
	slices.Sort(costs)
	for i, cost := range costs {
		f.Curve = append(f.Curve, Point{cost, float64(i+1) / float64(len(keys))})
	}
	f.Curve = append(f.Curve, Point{mostSpent, f.UnlockedShare.Mean})
	return f
}

func (l *Log) compare(keys []Key, other Arm) Comparison {
	c := Comparison{
		Against: other,
		Lead:    clustered(keys, func(key Key) float64 { return l.success(key, Localized) - l.success(key, other) }),
	}
	for _, key := range keys {
		switch own, others := l.success(key, Localized) > 0, l.success(key, other) > 0; {
		case own && !others:
			c.Wins++
		case others && !own:
			c.Losses++
		}
	}
	c.P = stats.McNemar(c.Wins, c.Losses)
	return c
}
