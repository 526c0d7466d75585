package tuned

import (
	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// matMulFloat multiplies two float32 tensors, with no quantisation.
func (d *Device) matMulFloat(op tensor.MatMul) {
	width, depth := d.kernels.PanelCols, op.Depth()
	panels := blocks(op.Out.Cols(), width)
	d.panels = memory.Grow(d.panels, panels*depth*width)
	d.team.each(panels, func(_ *workspace, panel int) {
		copyBlock(d.panels[panel*depth*width:], op.B, op.TransposeB, 0, depth, panel*width, width)
	})
	d.team.each(blocks(op.Out.Rows(), kernel.TileRows), func(w *workspace, item int) {
		row, cols := item*kernel.TileRows, panels*width
		w.tile = memory.Grow(w.tile, kernel.TileRows*cols)
		if depth == 0 {
			clear(w.tile)
		} else {
			left := leftTile(w, &op, row)
			for panel := range panels {
				d.kernels.ProductFloat(w.tile[panel*width:], cols, left, depth, d.panels[panel*depth*width:], depth)
			}
		}
		d.storeTile(&op, w.tile, cols, row, 0)
	})
}

// leftTile gives TileRows rows of a product's left side. It copies them only if it must transpose or pad them.
func leftTile(w *workspace, op *tensor.MatMul, row int) []float32 {
	depth := op.Depth()
	if !op.TransposeA && row+kernel.TileRows <= op.A.Rows() {
		return memory.Values(op.A)[row*depth:]
	}
	w.row = memory.Grow(w.row, kernel.TileRows*depth)
	copyBlock(w.row, op.A, op.TransposeA, row, kernel.TileRows, 0, depth)
	return w.row
}

// copyBlock writes a rows by cols block of t, or of its transpose, with zeros past the edges.
func copyBlock(out []float32, t tensor.Tensor, transpose bool, firstRow, rows, firstCol, cols int) {
	values, stride := memory.Values(t), t.Cols()
	if !transpose {
		held := max(min(rows, t.Rows()-firstRow), 0)
		for i := range held {
			row := out[i*cols:][:cols]
			clear(row[copy(row, values[(firstRow+i)*stride:][firstCol:stride]):])
		}
		clear(out[held*cols : rows*cols])
		return
	}
	clear(out[:rows*cols])
	for j := range min(cols, t.Rows()-firstCol) {
		for i, value := range values[(firstCol+j)*stride:][firstRow:min(firstRow+rows, stride)] {
			out[i*cols+j] = value
		}
	}
}
