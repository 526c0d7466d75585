package tuned

import (
	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// blockRows is how many rows are multiplied by a panel of weights while it is in the cache.
const blockRows = 16 * kernel.TileRows

// quantized is the left side of integer products, padded to whole tiles.
type quantized struct {
	rows, depth, stride int
	bytes               []byte    // [row][stride]
	scales              []float32 // [row]
}

// project runs the products with constants at the head of ops, and returns how many ops it took, or 0.
func (d *Device) project(ops []tensor.Op) int {
	fused, found := tensor.MatchProjection(ops)
	if !found {
		return 0
	}
	d.quantize(fused.In, fused.Norm)
	if fused.Products != nil {
		d.multiply(fused.Products)
	} else {
		d.multiplyGated(fused.Gated)
	}
	return fused.Ops
}

// quantize fills d.input from input, or, given a norm, from what that would have written to input.
func (d *Device) quantize(input tensor.Tensor, norm tensor.RMSNorm) {
	q := &d.input
	q.rows, q.depth = input.Rows(), kernel.RoundUp(input.Cols(), kernel.Block)
	q.stride = d.kernels.RowBytes(q.depth)
	padded := kernel.RoundUp(q.rows, kernel.TileRows)
	q.bytes, q.scales = memory.Grow(q.bytes, padded*q.stride), memory.Grow(q.scales, padded)
	d.team.eachRow(q.rows, func(w *workspace, row int) {
		w.row = memory.Grow(w.row, q.depth)
		x := w.row
		switch {
		case !norm.In.IsZero():
			d.normalize(x, norm, row)
		case input.Cols() < q.depth:
			copy(x, memory.Row(input, row))
		default:
			x = memory.Row(input, row)
		}
		clear(x[input.Cols():])
		q.scales[row] = d.kernels.QuantizeRow(q.bytes[row*q.stride:], x, w.row)
	})
}

// tile multiplies the tile of d.input that starts at row by one panel.
func (d *Device) tile(out []float32, outStride, row int, panel []byte, accumulate bool) {
	q := &d.input
	d.kernels.ProductInt8(out, outStride, q.bytes[row*q.stride:], q.scales[row:], panel, q.depth, accumulate)
}

// eachBlock runs work on every pair of a block of d.input's rows and a panel. Threads claim runs of
// panels 64 columns wide, so that no two write to one cache line.
func (d *Device) eachBlock(panels int, work func(w *workspace, rows tensor.Range, panel int)) {
	run := 64 / d.kernels.PanelCols
	runs := blocks(panels, run)
	d.team.each(blocks(d.input.rows, blockRows)*runs, func(w *workspace, item int) {
		start, first := item/runs*blockRows, item%runs*run
		for panel := first; panel < min(first+run, panels); panel++ {
			work(w, tensor.Range{Start: start, End: min(start+blockRows, d.input.rows)}, panel)
		}
	})
}

func (d *Device) multiply(products []tensor.MatMul) {
	if factor := products[0].Factor(); factor != 1 {
		for row := range d.input.rows {
			d.input.scales[row] *= factor
		}
	}
	panelsOf := func(op tensor.MatMul) int { return blocks(op.Out.Cols(), d.kernels.PanelCols) }
	total := 0
	for _, op := range products {
		total += panelsOf(op)
	}
	d.eachBlock(total, func(w *workspace, rows tensor.Range, panel int) {
		index := 0
		for ; panel >= panelsOf(products[index]); index++ {
			panel -= panelsOf(products[index])
		}
		d.multiplyPanel(w, &products[index], rows, panel)
	})
}

func (d *Device) multiplyPanel(w *workspace, op *tensor.MatMul, rows tensor.Range, panel int) {
	width, stride := d.kernels.PanelCols, op.Out.Cols()
	out, weights, col := memory.Values(op.Out), constantOf(op.B).panel(panel), panel*width
	for row := rows.Start; row < rows.End; row += kernel.TileRows {
		if row+kernel.TileRows <= rows.End && col+width <= stride && op.Bias.IsZero() {
			d.tile(out[row*stride+col:], stride, row, weights, op.Accumulate)
			continue
		}
		w.tile = memory.Grow(w.tile, kernel.TileRows*width)
		d.tile(w.tile, width, row, weights, false)
		d.storeTile(op, w.tile, row, col, 1)
	}
}

// storeTile finishes a tile that the kernel could not write straight to the output.
func (d *Device) storeTile(op *tensor.MatMul, tile []float32, row, col int, factor float32) {
	width := d.kernels.PanelCols
	for i := range min(kernel.TileRows, op.Out.Rows()-row) {
		out := memory.Row(op.Out, row+i)[col:min(col+width, op.Out.Cols())]
		if !op.Accumulate {
			clear(out)
		}
		d.kernels.AddScaled(out, out, tile[i*width:], factor)
		if !op.Bias.IsZero() {
			d.kernels.AddScaled(out, out, memory.Values(op.Bias)[col:], 1)
		}
	}
}

func (d *Device) multiplyGated(op tensor.Gated) {
	width, stride, out := d.kernels.PanelCols, op.Out.Cols(), memory.Values(op.Out)
	d.eachBlock(blocks(stride, width), func(w *workspace, rows tensor.Range, panel int) {
		w.tile = memory.Grow(w.tile, 2*blockRows*width)
		gate, up := w.tile[:blockRows*width], w.tile[blockRows*width:]
		d.tiles(gate, width, rows, constantOf(op.Gate).panel(panel))
		d.tiles(up, width, rows, constantOf(op.Up).panel(panel))
		col := panel * width
		for i := range rows.Len() {
			d.kernels.SwiGLU(out[(rows.Start+i)*stride+col:][:min(width, stride-col)], gate[i*width:], up[i*width:])
		}
	})
}

// tiles multiplies a block of d.input's rows by one panel, into scratch that has room for whole tiles.
func (d *Device) tiles(out []float32, outStride int, rows tensor.Range, panel []byte) {
	for i := 0; i < rows.Len(); i += kernel.TileRows {
		d.tile(out[i*outStride:], outStride, rows.Start+i, panel, false)
	}
}
