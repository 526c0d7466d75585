package redtests

import (
	_ "embed" // for the priors
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"

	"bugmap/app/internal/lab/evaluate/tested"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/score"
)

//go:embed priors.json
var priorsText []byte

// priors were fitted to exercises, where edits say more than on real bugs. One that is missing is 0. A weight moves from its
// prior only as far as the bugs demand, so those of changes and verdicts, which they lack, stay as they were set.
var priors = score.MustParse(priorsText)

// keptAtPriors are the weights of an edit that passes. Committed bugs are seldom the slips that such an edit pins down,
// and that users make while they work. Fitted to them, it no longer puts its line first in a small project.
// Too few bugs have a formatter that only reports to fit its weight.
var keptAtPriors = append([]string{"formatting.only_reports"}, score.HelpfulEditFeatures...)

const (
	// spread is the standard deviation of a weight around its prior.
	spread = 0.5
	// earlyImportance is what the ranking by the failing tests alone counts for, against its last.
	earlyImportance = 0.25
	folds           = 4
)

// example is one bug to learn from.
type example struct {
	fold        int
	trial       tested.Trial
	first, last stats.Choice
}

// fitter has the bugs, with their features in the order of names.
type fitter struct {
	start
	examples []example
}

// Fit fits the weights to the stored bugs of some projects. It writes how they do on projects that they were not fitted
// to, with all signals and without each. If only names some weights, it fits those alone.
func Fit(store Store, projects []Project, only []string, out io.Writer) (score.Weights, error) {
	f, err := newFitter(store, projects, only)
	if err != nil {
		return nil, err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d bugs\tline top-1\ttop-5\tfunction top-1\ttop-5\tloss\n", len(f.examples))
	held, err := f.crossValidate("")
	if err != nil {
		return nil, err
	}
	f.writeRow(table, "all signals", held)
	for _, signal := range tested.SignalsWithout(0) {
		without, err := f.crossValidate(signal.Name)
		if err != nil {
			return nil, err
		}
		f.writeRow(table, "without "+signal.Name, without)
	}
	weights, err := f.fit(-1, "")
	if err != nil {
		return nil, err
	}
	return score.Rounded(f.names, weights), table.Flush()
}

func refuseTestProjects(projects []Project) error {
	if slices.ContainsFunc(projects, func(p Project) bool { return p.Part == Test }) {
		return errors.New("a test project may not be fitted to")
	}
	return nil
}

func newFitter(store Store, projects []Project, only []string) (*fitter, error) {
	if err := refuseTestProjects(projects); err != nil {
		return nil, err
	}
	from, err := startOf(score.FailureWeights, priors, only)
	if err != nil {
		return nil, err
	}
	f := &fitter{start: from}
	var repositories []string
	err = store.Each(projects, func(project Project, bug *Bug) {
		repositories = slices.Compact(append(repositories, project.Repository))
		ranking := bug.Rank(AfterEdits)
		e := example{fold: len(repositories) % folds, trial: tested.Trial{Lines: tested.Label(ranking, bug.Faulty)}}
		e.first = f.choiceOf(tested.Label(bug.Rank(FailingTestsAlone), bug.Faulty), earlyImportance)
		e.last = f.choiceOf(e.trial.Lines, 1)
		if ranking.HasSuspects() {
			f.examples = append(f.examples, e)
		}
	})
	if err == nil && len(repositories) < folds {
		err = fmt.Errorf("a fit takes bugs of at least %d projects: run them first", folds)
	}
	return f, err
}

// choiceOf asks for both a faulty line and a faulty function.
func (f *fitter) choiceOf(lines []tested.Line, importance float64) stats.Choice {
	c := stats.Choice{Importance: importance}
	var faulty, inFaulty []int
	for i, line := range lines {
		c.Rows = append(c.Rows, score.Weights(line.Named()).Row(f.names))
		if line.Faulty {
			faulty = append(faulty, i)
		}
		if line.InFaultyFunction {
			inFaulty = append(inFaulty, i)
		}
	}
	c.Answers = slices.DeleteFunc([][]int{faulty, inFaulty}, func(answer []int) bool { return answer == nil })
	return c
}

// fit leaves out the bugs of one fold, and holds the weights of one signal at 0. Either may name none.
func (f *fitter) fit(fold int, signal string) ([]float64, error) {
	var choices []stats.Choice
	for _, e := range f.examples {
		if e.fold != fold {
			choices = append(choices, e.first, e.last)
		}
	}
	isFixed := slices.Clone(f.isFixed)
	prior := slices.Clone(f.prior)
	for i, name := range f.names {
		isFixed[i] = isFixed[i] || slices.Contains(keptAtPriors, name)
		if strings.HasPrefix(name, signal+".") {
			isFixed[i] = true
			prior[i] = 0
		}
	}
	return stats.FitSoftmax(choices, prior, isFixed, spread)
}

// crossValidate gives, for each fold, the weights that were fitted to the others.
func (f *fitter) crossValidate(without string) (weights [folds][]float64, err error) {
	for fold := range folds {
		weights[fold], err = f.fit(fold, without)
		if err != nil {
			break
		}
	}
	return weights, err
}

func (f *fitter) writeRow(out io.Writer, name string, weights [folds][]float64) {
	var sums [4]float64
	loss := 0.0
	for _, e := range f.examples {
		tops := e.tops(f.names, weights[e.fold])
		floats.Add(sums[:], tops[:])
		loss += e.last.AddLoss(weights[e.fold], make([]float64, len(f.names)))
	}
	count := float64(len(f.examples))
	fmt.Fprint(out, name)
	for _, sum := range sums {
		fmt.Fprintf(out, "\t%.1f", 100*sum/count)
	}
	fmt.Fprintf(out, "\t%.2f\n", loss/count)
}

func (e example) tops(names []string, weights []float64) [4]float64 {
	return topsOf(e.trial, method{score: tested.ScoreWith(score.Rounded(names, weights)), addsUp: true})
}
