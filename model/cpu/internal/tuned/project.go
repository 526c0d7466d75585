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

// tiles multiplies some of d.input's rows by one panel. Out has room for whole tiles. Only rotated weights can accumulate.
func (d *Device) tiles(out []float32, outStride int, rows tensor.Range, c *constant, panel int, accumulate bool) {
	q := &d.input
	first, weights := rows.Start, c.panel(panel)
	if c.fourBit {
		d.kernels.ProductFourBit(out, outStride, q.groups.from(first), rows.Len(), weights, c.perBlock, q.cols)
		return
	}
	d.kernels.ProductInt8(
		out,
		outStride,
		q.rotated.from(first),
		q.scales[first:],
		rows.Len(),
		weights,
		q.depth,
		accumulate,
	)
}

// rowBlocks is the number of blocks in d.input.
func (d *Device) rowBlocks() int { return blocks(d.input.rows, blockRows) }

// rowBlock gives the rows of a block. Blocks are whole tiles but for the last, and are about equally long.
func (d *Device) rowBlock(index int) tensor.Range {
	tiles := evenPart(blocks(d.input.rows, kernel.TileRows), d.rowBlocks(), index)
	return tensor.Range{Start: tiles.Start * kernel.TileRows, End: min(tiles.End*kernel.TileRows, d.input.rows)}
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
	d.team.each(d.rowBlocks()*runs, func(w *workspace, item int) {
		first := item % runs * run
		work(w, d.rowBlock(item/runs), tensor.Range{Start: first, End: min(first+run, panels)})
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
	rest := rows
	if !needsFinishing && col+width <= stride && rows.Len() >= kernel.TileRows {
		rest.Start = rows.End - rows.Len()%kernel.TileRows
		wholeTiles := tensor.Range{Start: rows.Start, End: rest.Start}
		d.tiles(out[rows.Start*stride+col:], stride, wholeTiles, weights, panel, op.Accumulate)
	}
	if rest.Len() == 0 {
		return
	}
	w.tile = memory.Grow(w.tile, blockRows*width)
	d.tiles(w.tile, width, rest, weights, panel, false)
	for i := 0; i < rest.Len(); i += kernel.TileRows {
		d.storeTile(op, w.tile[i*width:], width, rest.Start+i, col)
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

// multiplyGated takes a whole run of panels before each SwiGLU, as the call would cost more than one panel's values. The
// gates go to the output, as a product can fetch that memory while it works.
func (d *Device) multiplyGated(op tensor.Gated) {
	width, stride, out := d.kernels.PanelCols, op.Out.Cols(), memory.Values(op.Out)
	gate := tensor.MatMul{Out: op.Out, B: op.Gate}
	d.eachBlock(blocks(stride, width), func(w *workspace, rows, panels tensor.Range) {
		runCols := panels.Len() * width
		w.spare = memory.Grow(w.spare, kernel.RoundUp(rows.Len(), kernel.TileRows)*runCols)
		for i := range panels.Len() {
			d.multiplyPanel(w, &gate, rows, panels.Start+i)
		}
		for i := range panels.Len() {
			d.tiles(w.spare[i*width:], runCols, rows, constantOf(op.Up), panels.Start+i, false)
		}
		col := panels.Start * width
		for i := range rows.Len() {
			gates := out[(rows.Start+i)*stride+col:][:min(runCols, stride-col)]
			d.kernels.SwiGLU(gates, gates, w.spare[i*runCols:])
		}
	})
}
