package tuned

import (
	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// blockRows is how many rows are multiplied by a panel of weights while it is in the cache.
const blockRows = 16 * kernel.TileRows

// project runs the products with constants at the head of ops, and returns how many ops it took, or 0.
func (d *Device) project(ops []tensor.Op) int {
	fused, found := tensor.MatchProjection(ops)
	if !found {
		return 0
	}
	if fused.Products == nil {
		d.quantize(fused.In, fused.Norm, fused.Gated.Gate, fused.Gated.Up)
		d.multiplyGated(fused.Gated)
		return fused.Ops
	}
	var constants []tensor.Tensor
	for _, op := range fused.Products {
		constants = append(constants, op.B)
	}
	d.quantize(fused.In, fused.Norm, constants...)
	d.multiply(fused.Products)
	return fused.Ops
}

// tile multiplies the tile of d.input that starts at row by one panel. Only rotated weights can accumulate.
func (d *Device) tile(out []float32, outStride, row int, c *constant, panel int, accumulate bool) {
	q := &d.input
	count, weights := min(kernel.TileRows, q.rows-row), c.panel(panel)
	if c.fourBit {
		d.kernels.ProductFourBit(out, outStride, q.groups.from(row), count, weights, q.cols)
		return
	}
	d.kernels.ProductInt8(out, outStride, q.rotated.from(row), q.scales[row:], count, weights, q.depth, accumulate)
}

// panelRun is how many panels a thread claims at once. They are 64 columns wide, so that no two threads write to one
// cache line. But a few rows wait on memory, which is fastest read in long runs.
func (d *Device) panelRun(panels int) int {
	if d.input.rows > kernel.TileRows {
		return 64 / d.kernels.PanelCols
	}
	const runsPerThread = 2
	return blocks(panels, runsPerThread*d.team.size())
}

// eachBlock runs work on every pair of a block of d.input's rows and a run of panels.
func (d *Device) eachBlock(panels int, work func(w *workspace, rows, panels tensor.Range)) {
	run := d.panelRun(panels)
	runs := blocks(panels, run)
	d.team.each(blocks(d.input.rows, blockRows)*runs, func(w *workspace, item int) {
		start, first := item/runs*blockRows, item%runs*run
		rows := tensor.Range{Start: start, End: min(start+blockRows, d.input.rows)}
		work(w, rows, tensor.Range{Start: first, End: min(first+run, panels)})
	})
}

func (d *Device) multiply(products []tensor.MatMul) {
	panelsOf := func(op tensor.MatMul) int { return blocks(op.Out.Cols(), d.kernels.PanelCols) }
	total := 0
	for _, op := range products {
		total += panelsOf(op)
	}
	d.eachBlock(total, func(w *workspace, rows, panels tensor.Range) {
		index, first := 0, 0
		for panel := panels.Start; panel < panels.End; panel++ {
			for panel >= first+panelsOf(products[index]) {
				first += panelsOf(products[index])
				index++
			}
			d.multiplyPanel(w, &products[index], rows, panel-first)
		}
	})
}

func (d *Device) multiplyPanel(w *workspace, op *tensor.MatMul, rows tensor.Range, panel int) {
	width, stride := d.kernels.PanelCols, op.Out.Cols()
	out, weights, col := memory.Values(op.Out), constantOf(op.B), panel*width
	needsFinishing := !op.Bias.IsZero() || op.Factor() != 1 || weights.fourBit && op.Accumulate
	for row := rows.Start; row < rows.End; row += kernel.TileRows {
		if !needsFinishing && col+width <= stride && row+kernel.TileRows <= rows.End {
			d.tile(out[row*stride+col:], stride, row, weights, panel, op.Accumulate)
			continue
		}
		w.tile = memory.Grow(w.tile, kernel.TileRows*width)
		d.tile(w.tile, width, row, weights, panel, false)
		d.storeTile(op, w.tile, width, row, col)
	}
}

// storeTile finishes TileRows rows of so many values, which the kernel could not write straight to the output.
func (d *Device) storeTile(op *tensor.MatMul, tile []float32, width, row, col int) {
	values, stride, factor := memory.Values(op.Out), op.Out.Cols(), op.Factor()
	var bias []float32
	if !op.Bias.IsZero() {
		bias = memory.Values(op.Bias)[col:]
	}
	for i := range min(kernel.TileRows, op.Out.Rows()-row) {
		out := values[(row+i)*stride:][col:min(col+width, stride)]
		if !op.Accumulate {
			clear(out)
		}
		d.kernels.AddScaled(out, out, tile[i*width:], factor)
		if bias != nil {
			d.kernels.AddScaled(out, out, bias, 1)
		}
	}
}

// multiplyGated takes a whole run of panels before each SwiGLU, as the call would cost more than one panel's values.
func (d *Device) multiplyGated(op tensor.Gated) {
	width, stride, out := d.kernels.PanelCols, op.Out.Cols(), memory.Values(op.Out)
	d.eachBlock(blocks(stride, width), func(w *workspace, rows, panels tensor.Range) {
		runCols := panels.Len() * width
		size := kernel.RoundUp(rows.Len(), kernel.TileRows) * runCols
		w.tile = memory.Grow(w.tile, 2*size)
		gate, up := w.tile[:size], w.tile[size:]
		for i := range panels.Len() {
			d.tiles(gate[i*width:], runCols, rows, constantOf(op.Gate), panels.Start+i)
			d.tiles(up[i*width:], runCols, rows, constantOf(op.Up), panels.Start+i)
		}
		col := panels.Start * width
		for i := range rows.Len() {
			target := out[(rows.Start+i)*stride+col:][:min(runCols, stride-col)]
			d.kernels.SwiGLU(target, gate[i*runCols:], up[i*runCols:])
		}
	})
}

// tiles multiplies a block of d.input's rows by one panel, into scratch that has room for whole tiles.
func (d *Device) tiles(out []float32, outStride int, rows tensor.Range, c *constant, panel int) {
	for i := 0; i < rows.Len(); i += kernel.TileRows {
		d.tile(out[i*outStride:], outStride, rows.Start+i, c, panel, false)
	}
}
