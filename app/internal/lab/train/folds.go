package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate"
	"bugmap/app/internal/lab/stats"
	"bugmap/app/internal/scan"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// The probes that cross-validation compares. Each is ranked with the signature, and without.
const (
	untrainedBAP = "untrained BAP"
	foldedBAP    = "BAP, folds alone"
	adaptedBAP   = "BAP, probe then folds"
	bodyOnly     = ", no signature"
)

// BAP's published recipe. Its batches are 16 too.
const (
	publishedEpochs = 5
	publishedRate   = 1e-4
	publishedDecay  = 1
)

// foldBug is one bug of a cross-validation.
type foldBug struct {
	bug          corpus.Bug
	fold         int
	buggy, fixed []scan.Piece
	// scores holds, by method, the attention on each line of the buggy text.
	scores map[string]map[int]float64
}

// CrossValidate runs BAP's own protocol: each bug is ranked by a probe that learnt, from buggy-or-fixed
// labels alone, on the other folds. That is done from scratch, and from the engine's probe.
func CrossValidate(
	ctx context.Context,
	eng *engine.Engine,
	bugs []corpus.Bug,
	folds int,
	options Options,
) (*evaluate.Result, error) {
	if eng.Probe() == nil || eng.Probe().Design.Portable {
		return nil, errors.New(
			"cross-validation takes its design from a probe with BAP, and this reader has none: `bugmap train` can make one",
		)
	}
	r := &run{Options: options, engine: eng}
	r.Design = eng.Probe().Design
	all, leftOut, err := r.fold(ctx, bugs, folds)
	if err != nil {
		return nil, err
	}
	pairs := make([]probe.Example, len(all))
	for i, f := range all {
		if pairs[i], err = r.firstDifference(f); err != nil {
			return nil, err
		}
	}
	err = r.inParallel(
		ctx,
		folds,
		func(ctx context.Context, fold int, device tensor.Device, layers probe.Layers) error {
			training := probe.Training{Rate: publishedRate, Decay: publishedDecay, Seed: r.Seed + uint64(fold)}
			for i, f := range all {
				if f.fold != fold {
					training.Examples = append(training.Examples, pairs[i])
				}
			}
			for _, method := range []string{untrainedBAP, foldedBAP, adaptedBAP} {
				p := eng.Probe().Clone()
				if method != adaptedBAP {
					p.Forget(probe.BAP)
				}
				if method != untrainedBAP {
					training.Epochs = publishedEpochs
				}
				if _, err := p.Train(ctx, device, layers, probe.BAP, training); err != nil {
					return err
				}
				err := r.sumAttention(
					ctx,
					p,
					device,
					layers,
					method,
					slices.DeleteFunc(slices.Clone(all), func(f *foldBug) bool { return f.fold != fold }),
				)
				if err != nil {
					return err
				}
			}
			r.Log(fmt.Sprintf("fold %d of %d is done", fold+1, folds))
			return nil
		},
	)
	if err != nil {
		return nil, err
	}
	methods := []string{
		untrainedBAP,
		foldedBAP,
		adaptedBAP,
		untrainedBAP + bodyOnly,
		foldedBAP + bodyOnly,
		adaptedBAP + bodyOnly,
	}
	return evaluate.Measure(eng, r.Context, methods, trialsOf(all), leftOut), nil
}

// fold splits and reads the bugs, and assigns each to a fold. A bug's fix stays with it.
func (r *run) fold(
	ctx context.Context,
	bugs []corpus.Bug,
	folds int,
) (all []*foldBug, leftOut []evaluate.LeftOut, err error) {
	var inputs []engine.Input
	for _, index := range rand.New(rand.NewPCG(r.Seed, 0)).Perm(len(bugs)) {
		f := &foldBug{bug: bugs[index], fold: len(all) % folds, scores: map[string]map[int]float64{}}
		var fixedErr error
		f.buggy, err = r.pieces(ctx, f.bug, f.bug.Buggy)
		f.fixed, fixedErr = r.pieces(ctx, f.bug, f.bug.Fixed)
		if err := errors.Join(err, fixedErr); err != nil {
			return nil, nil, err
		}
		if len(f.buggy) == 0 || len(f.fixed) == 0 || len(f.bug.FaultyLines) == 0 {
			leftOut = append(
				leftOut,
				evaluate.LeftOut{ID: f.bug.ID, Reason: "it lacks code in a known language, a fix or faulty lines"},
			)
			continue
		}
		for _, piece := range slices.Concat(f.buggy, f.fixed) {
			inputs = append(inputs, piece.Input)
		}
		all = append(all, f)
	}
	if folds < 2 || folds > len(all) {
		return nil, nil, fmt.Errorf("%d bugs with their fixes cannot make %d folds", len(all), folds)
	}
	return all, leftOut, r.read(ctx, inputs)
}

// firstDifference pairs the first windows in which a bug and its fix differ. It never looks at the faulty lines.
func (r *run) firstDifference(f *foldBug) (example probe.Example, err error) {
	sameCode := func(a, b probe.Line) bool { return a.Code == b.Code }
	index := 0
	for index+1 < min(len(f.buggy), len(f.fixed)) &&
		slices.EqualFunc(f.buggy[index].Unread().Lines, f.fixed[index].Unread().Lines, sameCode) {
		index++
	}
	before := f.buggy[index].Unread().Lines
	after := f.fixed[index].Unread().Lines
	line := 0
	for line+1 < min(len(before), len(after)) && sameCode(before[line], after[line]) {
		line++
	}
	s := sample{buggy: f.buggy[index], fixed: &f.fixed[index], faulty: make([]bool, len(before))}
	s.faulty[line] = true // BAP takes from this only which function it is
	return s.toExample(r.engine, r.Design)
}

// sumAttention sums a probe's attention over the lines of bugs.
func (r *run) sumAttention(
	ctx context.Context,
	p *probe.Probe,
	device tensor.Device,
	layers probe.Layers,
	method string,
	bugs []*foldBug,
) error {
	scorer, err := p.Load(device, layers)
	if err != nil {
		return err
	}
	defer scorer.Close()
	for _, f := range bugs {
		whole := map[int]float64{}
		body := map[int]float64{}
		for _, piece := range f.buggy {
			reading, err := r.engine.Extracted(piece.Input, r.Design)
			if err != nil {
				return err
			}
			scores, err := scorer.ScoreReadings(ctx, []probe.Reading{reading})
			if err != nil {
				return err
			}
			attention := scores[0].Attention
			for i, line := range reading.Lines {
				for _, heads := range attention[:line.Tokens] {
					for _, weight := range heads {
						whole[piece.Lines[i]] += float64(weight)
					}
				}
				attention = attention[line.Tokens:]
				if !line.Signature {
					body[piece.Lines[i]] = whole[piece.Lines[i]]
				}
			}
		}
		f.scores[method], f.scores[method+bodyOnly] = whole, body
	}
	return nil
}

func trialsOf(all []*foldBug) (trials []evaluate.Trial) {
	for _, f := range all {
		trial := evaluate.Trial{Bug: f.bug, Buggy: map[string]stats.Ranking{}}
		last := 0
		for _, piece := range f.buggy {
			for i, number := range piece.Lines {
				if number == last { // one long line, in two windows
					continue
				}
				scores := map[string]float64{}
				for method, byLine := range f.scores {
					scores[method] = byLine[number]
				}
				evaluate.AddLine(trial.Buggy, f.bug, number, piece.Unread().Lines[i].Code, scores)
				last = number
			}
		}
		trials = append(trials, trial)
	}
	return trials
}
