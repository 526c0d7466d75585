package lower

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/x448/float16"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// paddedDepth is the length, zeros included, of a row on either side of a product.
func paddedDepth(cols int) int {
	const step = 64
	return blocks(cols, step) * step
}

// constant is a loaded matrix, as rows of halves. It is split by rows to fit the buffer limit.
type constant struct {
	depth int
	parts []part
}

type part struct {
	buffer driver.Buffer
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
	// Parts are whole vec4s of output wide.
	partRows := max(d.config.Features.BufferBytes/(2*c.depth)&^3, 4)
	for start := 0; start < weights.Rows; start += partRows {
		if err := d.loadPart(
			c,
			weights,
			tensor.Range{Start: start, End: min(start+partRows, weights.Rows)},
		); err != nil {
			d.freeConstant(c)
			return tensor.Tensor{}, err
		}
	}
	return tensor.NewConstant(c, weights), nil
}

func (d *Device) loadPart(c *constant, weights tensor.Weights, rows tensor.Range) error {
	buffer, err := d.newBuffer(2 * c.depth * rows.Len())
	if err != nil {
		return err
	}
	c.parts = append(c.parts, part{buffer, rows})

	const halvesAtOnce = 2 << 20
	rowsAtOnce := min(max(halvesAtOnce/c.depth, 1), rows.Len())
	halves, spare := make([]uint16, rowsAtOnce*c.depth), make([]float32, weights.Cols)
	for first := 0; first < rows.Len(); first += rowsAtOnce {
		count := min(rowsAtOnce, rows.Len()-first)
		for i := range count {
			toHalves(halves[i*c.depth:][:weights.Cols], weights, rows.Start+first+i, spare)
		}
		if err := d.driver.Write(buffer, 2*c.depth*first, bytesOf(halves[:count*c.depth])); err != nil {
			return err
		}
	}
	return nil
}

// halfOfBF16 is several times quicker than converting each weight.
var halfOfBF16 = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for bits := range table {
		table[bits] = float16.Fromfloat32(math.Float32frombits(uint32(bits) << 16)).Bits()
	}
	return &table
})

func toHalves(out []uint16, weights tensor.Weights, row int, spare []float32) {
	if weights.Encoding == tensor.BF16 {
		data, table := weights.Row(row), halfOfBF16()
		for i := range out {
			out[i] = table[binary.LittleEndian.Uint16(data[2*i:])]
		}
		return
	}
	weights.DecodeRow(spare, row)
	for i, value := range spare {
		out[i] = float16.Fromfloat32(value).Bits()
	}
}

func (d *Device) freeConstant(c *constant) {
	for _, p := range c.parts {
		d.driver.Free(p.buffer)
	}
	c.parts = nil
}
