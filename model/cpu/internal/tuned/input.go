package tuned

import (
	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// quantized is the left side of integer products, padded to whole tiles. It has a form for each kind of constant.
type quantized struct {
	rows, cols int
	// depth is cols, padded for the rotation.
	depth   int
	rotated byteRows
	scales  []float32 // [row], of rotated
	groups  byteRows  // for four-bit constants
}

type byteRows struct {
	bytes  []byte
	stride int
}

func (b *byteRows) resize(rows, stride int) {
	b.bytes = memory.Grow(b.bytes, rows*stride)
	b.stride = stride
}

func (b *byteRows) from(row int) []byte { return b.bytes[row*b.stride:] }

// quantize fills the forms of d.input that the constants need. It reads input, or, given a norm, what that would have
// written to input.
func (d *Device) quantize(input tensor.Tensor, norm tensor.RMSNorm, constants ...tensor.Tensor) {
	var needsRotated, needsGroups bool
	for _, c := range constants {
		if constantOf(c).fourBit {
			needsGroups = true
		} else {
			needsRotated = true
		}
	}
	q := &d.input
	q.rows, q.cols = input.Rows(), input.Cols()
	q.depth = kernel.RoundUp(q.cols, kernel.Block)
	padded := kernel.RoundUp(q.rows, kernel.TileRows)
	if needsRotated {
		q.rotated.resize(padded, d.kernels.RowBytes(q.depth))
		q.scales = memory.Grow(q.scales, padded)
	}
	if needsGroups {
		q.groups.resize(padded, kernel.FourBitRowBytes(q.cols))
	}
	d.team.eachRow(q.rows, func(w *workspace, row int) {
		w.row = memory.Grow(w.row, q.depth)
		x := w.row
		switch {
		case !norm.In.IsZero():
			d.normalize(x, norm, row)
		case q.cols < q.depth:
			copy(x, memory.Row(input, row))
		default:
			x = memory.Row(input, row)
		}
		clear(x[q.cols:])
		if needsGroups {
			d.kernels.QuantizeGroups(q.groups.from(row), x[:q.cols])
		}
		// This comes last, as it may overwrite x.
		if needsRotated {
			q.scales[row] = d.kernels.QuantizeRow(q.rotated.from(row), x, w.row)
		}
	})
}
