package probe

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

const (
	batchExamples = 16
	warmUpSteps   = 50
	// statesRate slows the weights that take the reader's states, but not their decay. At the full rate,
	// they memorise a few thousand bugs in one epoch.
	statesRate = 0.1
	// patience is how many epochs may pass with no gain on the held-back examples.
	patience = 2
)

// Training is the examples and settings of one call of Train.
type Training struct {
	Examples []Example
	// HeldBack picks the epoch to keep, which may be none. With no such examples, the last is kept.
	HeldBack []Example
	Epochs   int
	// Rate and Decay are AdamW's.
	Rate, Decay float64
	Seed        uint64
	// Checkpoint, if any, is what Save was last given in a run with the same settings. Training goes on from there.
	Checkpoint []byte
	// Save, if set, is called after each epoch, with the loss on the held-back examples.
	Save func(checkpoint []byte, epoch int, loss float64)
}

// progress is all that a checkpoint holds. Its maps are by the name of a parameter.
type progress struct {
	Epoch, BestEpoch, Steps int
	BestLoss                float64
	// Averages follow the values slowly. They are what is evaluated and kept, so no schedule of rates is needed.
	Values, Averages, Best map[string][]float32
	Optimisers             map[string]*tape.AdamW
}

// Train trains one part, and returns the epoch that it kept. Different parts may train at once,
// each on a device of its own. With no epochs, it only gives an untrained part its first weights.
func (p *Probe) Train(
	ctx context.Context,
	device tensor.Device,
	layers Layers,
	part Part,
	training Training,
) (epoch int, err error) {
	t := &trainer{learner: learner{network: newNetwork(tape.New(device), p, part, layers)}, Training: training}
	defer t.Close()
	t.seed = &training.Seed
	if err := t.declare(); err != nil {
		return 0, err
	}
	useless := func(e Example) bool { return !t.canLearnFrom(e) }
	t.Examples = slices.DeleteFunc(slices.Clone(t.Examples), useless)
	t.HeldBack = slices.DeleteFunc(slices.Clone(t.HeldBack), useless)
	if len(t.Examples) == 0 || t.Epochs == 0 {
		return 0, nil
	}
	if err := t.begin(ctx); err != nil {
		return 0, err
	}
	for t.Epoch < t.Epochs && t.Epoch-t.BestEpoch < patience {
		if err := t.runEpoch(ctx); err != nil {
			return 0, err
		}
	}
	for name, parameter := range t.loaded {
		copy(parameter.Values, t.Best[name])
	}
	return t.BestEpoch, nil
}

type trainer struct {
	learner
	Training
	progress
	names []string
}

func (t *trainer) begin(ctx context.Context) (err error) {
	t.names = slices.Sorted(maps.Keys(t.loaded))
	t.Values = map[string][]float32{}
	t.Optimisers = map[string]*tape.AdamW{}
	for name, parameter := range t.loaded {
		parameter.Gradient = make([]float32, len(parameter.Values))
		t.Values[name] = slices.Clone(parameter.Values)
		t.Optimisers[name] = &tape.AdamW{}
	}
	if t.Checkpoint != nil {
		return gob.NewDecoder(bytes.NewReader(t.Checkpoint)).Decode(&t.progress)
	}
	t.Averages, t.Best = cloneAll(t.Values), cloneAll(t.Values)
	t.BestLoss, err = t.heldBackLoss(ctx)
	return err
}

func cloneAll(values map[string][]float32) map[string][]float32 {
	clone := map[string][]float32{}
	for name, own := range values {
		clone[name] = slices.Clone(own)
	}
	return clone
}

func (t *trainer) use(values map[string][]float32) (err error) {
	for name, parameter := range t.loaded {
		err = errors.Join(err, t.Set(parameter, values[name]))
	}
	return err
}

func (t *trainer) heldBackLoss(ctx context.Context) (float64, error) {
	if err := t.use(t.Averages); err != nil {
		return 0, err
	}
	loss, err := t.loss(ctx, t.HeldBack, false)
	return loss / float64(max(len(t.HeldBack), 1)), err
}

func (t *trainer) runEpoch(ctx context.Context) error {
	random := rand.New(rand.NewPCG(t.Seed, uint64(t.part)<<32|uint64(t.Epoch)))
	for indexes := range slices.Chunk(random.Perm(len(t.Examples)), batchExamples) {
		var batch []Example
		for _, index := range indexes {
			batch = append(batch, t.Examples[index])
		}
		if err := t.step(ctx, batch); err != nil {
			return err
		}
	}
	loss, err := t.heldBackLoss(ctx)
	if err != nil {
		return err
	}
	t.Epoch++
	if loss < t.BestLoss || len(t.HeldBack) == 0 {
		t.BestEpoch, t.BestLoss, t.Best = t.Epoch, loss, cloneAll(t.Averages)
	}
	if t.Save == nil {
		return nil
	}
	var checkpoint bytes.Buffer
	if err := gob.NewEncoder(&checkpoint).Encode(t.progress); err != nil {
		return err
	}
	t.Save(checkpoint.Bytes(), t.Epoch, loss)
	return nil
}

func (t *trainer) step(ctx context.Context, batch []Example) error {
	if err := t.use(t.Values); err != nil {
		return err
	}
	loss, err := t.loss(ctx, batch, true)
	if err != nil {
		return err
	}
	if math.IsNaN(loss) {
		return fmt.Errorf("the training of %s diverged", t.part)
	}
	t.Steps++
	rate := t.Rate * min(float64(t.Steps)/warmUpSteps, 1)
	for _, name := range t.names {
		parameter := t.loaded[name]
		values := t.Values[name]
		rate := rate
		decay := t.Decay * float64(flag(parameter.Rows > 1))
		if strings.HasSuffix(name, ".states") {
			rate *= statesRate
			decay /= statesRate
		}
		t.Optimisers[name].Step(values, parameter.Gradient, 1/float32(len(batch)), float32(rate), float32(decay))
		follow(t.Averages[name], values, t.Steps)
	}
	return nil
}

// follow moves running averages towards the values of a step. They look back over about the last quarter of the steps.
func follow(averages, values []float32, step int) {
	share := 4 / float32(3+step)
	for i, value := range values {
		averages[i] += share * (value - averages[i])
	}
}
