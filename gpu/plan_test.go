package gpu

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/model"
	"bugmap/model/tensor"
)

// tally is a driver that runs nothing, and counts what it is asked to do.
type tally struct {
	driver.Driver
	submissions, dispatches, barriers, bytesUp, bytesDown int
}

func (*tally) NewBuffer(bytes int) (driver.Buffer, error) { return &bytes, nil }
func (*tally) Free(driver.Buffer)                         {}

func (t *tally) Write(_ driver.Buffer, _ int, data []byte) error {
	t.bytesUp += len(data)
	return nil
}

func (t *tally) Read(_ driver.Buffer, _ int, data []byte) error {
	t.bytesDown += len(data)
	return nil
}

func (t *tally) Run(_ context.Context, work [][]driver.Dispatch, _ bool) ([]time.Duration, error) {
	for _, dispatches := range work {
		t.submissions, t.dispatches = t.submissions+1, t.dispatches+len(dispatches)
		for i, dispatch := range dispatches {
			if i == 0 || dispatch.Barrier {
				t.barriers++
			}
		}
	}
	return nil, nil
}

// BenchmarkPlan counts the work of one batch of the default shape, on GPUs of a given rate. The time is the host's.
func BenchmarkPlan(b *testing.B) {
	m, _ := model.Random("smollm2-135m")
	for _, teraflops := range []float64{1, 10, 100} {
		b.Run(fmt.Sprint(teraflops, "TFLOPS"), func(b *testing.B) {
			counts := &tally{}
			d := lower.New(
				counts,
				lower.Config{
					Tier:   lower.Coopmat,
					Tuning: lower.Tuning{FLOPS: teraflops * 1e12},
					Features: driver.Features{
						BufferBytes: 1<<31 - 1,
						SharedBytes: 48 << 10,
						Half:        true,
						Matrix:      driver.Matrix{M: 16, N: 16, K: 16, Subgroup: 32},
					},
				},
			)
			reader, err := m.Load(b.Context(), d)
			if err != nil {
				b.Fatal(err)
			}
			windows := make([]model.Window, d.Info().BatchTokens/512)
			for i := range windows {
				windows[i].Tokens = make([]int32, 511)
			}
			for b.Loop() {
				*counts = tally{}
				if _, err := reader.Read(b.Context(), windows); err != nil {
					b.Fatal(err)
				}
			}
			for unit, count := range map[string]int{
				"tokens": 512 * len(windows), "submissions": counts.submissions, "dispatches": counts.dispatches,
				"barriers": counts.barriers, "B-up": counts.bytesUp, "B-down": counts.bytesDown,
			} {
				b.ReportMetric(float64(count), unit)
			}
		})
	}
}

// repeats is a driver that counts the runs whose dispatches differ from those of the run before.
type repeats struct {
	tally
	last    []driver.Dispatch
	changes int
}

func (r *repeats) Run(_ context.Context, work [][]driver.Dispatch, _ bool) ([]time.Duration, error) {
	dispatches := slices.Concat(work...)
	if !slices.Equal(dispatches, r.last) {
		r.changes++
	}
	r.last = dispatches
	return nil, nil
}

func TestStepsOfDecodingRepeatTheirFewDispatches(t *testing.T) {
	m, _ := model.Random("tiny")
	for _, seeds := range [][]uint64{{1}, {1, 2, 3, 4}} {
		runs := &repeats{}
		features := driver.Features{BufferBytes: 1 << 30, SharedBytes: 32 << 10}
		reader, err := m.Load(t.Context(), lower.New(runs, lower.Config{Tier: lower.Dot, Features: features}))
		if err != nil {
			t.Fatal(err)
		}
		g := model.Generation{Prompt: make([]int32, 20), Seeds: seeds, MaxTokens: 100, Temperature: 1, NoDrafts: true}
		samples, err := reader.Generate(t.Context(), g)
		if err != nil || samples[0].Steps < 50 {
			t.Fatal(samples, err)
		}
		// A layer has six products, two turns, a copy and an attention. Lookups, a norm and logits are around the layers.
		if most := 10*m.Shape().Layers + 4; len(runs.last) > most || runs.changes > 10 {
			t.Errorf(
				"%d samples: %d dispatches a step, which changed %d times",
				len(seeds),
				len(runs.last),
				runs.changes,
			)
		}
	}
}

func TestAHugeVocabularyTakesNoMoreWorkgroupsThanDriversAllow(t *testing.T) {
	const rows, tokens, width = 4, 300_000, 8
	runs := &repeats{}
	features := driver.Features{BufferBytes: 1 << 30, SharedBytes: 32 << 10}
	d := lower.New(runs, lower.Config{Tier: lower.Baseline, Features: features})
	weights, loadErr := d.Load(tensor.WeightsOf(tokens, width, make([]float32, tokens*width), tensor.Product))
	in, inErr := d.Alloc(rows, width)
	out, outErr := d.Alloc(rows, tokens)
	product := tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true}
	if err := errors.Join(loadErr, inErr, outErr, d.Run(t.Context(), []tensor.Op{product})); err != nil {
		t.Fatal(err)
	}
	for _, dispatch := range runs.last {
		if slices.Max(dispatch.Groups[:]) > driver.MostGroups {
			t.Errorf("%s has %v workgroups", dispatch.Kernel.Shader, dispatch.Groups)
		}
	}
}

// BenchmarkDecodingSteps is the host's time for 100 steps of decoding, which a fast GPU waits for.
func BenchmarkDecodingSteps(b *testing.B) {
	m, _ := model.Random("smollm2-135m")
	d := lower.New(&tally{}, lower.Config{
		Tier: lower.Half, Tuning: lower.Tuning{FLOPS: 10e12},
		Features: driver.Features{BufferBytes: 1<<31 - 1, SharedBytes: 48 << 10},
	})
	reader, err := m.Load(b.Context(), d)
	if err != nil {
		b.Fatal(err)
	}
	g := model.Generation{Prompt: make([]int32, 512), Seeds: []uint64{1}, MaxTokens: 100, NoDrafts: true}
	for b.Loop() {
		samples, err := reader.Generate(b.Context(), g)
		if err != nil || samples[0].Steps != g.MaxTokens {
			b.Fatal(samples, err)
		}
	}
}
