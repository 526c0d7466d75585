package train

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/store/cache"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// checkpointFormat is part of the keys of checkpoints: change it with anything that shapes training.
const checkpointFormat = "checkpoint/1"

// optimiser is AdamW's rate and decay.
type optimiser struct{ rate, decay float64 }

var (
	headOptimiser = optimiser{rate: 1e-3, decay: 0.3}
	// A sharper BAP finds more planted faults, and fewer real ones.
	bapOptimiser = optimiser{rate: 3e-4, decay: 1}
)

func examplesOf(samples []sample) []probe.Example {
	examples := make([]probe.Example, len(samples))
	for i, s := range samples {
		examples[i] = *s.example
	}
	return examples
}

// inParallel runs count jobs, each on a device of its own. One core for each is quicker than all for one.
func (r *run) inParallel(
	ctx context.Context,
	count int,
	job func(ctx context.Context, index int, device tensor.Device, layers probe.Layers) error,
) error {
	threads := min(cmp.Or(r.Threads, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for index := range count {
		group.Go(func() error {
			return r.engine.WithTrainingDevice(
				ctx,
				max(threads/count, 1),
				func(device tensor.Device, layers probe.Layers) error {
					return job(ctx, index, device, layers)
				},
			)
		})
	}
	return group.Wait()
}

// trainParts trains every part of a probe, at a multiple of its usual learning rate.
func (r *run) trainParts(ctx context.Context, p *probe.Probe, speed float64) error {
	identity := r.identity()
	parts := p.Design.Parts() // BAP is the quickest, and evens out the end
	return r.inParallel(
		ctx,
		len(parts),
		func(ctx context.Context, index int, device tensor.Device, layers probe.Layers) error {
			part := parts[index]
			optimiser := headOptimiser
			if part == probe.BAP {
				optimiser = bapOptimiser
			}
			key := cache.KeyOf(checkpointFormat, identity, fmt.Sprint(part, optimiser, speed))
			training := probe.Training{
				Examples: examplesOf(r.kept),
				HeldBack: examplesOf(r.heldBack),
				Epochs:   r.Epochs,
				Rate:     speed * optimiser.rate,
				Decay:    optimiser.decay,
				Seed:     r.Seed,
			}
			training.Checkpoint, _ = r.Cache.Get(key)
			training.Save = func(checkpoint []byte, epoch int, loss float64) {
				r.Log(fmt.Sprintf("%s, epoch %d of %d: held-back loss %.4f", part, epoch, r.Epochs, loss))
				if err := r.Cache.Put(key, checkpoint); err != nil {
					r.Log(fmt.Sprintf("a stopped run will not resume from this epoch: %v", err))
				}
			}
			kept, err := p.Train(ctx, device, layers, part, training)
			if err == nil && kept == 0 {
				r.Log(fmt.Sprintf("%s learnt nothing that helps on the held-back bugs, and stays as it was", part))
			}
			return err
		},
	)
}

// identity changes with anything that the run learns from or starts from, so that only the same run resumes.
func (r *run) identity() string {
	parts := []string{r.engine.Identity(), fmt.Sprint(r.Design, r.Context, r.Epochs, r.Seed, len(r.kept))}
	for _, s := range slices.Concat(r.kept, r.heldBack) {
		parts = append(
			parts,
			s.bug.Buggy,
			s.bug.Fixed,
			s.bug.Bystander,
			fmt.Sprint(s.bug.Language, s.bug.FaultyLines, s.bug.Synthetic, s.unread),
		)
	}
	key := cache.KeyOf(parts...)
	return string(key[:])
}
