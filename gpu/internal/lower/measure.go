package lower

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"bugmap/model/tensor"
)

// MeasureProducts returns the FLOP/s of products like a small model's. It grows the work until the
// time can be trusted, so it takes about a tenth of a second on any device.
func (d *Device) MeasureProducts(ctx context.Context) (flops float64, err error) {
	const side, mostRows, enough = 1024, 4096, 15 * time.Millisecond
	values := make([]float32, side*side)
	for i := range values {
		values[i] = rand.Float32() - 0.5
	}
	weights, loadErr := d.Load(tensor.WeightsOf(side, side, values, tensor.Product))
	defer d.Free(weights)
	in, inErr := d.Alloc(mostRows, side)
	defer d.Free(in)
	out, outErr := d.Alloc(mostRows, side)
	defer d.Free(out)
	if err := errors.Join(loadErr, inErr, outErr); err != nil {
		return 0, err
	}

	// The first round compiles the shaders, and so does not end the measurement.
	for round, rows := 0, 128; ; round++ {
		at := min(rows, mostRows)
		product := tensor.MatMul{Out: out.Slice(0, at), A: in.Slice(0, at), B: weights, TransposeB: true}
		start := time.Now()
		if err := d.Run(ctx, slices.Repeat([]tensor.Op{product}, rows/at)); err != nil {
			return 0, err
		}
		elapsed := max(time.Since(start), time.Microsecond)
		flops = max(flops, 2*side*side*float64(rows)/elapsed.Seconds())
		// The rate so far sizes the next round's submissions.
		d.config.FLOPS = flops
		if round > 0 && elapsed > enough || rows >= 256*mostRows {
			return flops, nil
		}
		if elapsed < enough {
			rows *= 2
		}
	}
}
