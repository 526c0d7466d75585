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
	packed     mmap.MMap
	panelBytes int
	// fourBit is set if the panels hold a file's four-bit values, and not rotated bytes.
	fourBit  bool
	perBlock kernel.GroupsPerBlock // of those values
}

// groupsPerBlock has the layout that keeps each encoding of four bits exactly.
var groupsPerBlock = map[tensor.Encoding]kernel.GroupsPerBlock{
	tensor.Q40: kernel.Symmetric,
	tensor.Q41: 1,
	tensor.Q4K: 8,
}

// fourBitBytes is about the room that a weight takes in those, which need from 4.5 to 5.5 bits.
const fourBitBytes = 5.0 / 8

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
	c.fourBit = weights.Encoding.IsFourBit() && d.kernels.HasFourBit()
	c.panelBytes = d.kernels.PanelBytes(kernel.RoundUp(weights.Cols, kernel.Block))
	if c.fourBit {
		c.perBlock = groupsPerBlock[weights.Encoding]
		c.panelBytes = d.kernels.FourBitPanelBytes(c.perBlock, weights.Cols)
	}
	c.packed, err = reserve(panels * c.panelBytes)
	if err != nil {
		return fmt.Errorf("no memory for %dx%d weights: %w", weights.Rows, weights.Cols, err)
	}
	preferHugePages(c.packed) // every step of decoding reads all the weights
	defer d.team.gather()()
	d.team.each(panels, func(w *workspace, panel int) {
		for col := range min(cols, weights.Rows-panel*cols) {
			if c.fourBit {
				d.packFourBit(c.panel(panel), c.perBlock, col, weights, panel*cols+col)
			} else {
				d.packRotated(w, c.panel(panel), col, weights, panel*cols+col)
			}
		}
	})
	return nil
}

func (d *Device) packFourBit(panel []byte, perBlock kernel.GroupsPerBlock, col int, weights tensor.Weights, row int) {
	for index, group := range weights.Groups(row) {
		packed := kernel.Group{Units: group.Units, Steps: group.Steps, Values: &group.Values}
		d.kernels.PackGroup(panel, perBlock, col, index, packed)
	}
}

func (d *Device) packRotated(w *workspace, panel []byte, col int, weights tensor.Weights, row int) {
	depth := kernel.RoundUp(weights.Cols, kernel.Block)
	w.row = memory.Grow(w.row, depth)
	w.spare = memory.Grow(w.spare, depth)
	w.bytes = memory.Grow(w.bytes, depth)
	d.decodeRow(w.row, weights, row)
	clear(w.row[weights.Cols:])
	d.kernels.PackColumn(panel, col, w.row, w.spare, w.bytes)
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

func (d *Device) release(c *constant) {
	if _, mapped := d.constants[c]; mapped {
		delete(d.constants, c)
		_ = c.packed.Unmap() // fails only for memory that is not mapped
	}
}
