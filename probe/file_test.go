package probe

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bugmap/model/cpu"
)

func encoded(t *testing.T) (*Probe, []byte) {
	t.Helper()
	p := untrained(t, Design{Heads: 2, Pooling: PoolMixed}, nil)
	file, err := p.Encode()
	must(t, err)
	return p, file
}

func TestAProbeScoresTheSameFromItsFileAndOnEitherProcessorDevice(t *testing.T) {
	p, file := encoded(t)
	parsed, err := Parse(file)
	must(t, err)
	examples := planted(1, 3)
	want, got := scoresOf(t, p, cpu.Reference(), examples), scoresOf(t, parsed, tuned(t), examples)
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 5e-3 }
	for i := range want {
		if len(want[i].Lines) != 8 || !slices.EqualFunc(got[i].Lines, want[i].Lines, near) ||
			!near(got[i].StretchLogits[0], want[i].StretchLogits[0]) {
			t.Errorf("got %v, want %v", got[i].Lines, want[i].Lines)
		}
	}
	if alone := scoresOf(t, parsed, tuned(t), examples[2:]); !slices.Equal(alone[0].Lines, got[2].Lines) ||
		!slices.Equal(alone[0].Attention, got[2].Attention) {
		t.Error("a passage's scores depend on the others in its batch")
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	_, file := encoded(t)
	swap := func(from, to string) []byte { return bytes.Replace(file, []byte(from), []byte(to), 1) }
	for want, data := range map[string][]byte{
		"cut short":                     file[:len(file)-1],
		"ends inside its header":        file[:100],
		"ends before its header":        nil,
		"version is 3, and this bugmap": swap(`version\":2`, `version\":3`),
		"but not a probe":               swap(metadataKey, "bugmap.other"),
		"there is no pooling":           swap("mixed", "mixer"),
		"from 1 to 16 line heads":       swap(`heads\":2`, `heads\":0`),
		"no 0 layers to adapt after":    swap(`depth\":0`, `depth\":3`),
		`"states.gain" is missing`:      swap(gainName, "states.pain"),
		"not a calibrated probe":        swap(`head\":1`, `head\":5`),
		`tensor "head3.`:                swap(`heads\":2`, `heads\":3`),
		"not a finite number":           append(slices.Clone(file[:len(file)-4]), 0xff, 0xff, 0xff, 0xff),
	} {
		p, err := Parse(data)
		if err == nil {
			_, err = p.Load(cpu.Reference(), nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAProbeKnowsItsReader(t *testing.T) {
	p, _ := encoded(t)
	blurredBy := func(spread float32) []float32 {
		states := testCanary()
		for i, value := range noise(rand.New(rand.NewPCG(1, 1)), len(states)) {
			states[i] += spread * value
		}
		return states
	}
	must(t, errors.Join(p.CheckShape(testBackbone), p.CheckStates(blurredBy(0.1))))
	wider, otherTokens := testBackbone, testBackbone
	wider.Width, otherTokens.CanaryTokens = 256, []int32{1, 2, 3, 5}
	for i, err := range []error{p.CheckShape(wider), p.CheckShape(otherTokens), p.CheckStates(blurredBy(0.6)), p.CheckStates(nil)} {
		if !errors.Is(err, ErrOtherReader) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestCompressionKeepsSmallValuesBesideAHugeOne(t *testing.T) {
	const width = 70
	values := noise(rand.New(rand.NewPCG(1, 1)), 3*width)
	values[0] = 3e4
	clear(values[2*width:])
	restored := Compress(values, width).appendTo(nil, width)
	if !slices.EqualFunc(
		restored[stateBlock:],
		values[stateBlock:],
		func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.02 },
	) ||
		restored[0] < 2.99e4 {
		t.Errorf("%v became %v", values, restored)
	}
}

func TestEachShippedProbeIsFoundByItsShapeAndLoadsAndIsSmall(t *testing.T) {
	for _, reader := range []Backbone{
		{Name: "HuggingFaceTB/SmolLM2-135M-Instruct", Layers: 30, Width: 576},
		{Name: "HuggingFaceTB/SmolLM2-360M-Instruct", Layers: 32, Width: 960},
	} {
		file := ShippedFor(reader)
		p, err := Parse(file)
		must(t, err)
		_, err = p.Load(cpu.Reference(), nil)
		must(t, err)
		if own := p.Backbone; own.Name != reader.Name || own.Layers != reader.Layers || own.Width != reader.Width {
			t.Errorf("%s gets the probe of %+v", reader.Name, own)
		}
		if len(file) > 10e6 || !strings.Contains(p.Recipe, "checked against") ||
			!strings.Contains(p.PriorRecipe, "checked against") {
			t.Errorf("it has %d bytes, and the recipe %q", len(file), p.Recipe)
		}
	}
}
