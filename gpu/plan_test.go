package gpu

import (
	"context"
	"fmt"
	"testing"
	"time"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/model"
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
