package gpu

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
	"bugmap/model/tensortest"
)

func TestEverySizeOfTile(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		wanted, _ := parseSelector(selector)
		for _, size := range lower.TileSizes(wanted.tier) {
			t.Run(fmt.Sprint(size), func(t *testing.T) {
				d, _ := openCounted(t, selector, func(c *lower.Config) { c.Tile = size })
				if err := tensortest.SelfCheck(t.Context(), d, cpu.Reference(), toleranceOf(wanted.tier)); err != nil {
					t.Error(err)
				}
			})
		}
	})
}

func TestAProductDoesNotLoseANaN(t *testing.T) {
	eachDevice(t, func(t *testing.T, selector string) {
		const width = 64
		d, _ := openCounted(t, selector, func(*lower.Config) {})
		values := slices.Repeat([]float32{1}, width)
		weights, loadErr := d.Load(tensor.WeightsOf(1, width, values, tensor.Product))
		values[37] = float32(math.NaN())
		in, inErr := d.Alloc(1, width)
		out, outErr := d.Alloc(1, 1)
		product := tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true}
		err := errors.Join(loadErr, inErr, outErr,
			d.Write(in, values), d.Run(t.Context(), []tensor.Op{product}), d.Read(out, values[:1]))
		if err != nil || !math.IsNaN(float64(values[0])) {
			t.Errorf("the product is %v: %v", values[0], err)
		}
	})
}

func TestWeightsTakeTheRoomThatADeviceStates(t *testing.T) {
	const rows, cols = 8, 256
	for _, c := range []struct {
		tier     lower.Tier
		encoding tensor.Encoding
		want     float64
	}{
		{lower.Half, tensor.BF16, 2},
		{lower.Half, tensor.Q4K, 0.625},
		{lower.Half, tensor.Q80, 1.125},
		{lower.Coopmat, tensor.Q6K, 1.125},
		{lower.Dot, tensor.BF16, 1.125},
		{lower.Dot, tensor.Q40, 0.625},
	} {
		counts := &tally{}
		d := lower.New(counts, lower.Config{Tier: c.tier, Features: driver.Features{BufferBytes: 1 << 20}})
		_, err := d.Load(tensor.Weights{
			Rows: rows, Cols: cols, Encoding: c.encoding, Use: tensor.Product,
			Data: make([]byte, rows*c.encoding.RowBytes(cols)),
		})
		stated := d.Info().BytesOfWeight(c.encoding)
		if taken := float64(counts.bytesUp) / (rows * cols); err != nil || taken != c.want || stated != c.want {
			t.Errorf(
				"%v on %s takes %v bytes a weight, and is said to take %v: %v",
				c.encoding,
				c.tier,
				taken,
				stated,
				err,
			)
		}
	}
}

// timed is a driver that runs nothing. A row of a product takes a time that depends on the rows and columns of its tile.
type timed struct {
	tally
	rowTime map[[2]uint32]time.Duration
}

func (d *timed) Run(_ context.Context, work [][]driver.Dispatch, _ bool) ([]time.Duration, error) {
	for _, dispatch := range slices.Concat(work...) {
		if strings.HasPrefix(dispatch.Kernel.Shader, "product") {
			rows := dispatch.Parameters[1] - dispatch.Parameters[0]
			time.Sleep(time.Duration(rows) * d.rowTime[[2]uint32(dispatch.Kernel.Constants[3:5])])
		}
	}
	return nil, nil
}

// waking is a driver that runs nothing. Its matrices are three times as fast as the rest, and all is five times as slow
// until it has worked for a while.
type waking struct {
	tally
	workToWake time.Duration
}

func (d *waking) Run(_ context.Context, work [][]driver.Dispatch, _ bool) ([]time.Duration, error) {
	for _, dispatch := range slices.Concat(work...) {
		if !strings.HasPrefix(dispatch.Kernel.Shader, "product") {
			continue
		}
		taken := 10 * time.Duration(dispatch.Parameters[1]-dispatch.Parameters[0])
		if dispatch.Kernel.Shader != "product_coopmat" {
			taken *= 3
		}
		if d.workToWake > 0 {
			taken *= 5
		}
		d.workToWake -= taken
		time.Sleep(taken)
	}
	return nil, nil
}

func TestATierThatWasTunedAtAnIdleClockIsNotTakenForSlow(t *testing.T) {
	features := driver.Features{
		BufferBytes: 1 << 30, SharedBytes: 48 << 10, Matrix: driver.Matrix{M: 16, N: 16, K: 16, Subgroup: 32},
	}
	for _, workToWake := range []time.Duration{0, 300 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			const whenAwake = 2 << 20 * 1e9 / 10
			v := vetting{
				driver: &waking{workToWake: workToWake}, config: lower.Config{Features: features}, guard: newGuard(nil),
				verdicts: []verdict{
					{Tier: lower.Coopmat, Tuning: lower.Tuning{FLOPS: whenAwake / 5}},
					{Tier: lower.Dot, Tuning: lower.Tuning{FLOPS: whenAwake / 3}},
				},
			}
			v.timeAgain(t.Context())
			if ratio := v.verdicts[0].FLOPS / v.verdicts[1].FLOPS; math.Abs(ratio-3) > 0.1 {
				t.Errorf("waking after %v, matrices seem %.2f times as fast", workToWake, ratio)
			}
		})
	}
}

func TestTuningTakesATileThatIsClearlyFaster(t *testing.T) {
	for _, c := range []struct {
		small, large time.Duration // beside 1,000 for the usual tile
		want         lower.TileSize
	}{{700, 900, lower.SmallTile}, {900, 700, lower.LargeTile}, {980, 2000, lower.UsualTile}} {
		synctest.Test(t, func(t *testing.T) {
			d := lower.New(
				&timed{rowTime: map[[2]uint32]time.Duration{{128, 64}: 1000, {64, 64}: c.small, {128, 128}: c.large}},
				lower.Config{Tier: lower.Dot, Features: driver.Features{BufferBytes: 1 << 30}},
			)
			if tuning, err := d.Tune(t.Context()); err != nil || tuning.Tile != c.want {
				t.Errorf("%+v gave %+v, %v", c, tuning, err)
			}
		})
	}
}
