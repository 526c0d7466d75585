package lower

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"bugmap/model/tensor"
)

// Tuning is what a short measurement finds for one tier of a device.
type Tuning struct {
	Tile TileSize
	// FLOPS is the rate of products. It sizes batches and submissions, and is zero until measured.
	FLOPS float64
}

// The operands of a measurement are like a small model's.
const (
	measuredSide     = 1024
	mostMeasuredRows = 4096
)

// withProduct lends work a product to measure.
func (d *Device) withProduct(work func(tensor.MatMul) error) error {
	values := make([]float32, measuredSide*measuredSide)
	for i := range values {
		values[i] = rand.Float32() - 0.5
	}
	weights, loadErr := d.Load(tensor.WeightsOf(measuredSide, measuredSide, values, tensor.Product))
	defer d.Free(weights)
	in, inErr := d.Alloc(mostMeasuredRows, measuredSide)
	defer d.Free(in)
	out, outErr := d.Alloc(mostMeasuredRows, measuredSide)
	defer d.Free(out)
	if err := cmp.Or(loadErr, inErr, outErr); err != nil {
		return err
	}
	return work(tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true})
}

// Rate times products again with the device's tile, and gives their FLOP/s.
func (d *Device) Rate(ctx context.Context) (flops float64, err error) {
	err = d.withProduct(func(product tensor.MatMul) (err error) {
		flops, err = d.measure(ctx, product, d.config.Tile)
		return err
	})
	return flops, err
}

// Tune times products with each size of tile, and keeps the fastest.
func (d *Device) Tune(ctx context.Context) (Tuning, error) {
	// A GPU's clock rises as it works, so the size that was timed first is timed last too.
	sizes := append(TileSizes(d.config.Tier), UsualTile)
	rates := map[TileSize]float64{}
	err := d.withProduct(func(product tensor.MatMul) error {
		for _, size := range sizes {
			rate, err := d.measure(ctx, product, size)
			if err != nil {
				return err
			}
			rates[size] = max(rates[size], rate)
		}
		return nil
	})
	if err != nil {
		return Tuning{}, err
	}
	// A smaller lead may be noise.
	const leastLead = 1.05
	best := Tuning{Tile: UsualTile, FLOPS: rates[UsualTile]}
	for _, size := range sizes {
		if rates[size] > max(best.FLOPS, leastLead*rates[UsualTile]) {
			best = Tuning{Tile: size, FLOPS: rates[size]}
		}
	}
	d.config.Tuning = best
	return best, nil
}

// measure returns the FLOP/s of a product. It grows the work until the time can be trusted.
func (d *Device) measure(ctx context.Context, whole tensor.MatMul, size TileSize) (flops float64, err error) {
	defer func(before Tuning) { d.config.Tuning = before }(d.config.Tuning)
	d.config.Tuning = Tuning{Tile: size}
	const enough = 15 * time.Millisecond
	// The first round compiles the shaders, and so does not end the measurement.
	for round, rows := 0, 128; ; round++ {
		rowsAtOnce := min(rows, mostMeasuredRows)
		product := whole
		product.Out = whole.Out.Slice(0, rowsAtOnce)
		product.A = whole.A.Slice(0, rowsAtOnce)
		start := time.Now()
		if err := d.Run(ctx, slices.Repeat([]tensor.Op{product}, rows/rowsAtOnce)); err != nil {
			return 0, err
		}
		elapsed := max(time.Since(start), time.Microsecond)
		flops = max(flops, 2*measuredSide*measuredSide*float64(rows)/elapsed.Seconds())
		// The rate so far sizes the next round's submissions.
		d.config.FLOPS = flops
		if round > 0 && elapsed > enough || rows >= 256*mostMeasuredRows {
			return flops, nil
		}
		if elapsed < enough {
			rows *= 2
		}
	}
}
