package train

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/cache"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// checkpointFormat is part of the keys of checkpoints: change it with anything that shapes training.
const checkpointFormat = "checkpoint/1"

// stage is one lesson, which every part takes.
type stage struct {
	name    string
	samples []sample
	epochs  int
	rate    float64
}

// stagesFromNothing put everything first, and last what was read of real fixes. Some planted faults
// stay, or the small slips that they teach would be forgotten.
func (r *run) stagesFromNothing() []stage {
	var last []sample
	for i, s := range r.kept {
		if !s.unread && (!s.bug.Synthetic || i%2 == 0) {
			last = append(last, s)
		}
	}
	stages := []stage{{"all bugs", r.kept, r.Epochs, 1e-3}}
	if len(last) < len(r.kept) && slices.ContainsFunc(last, func(s sample) bool { return !s.bug.Synthetic }) {
		stages = append(stages, stage{"real fixes", last, 2, 5e-4})
	}
	return stages
}

func examplesOf(samples []sample) []probe.Example {
	examples := make([]probe.Example, len(samples))
	for i, s := range samples {
		examples[i] = *s.example
	}
	return examples
}

// inParallel runs count jobs, each on a device of its own. One core for each is quicker than all for one.
func (r *run) inParallel(ctx context.Context, count int, job func(ctx context.Context, index int, device tensor.Device, layers probe.Layers) error) error {
	threads := min(cmp.Or(r.Threads, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for index := range count {
		group.Go(func() error {
			return r.engine.WithTrainingDevice(ctx, max(threads/count, 1), func(device tensor.Device, layers probe.Layers) error {
				return job(ctx, index, device, layers)
			})
		})
	}
	return group.Wait()
}

// teach takes every part of a probe through the stages.
func (r *run) teach(ctx context.Context, p *probe.Probe, stages []stage) error {
	identity := r.identity()
	return r.inParallel(ctx, 1+p.Design.Heads, func(ctx context.Context, index int, device tensor.Device, layers probe.Layers) error {
		part := probe.Part((index + 1) % (1 + p.Design.Heads)) // BAP is the quickest, and evens out the end
		for _, s := range stages {
			key := cache.KeyOf(checkpointFormat, identity, part.String(), s.name)
			lesson := probe.Lesson{Examples: examplesOf(s.samples), HeldBack: examplesOf(r.heldBack), Epochs: s.epochs, Rate: s.rate, Decay: 0.3, Seed: r.Seed}
			lesson.Checkpoint, _ = r.Cache.Get(key)
			lesson.Save = func(checkpoint []byte, epoch int, loss float64) {
				r.Log(fmt.Sprintf("%s, %s, epoch %d of %d: held-back loss %.4f", part, s.name, epoch, s.epochs, loss))
				if err := r.Cache.Put(key, checkpoint); err != nil {
					r.Log(fmt.Sprintf("a stopped run will not resume from this epoch: %v", err))
				}
			}
			if _, err := p.Train(ctx, device, layers, part, lesson); err != nil {
				return err
			}
		}
		return nil
	})
}

// identity changes with anything that the run learns from or starts from, so that only the very same run resumes.
func (r *run) identity() string {
	parts := []string{r.engine.Identity(), fmt.Sprint(r.Design, r.Context, r.Epochs, r.Seed, len(r.kept))}
	for _, s := range slices.Concat(r.kept, r.heldBack) {
		parts = append(parts, s.bug.Buggy, s.bug.Fixed, s.bug.Bystander, fmt.Sprint(s.bug.Language, s.bug.FaultyLines, s.bug.Synthetic, s.unread))
	}
	key := cache.KeyOf(parts...)
	return string(key[:])
}
