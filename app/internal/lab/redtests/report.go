package redtests

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
	"bugmap/plugins/sdk"
)

// outcome is how one bug was ranked.
type outcome struct {
	// tops has the top-1 and top-5 by line and then by function, for each of the methods.
	tops       [][4]float64
	confidence *score.Confidence
	isEarly    bool
}

type method struct {
	name   string
	score  func(tested.Line) float64
	addsUp bool
}

// methods end with bugmap's own.
var methods = []method{
	{"Ochiai", tested.ScoreBy("Ochiai"), false},
	{"bugmap", tested.ScoreWith(score.FailureWeights), true},
}

// firstFunctionTop is the index in tops of the top-1 by function.
const firstFunctionTop = 2

func topsOf(trial tested.Trial, m method) [4]float64 {
	byLine, byFunction := trial.Rankings(m.score, m.addsUp)
	return [4]float64{byLine.TopK(1), byLine.TopK(5), byFunction.TopK(1), byFunction.TopK(5)}
}

func (b *Bug) outcome() outcome {
	o := outcome{isEarly: b.settlesEarly()}
	ranking := b.Rank(AfterEdits)
	trial := tested.Trial{Lines: tested.Label(ranking, b.Faulty)}
	for _, method := range methods {
		o.tops = append(o.tops, topsOf(trial, method))
	}
	o.confidence = ranking.Confidence()
	return o
}

// settlesEarly reports whether the function that was first at the end of the run came first, and stayed so, within twice
// the time of the failing run and five seconds.
func (b *Bug) settlesEarly() bool {
	const grace = 5
	var first sdk.Frame
	since := 0.0
	for _, leader := range b.Leaders {
		if leader.Function != first {
			first = leader.Function
			since = leader.Seconds
		}
	}
	return len(b.Leaders) > 0 && since <= 2*b.PlainSeconds+grace
}

// WriteReport ranks the stored bugs of some projects again, and writes their figures. A bug with no faulty suspect counts
// as a miss.
func WriteReport(out io.Writer, store Store, projects []Project) error {
	groups := map[string][]outcome{}
	names := []string{"all"}
	err := store.Each(projects, func(project Project, bug *Bug) {
		o := bug.outcome()
		for _, name := range []string{"all", project.Language, project.Repository} {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			groups[name] = append(groups[name], o)
		}
	})
	if err != nil {
		return err
	}
	if len(groups) == 0 {
		return fmt.Errorf("%s has no bug of those projects: run them first", store)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, name := range names {
		writeTops(table, name, groups[name])
	}
	writeConfidence(table, groups["all"])
	return table.Flush()
}

func writeTops(out io.Writer, name string, outcomes []outcome) {
	fmt.Fprintf(out, "%s (n = %d)\tline top-1\ttop-5\tfunction top-1\ttop-5\n", name, len(outcomes))
	for m, method := range methods {
		fmt.Fprintf(out, "  %s", method.name)
		for column := range outcomes[0].tops[m] {
			var values []float64
			for _, o := range outcomes {
				values = append(values, o.tops[m][column])
			}
			fmt.Fprintf(out, "\t%s", stats.Bootstrap(values).Percent(len(values)))
		}
		fmt.Fprintln(out)
	}
}

func writeConfidence(out io.Writer, outcomes []outcome) {
	var said, right [2][]float64
	early := 0
	for _, o := range outcomes {
		if o.isEarly {
			early++
		}
		if o.confidence == nil {
			continue
		}
		level := 0
		if o.confidence.Strong {
			level = 1
		}
		said[level] = append(said[level], o.confidence.Probability)
		right[level] = append(right[level], o.tops[len(methods)-1][firstFunctionTop])
	}
	for level, name := range []string{"not strong", "strong"} {
		fmt.Fprintf(out, "%d answers are %s. They say %.0f%% on average, and %.1f%% have the right function.\n",
			len(said[level]), name, 100*stats.Mean(said[level]), 100*stats.Mean(right[level]))
	}
	fmt.Fprintf(out, "In %d of %d, the first function was settled within twice the failing run and five seconds.\n",
		early, len(outcomes))
}
