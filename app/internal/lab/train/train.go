// Package train makes probes from bugs, and measures how well BAP can be trained. It imports evaluate,
// corpus, stats, scan and the packages below scan.
package train

import (
	"context"
	"fmt"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/store/cache"
	"bugmap/plugins"
	"bugmap/probe"
)

// minBugs leaves some to hold back, twice over.
const minBugs = 20

// Options shape a training run.
type Options struct {
	// Design is that of a new probe.
	Design  probe.Design
	Context scan.Context
	// HoldBack holds patterns for the projects that pick the epochs and calibrate the probe.
	HoldBack []string
	// Read, unless zero, is how many real bugs the reader reads. The others are used without its states.
	Read    int
	Epochs  int
	Seed    uint64
	Threads int
	Plugins *plugins.Host
	// Cache keeps checkpoints. The engine's own keeps the states.
	Cache *cache.Store
	// Progress and Log may be called from several goroutines.
	Progress func(doing string, done, total int64)
	Log      func(message string)
}

// run is one training.
type run struct {
	Options
	engine         *engine.Engine
	kept, heldBack []sample
}

// New trains a probe from scratch. The engine must keep states, and is left using the probe.
func New(ctx context.Context, eng *engine.Engine, bugs []corpus.Bug, options Options) (*probe.Probe, error) {
	r := &run{Options: options, engine: eng}
	if err := r.Design.Check(eng.Backbone()); err != nil {
		return nil, err
	}
	if err := r.prepare(ctx, bugs); err != nil {
		return nil, err
	}
	p, err := r.untrained(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.trainParts(ctx, p, 1); err != nil {
		return nil, err
	}
	prior, err := shippedPrior()
	if err != nil {
		return nil, err
	}
	p.Recipe = r.recipe()
	prior.addTo(p)
	return p, r.calibrate(ctx, p, r.slips())
}

// count is of the samples that are learnt from.
func (r *run) count(counts func(sample) bool) int {
	return len(slices.DeleteFunc(slices.Clone(r.kept), func(s sample) bool { return !counts(s) }))
}

func (r *run) recipe() string {
	planted := r.count(func(s sample) bool { return s.bug.Synthetic })
	unread := r.count(func(s sample) bool { return s.unread })
	return fmt.Sprintf(
		"%d real bugs (%d from their text alone) and %d planted ones, with %d held back; %s context, seed %d",
		len(r.kept)-planted,
		unread,
		planted,
		len(r.heldBack),
		r.Context,
		r.Seed,
	)
}

// prepare splits the bugs, cuts them into samples, and has the reader read those.
func (r *run) prepare(ctx context.Context, bugs []corpus.Bug) error {
	kept, held, err := split(bugs, r.HoldBack, r.Seed)
	if err != nil {
		return err
	}
	slices.SortStableFunc(kept, byPriority)
	read := len(kept)
	firstReal := slices.IndexFunc(kept, func(bug corpus.Bug) bool { return !bug.Synthetic })
	if r.Read > 0 &&
		firstReal >= 0 {
		read = firstReal + r.Read
	}
	if r.heldBack, err = r.samplesOf(ctx, held, len(held)); err != nil {
		return err
	}
	if r.kept, err = r.samplesOf(ctx, kept, read); err != nil {
		return err
	}
	if useless := len(bugs) - len(r.kept) - len(r.heldBack); useless > 0 {
		r.Log(
			fmt.Sprintf(
				"left out %d bugs of an unknown language, or whose lines of code are all faulty or all right",
				useless,
			),
		)
	}
	if len(r.kept) < minBugs/2 || len(r.heldBack) == 0 {
		return fmt.Errorf("there are %d bugs to learn from and %d to hold back: training needs about %d in "+
			"all, and is worth little under a few hundred",
			len(r.kept), len(r.heldBack), minBugs)
	}
	return r.extract(ctx, slices.Concat(r.heldBack, r.kept))
}

// extract has the reader read every sample but the unread, and then gives each its example.
func (r *run) extract(ctx context.Context, samples []sample) error {
	var inputs []engine.Input
	for _, s := range samples {
		for _, piece := range s.pieces() {
			if !s.unread {
				inputs = append(inputs, piece.Input)
			}
		}
	}
	err := r.read(ctx, inputs)
	for _, s := range samples {
		if err == nil {
			*s.example, err = s.toExample(r.engine, r.Design)
		}
	}
	return err
}

func (r *run) read(ctx context.Context, inputs []engine.Input) error {
	return r.engine.Extract(
		ctx,
		inputs,
		r.Design,
		func(done, total int) { r.Progress("Reading", int64(done), int64(total)) },
	)
}

func (r *run) untrained(ctx context.Context) (*probe.Probe, error) {
	if r.Design.Portable {
		level, err := r.engine.Level(ctx)
		if err != nil {
			return nil, err
		}
		return probe.NewPortable(probe.Backbone{Name: r.engine.ModelName(), Level: level}, r.Design)
	}
	const scaleBugs = 300
	var readings []probe.Reading
	for i, s := range r.kept {
		if !s.unread && i%(1+len(r.kept)/scaleBugs) == 0 {
			readings = append(readings, s.example.Buggy)
		}
	}
	canary, err := r.engine.Canary(ctx, r.Design.Depth)
	if err != nil {
		return nil, err
	}
	return probe.New(r.engine.Backbone(), r.Design, canary, readings)
}
