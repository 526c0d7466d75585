package probe

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bugmap/model"
	"bugmap/model/cpu"
	"bugmap/probe/internal/tape"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	reader, err := model.Random("tiny")
	must(t, err)
	loaded, err := reader.Load(t.Context(), cpu.Reference())
	must(t, err)
	examples := planted(1, 2)
	examples[0].Bystander = planted(2, 1)[0].Fixed
	examples[1].Faulty[0], examples[1].Faulty[7], examples[1].Planted = true, true, true

	for name, c := range map[string]struct {
		part   Part
		design Design
		prefix string // of the parameters that no other case covers
	}{
		"BAP":     {BAP, Design{Heads: 1, Pooling: PoolMixed}, ""},
		"mixed":   {1, Design{Heads: 1, Pooling: PoolMixed}, ""},
		"sum":     {1, Design{Heads: 1, Pooling: PoolSum}, "token"},
		"newline": {1, Design{Heads: 1, Pooling: PoolNewline}, "line"},
		"LoRA":    {1, Design{Heads: 1, Pooling: PoolMean, AdaptedLayers: 2}, "adapter"},
	} {
		t.Run(name, func(t *testing.T) {
			p := untrained(t, c.design, loaded.Layers)
			// Weights that start at zero would hide the gradients behind them.
			for _, matrix := range p.parts[c.part] {
				for i, value := range noise(rand.New(rand.NewPCG(uint64(len(matrix.Values)), 0)), len(matrix.Values)) {
					matrix.Values[i] += 0.02 * value
				}
			}
			l := &learner{network: newNetwork(tape.New(cpu.Reference()), p, c.part, loaded.Layers)}
			must(t, l.declare())
			for _, parameter := range l.loaded {
				parameter.Gradient = make([]float32, len(parameter.Values))
			}
			_, err := l.loss(t.Context(), examples, true)
			must(t, err)
			for name, parameter := range l.loaded {
				if strings.HasPrefix(name, c.prefix) {
					checkGradient(t, l, examples, name, parameter)
				}
			}
		})
	}
}

// checkGradient moves a parameter both ways along a direction that is half its gradient and half noise.
func checkGradient(t *testing.T, l *learner, examples []Example, name string, parameter *tape.Parameter) {
	const step = 4e-3
	unit := func(values []float32) []float32 {
		squares := 1e-30
		for _, value := range values {
			squares += float64(value) * float64(value)
		}
		scaled := make([]float32, len(values))
		for i, value := range values {
			scaled[i] = value / float32(math.Sqrt(squares))
		}
		return scaled
	}
	direction, claimed := unit(parameter.Gradient), 0.0
	for i, value := range unit(noise(rand.New(rand.NewPCG(2, 2)), len(direction))) {
		direction[i] += value
		claimed += float64(direction[i] * parameter.Gradient[i])
	}
	lossAt := func(distance float32) float64 {
		moved := slices.Clone(parameter.Values)
		for i := range moved {
			moved[i] += distance * direction[i]
		}
		must(t, l.Set(parameter, moved))
		loss, err := l.loss(t.Context(), examples, false)
		must(t, errors.Join(err, l.Set(parameter, parameter.Values)))
		return loss
	}
	if measured := (lossAt(step) - lossAt(-step)) / (2 * step); math.Abs(
		measured-claimed,
	) > 0.02*math.Abs(
		measured,
	)+2e-4 {
		t.Errorf("%s: the tape says %.5f, and finite differences %.5f", name, claimed, measured)
	}
}

// topOne is the share of examples whose hottest line, by one part, is faulty.
func topOne(t *testing.T, p *Probe, part Part, examples []Example) (share float64) {
	for i, scores := range scoresOf(t, p, tuned(t), examples) {
		heat := scores.Lines
		if part == BAP {
			clear(heat)
			for token, heads := range scores.Attention {
				for _, weight := range heads {
					heat[token/3] += weight
				}
			}
		}
		if examples[i].Faulty[slices.Index(heat, slices.Max(heat))] {
			share += 1 / float64(len(examples))
		}
	}
	return share
}

func TestAPlantedSignalIsLearntAndShuffledLabelsAreNot(t *testing.T) {
	for _, part := range []Part{BAP, 1} {
		for _, shuffled := range []bool{false, true} {
			t.Run(fmt.Sprint(part, " shuffled ", shuffled), func(t *testing.T) {
				examples, random := planted(3, 600), rand.New(rand.NewPCG(4, 4))
				for i := range examples {
					if e := &examples[i]; shuffled && part != BAP {
						random.Shuffle(
							len(e.Faulty),
							func(a, b int) { e.Faulty[a], e.Faulty[b] = e.Faulty[b], e.Faulty[a] },
						)
					} else if shuffled && random.IntN(2) == 0 {
						e.Buggy, e.Fixed = e.Fixed, e.Buggy
					}
				}
				p := untrained(t, Design{Heads: 1, Pooling: PoolMixed}, nil)
				_, err := p.Train(
					t.Context(),
					tuned(t),
					nil,
					part,
					Training{Examples: examples, Epochs: 4, Rate: 3e-3, Seed: 1},
				)
				must(t, err)
				// A random line is right one time in eight.
				if got := topOne(t, p, part, planted(5, 200)); shuffled && got > 0.3 || !shuffled && got < 0.9 {
					t.Errorf("top-1 on new examples is %.2f", got)
				}
			})
		}
	}
}

func TestAStoppedLessonResumesToTheSameWeights(t *testing.T) {
	training := Training{Examples: planted(1, 64), HeldBack: planted(2, 16), Epochs: 3, Rate: 3e-3, Decay: 0.1, Seed: 1}
	design := Design{Heads: 1, Pooling: PoolMixed}
	whole, resumed := untrained(t, design, nil), untrained(t, design, nil)
	_, err := whole.Train(t.Context(), tuned(t), nil, 1, training)
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var epochs []int
	var saved []byte
	training.Save = func(checkpoint []byte, epoch int, _ float64) {
		saved, epochs = checkpoint, append(epochs, epoch)
		cancel()
	}
	if _, err := resumed.Train(ctx, tuned(t), nil, 1, training); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	training.Checkpoint = saved
	_, err = resumed.Train(t.Context(), tuned(t), nil, 1, training)
	must(t, err)
	if !slices.Equal(epochs, []int{1, 2, 3}) || !reflect.DeepEqual(resumed.parts, whole.parts) ||
		reflect.DeepEqual(whole.parts, untrained(t, design, nil).parts) {
		t.Errorf("after epochs %v, the weights are not those of a run that went through", epochs)
	}
}

func TestALessonThatOnlyHarmsIsDropped(t *testing.T) {
	design := Design{Heads: 1, Pooling: PoolMixed}
	p, wrong := untrained(t, design, nil), planted(1, 200)
	for _, e := range wrong {
		for i := range e.Faulty {
			e.Faulty[i] = !e.Faulty[i]
		}
	}
	ran := 0
	kept, err := p.Train(t.Context(), tuned(t), nil, 1, Training{
		Examples: wrong,
		HeldBack: planted(2, 50),
		Epochs:   9,
		Rate:     1e-2,
		Seed:     1,
		Save:     func([]byte, int, float64) { ran++ },
	})
	if must(t, err); kept > 1 || ran != kept+patience {
		t.Errorf("ran %d epochs, and kept number %d", ran, kept)
	}
}
