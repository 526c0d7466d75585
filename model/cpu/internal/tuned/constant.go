package tuned

import (
	"fmt"

	"github.com/edsrzf/mmap-go"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// constant is a loaded matrix. Each of its rows is one column of a packed panel.
type constant struct {
	// table is the caller's own data, kept only for a Lookup.
	table tensor.Weights
	// packed lies outside Go's heap, where it would let garbage pile up to the size of the model.
	packed            mmap.MMap
	panelBytes, depth int
}

func constantOf(t tensor.Tensor) *constant { return t.Storage().(*constant) }

func (c *constant) panel(index int) []byte { return c.packed[index*c.panelBytes:][:c.panelBytes] }

// Load implements tensor.Device.
func (d *Device) Load(weights tensor.Weights) (tensor.Tensor, error) {
	if err := weights.Check(); err != nil {
		return tensor.Tensor{}, err
	}
	c := &constant{}
	if weights.Use&tensor.Lookup != 0 {
		c.table = weights
	}
	if weights.Use&tensor.Product != 0 {
		if err := d.pack(c, weights); err != nil {
			return tensor.Tensor{}, err
		}
		d.constants[c] = struct{}{}
	}
	return tensor.NewConstant(c, weights), nil
}

func (d *Device) pack(c *constant, weights tensor.Weights) (err error) {
	cols := d.kernels.PanelCols
	panels := blocks(weights.Rows, cols)
	c.depth = kernel.RoundUp(weights.Cols, kernel.Block)
	c.panelBytes = d.kernels.PanelBytes(c.depth)
	if c.packed, err = reserve(panels * c.panelBytes); err != nil {
		return fmt.Errorf("no memory for %dx%d weights: %w", weights.Rows, weights.Cols, err)
	}
	defer d.team.gather()()
	d.team.each(panels, func(w *workspace, panel int) {
		w.row, w.spare, w.bytes = memory.Grow(
			w.row,
			c.depth,
		), memory.Grow(
			w.spare,
			c.depth,
		), memory.Grow(
			w.bytes,
			c.depth,
		)
		for col := range min(cols, weights.Rows-panel*cols) {
			d.decodeRow(w.row, weights, panel*cols+col)
			clear(w.row[weights.Cols:])
			d.kernels.PackColumn(c.panel(panel), col, w.row, w.spare, w.bytes)
		}
	})
	return nil
}

func (d *Device) decodeRow(out []float32, weights tensor.Weights, row int) {
	if weights.Encoding == tensor.BF16 {
		d.kernels.Widen(out[:weights.Cols], weights.Row(row))
	} else {
		weights.DecodeRow(out, row)
	}
}

func (d *Device) lookUp(op tensor.Gather) {
	table := constantOf(op.Table).table
	d.team.eachRow(len(op.Rows), func(_ *workspace, row int) {
		d.decodeRow(memory.Row(op.Out, row), table, int(op.Rows[row]))
	})
}

// Free implements tensor.Device.
func (d *Device) Free(t tensor.Tensor) {
	if t.IsConstant() {
		d.release(constantOf(t))
	}
}

func (d *Device) release(c *constant) {
	if _, mapped := d.constants[c]; mapped {
		delete(d.constants, c)
		_ = c.packed.Unmap() // fails only for memory that is not mapped
	}
}
