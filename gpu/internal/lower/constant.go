package lower

import (
	"runtime"
	"sync"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// paddedDepth is the length, zeros included, of a row on either side of a product.
func paddedDepth(cols int) int {
	const step = 64
	return blocks(cols, step) * step
}

// constant is a loaded matrix. It is split by rows to fit the limits on buffers and on workgroups.
type constant struct {
	depth int
	parts []part
}

// mostPartRows allows for the narrowest tile of a product, which has two outputs.
const mostPartRows = 2 * driver.MostGroups

type part struct {
	buffer driver.Buffer
	format format
	rows   tensor.Range
}

func constantOf(t tensor.Tensor) *constant { return t.Storage().(*constant) }

func blocks(n, size int) int { return (n + size - 1) / size }

// Load implements tensor.Device.
func (d *Device) Load(weights tensor.Weights) (tensor.Tensor, error) {
	if err := weights.Check(); err != nil {
		return tensor.Tensor{}, err
	}
	c := &constant{depth: paddedDepth(weights.Cols)}
	// Parts are whole vec4s of output wide. Every format is split alike, so that the parts of a gate and its ups match.
	partRows := max(min(d.config.Features.BufferBytes/halves.rowBytes(c.depth), mostPartRows)&^3, 4)
	for start := 0; start < weights.Rows; start += partRows {
		rows := tensor.Range{Start: start, End: min(start+partRows, weights.Rows)}
		if err := d.loadPart(c, weights, rows); err != nil {
			d.freeConstant(c)
			return tensor.Tensor{}, err
		}
	}
	return tensor.NewConstant(c, weights), nil
}

func (d *Device) loadPart(c *constant, weights tensor.Weights, rows tensor.Range) error {
	f := formatOn(d.config.Tier, weights)
	rowBytes := f.rowBytes(c.depth)
	buffer, err := d.newBuffer(rowBytes * rows.Len())
	if err != nil {
		return err
	}
	c.parts = append(c.parts, part{buffer, f, rows})

	const bytesAtOnce = 4 << 20
	rowsAtOnce := min(max(bytesAtOnce/rowBytes, 1), rows.Len())
	converted := make([]byte, rowsAtOnce*rowBytes)
	for first := 0; first < rows.Len(); first += rowsAtOnce {
		batch := converted[:min(rowsAtOnce, rows.Len()-first)*rowBytes]
		convertRows(batch, weights, f, rows.Start+first)
		if err := d.driver.Write(buffer, rowBytes*first, batch); err != nil {
			return err
		}
	}
	return nil
}

// convertRows fills out with the rows from first on, on all cores.
func convertRows(out []byte, weights tensor.Weights, f format, first int) {
	rowBytes := f.rowBytes(paddedDepth(weights.Cols))
	count := len(out) / rowBytes
	share := blocks(count, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for start := 0; start < count; start += share {
		workers.Go(func() {
			writer := newRowWriter(weights, f)
			for i := start; i < min(start+share, count); i++ {
				writer.write(out[i*rowBytes:][:rowBytes], first+i)
			}
		})
	}
	workers.Wait()
}

func (d *Device) freeConstant(c *constant) {
	for _, p := range c.parts {
		d.driver.Free(p.buffer)
	}
	c.parts = nil
}
