package probe

import (
	"math/rand/v2"
	"slices"
	"testing"

	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

const testWidth = 128

var testBackbone = Backbone{
	Name:         "test",
	Layers:       2,
	Width:        testWidth,
	Vocabulary:   512,
	CanaryTokens: []int32{1, 2, 3, 4},
}

func noise(random *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func readingOf(passage Passage, values []float32) Reading {
	states := Compress(values, testWidth)
	return Reading{passage, func() (States, error) { return states, nil }}
}

// planted makes examples of random states. One token of one line has had its first columns raised, and
// nothing else tells that line from the others.
func planted(seed uint64, count int) (examples []Example) {
	const lines = 8
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		passage := Passage{Rows: 1}
		for i := range lines {
			line := Line{Code: "x = y", Tokens: 3, Before: i, After: lines - 1 - i, Opens: i == 0}
			for range line.Tokens {
				passage.Tokens = append(
					passage.Tokens,
					Token{
						Row:       int32(passage.Rows),
						ID:        random.Int32N(20),
						Expected:  random.Int32N(20),
						Surprisal: random.Float32(),
					},
				)
				passage.Rows++
			}
			passage.Lines = append(passage.Lines, line)
		}
		clean, token := noise(random, passage.Rows*testWidth), random.IntN(len(passage.Tokens))
		buggy, faulty := slices.Clone(clean), make([]bool, lines)
		for col := range 16 {
			buggy[(1+token)*testWidth+col] += 2
		}
		faulty[token/3] = true
		examples = append(
			examples,
			Example{Buggy: readingOf(passage, buggy), Faulty: faulty, Fixed: readingOf(passage, clean)},
		)
	}
	return examples
}

func tuned(t *testing.T) tensor.Device {
	t.Helper()
	device, err := cpu.Open(t.Context(), cpu.Options{Threads: 1})
	must(t, err)
	t.Cleanup(func() { device.Close() })
	return device
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testCanary() []float32 { return noise(rand.New(rand.NewPCG(7, 7)), 4*testWidth) }

// untrained gives a probe whose parts all have their first weights.
func untrained(t *testing.T, design Design, layers Layers) *Probe {
	t.Helper()
	var sample []Reading
	for _, e := range planted(0, 20) {
		sample = append(sample, e.Fixed)
	}
	p, err := New(testBackbone, design, testCanary(), sample)
	must(t, err)
	p.Calibration.Head = 1
	for part := range p.parts {
		_, err := p.Train(t.Context(), cpu.Reference(), layers, Part(part), Training{Seed: 1})
		must(t, err)
	}
	return p
}

func scoresOf(t *testing.T, p *Probe, device tensor.Device, examples []Example) []Scores {
	t.Helper()
	scorer, err := p.Load(device, nil)
	must(t, err)
	defer scorer.Close()
	var readings []Reading
	for _, e := range examples {
		readings = append(readings, e.Buggy)
	}
	scores, err := scorer.ScoreReadings(t.Context(), readings)
	must(t, err)
	return scores
}
