package lower

import (
	"unsafe"

	"bugmap/model/tensor"
)

// The operations of elementwise.comp.
const (
	addValues = iota
	swiGLUValues
)

func size(t tensor.Tensor) int { return t.Rows() * t.Cols() }

func wordsOf[T int32 | float32](values []T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

func (p *plan) elementwise(name string, operation int, out, a, b tensor.Tensor) {
	p.add(
		name,
		kernel("elementwise"),
		buffers{0: bufferOf(out), 2: bufferOf(a), 3: bufferOf(b)},
		perValue(size(out)),
		0,
		size(out),
		at(out),
		at(a),
		at(b),
		operation,
	)
}

func (p *plan) gather(op tensor.Gather) {
	from := func(table part, tableAt, depth int) {
		p.add(
			"gather",
			kernel("gather"),
			buffers{0: bufferOf(op.Out), 2: table.buffer, 3: tableScratch},
			perValue(size(op.Out)),
			0,
			size(op.Out),
			op.Out.Cols(),
			at(op.Out),
			tableAt,
			depth,
			table.rows.Start,
			table.rows.Len(),
			p.list(wordsOf(op.Rows)),
			int(table.format),
		)
	}
	if !op.Table.IsConstant() {
		floats := part{buffer: bufferOf(op.Table), format: none, rows: tensor.Range{End: op.Table.Rows()}}
		from(floats, at(op.Table), 0)
		return
	}
	for _, table := range constantOf(op.Table).parts {
		from(table, 0, constantOf(op.Table).depth)
	}
}

func (p *plan) norm(op tensor.RMSNorm) {
	runs := size(op.In) / op.Gain.Cols()
	p.add(
		"norm",
		p.tiered("norm"),
		buffers{0: bufferOf(op.Out), 2: bufferOf(op.In), 3: bufferOf(op.Gain)},
		folded(runs),
		0,
		runs,
		op.Gain.Cols(),
		at(op.Out),
		at(op.In),
		at(op.Gain),
		op.Epsilon,
	)
}

// rope also makes the copies, if any. They are of all its rows, in order.
func (p *plan) rope(op tensor.RoPE, copies []tensor.CopyRows) {
	// A thread that turns many heads finds its sine only once. A few rows need a thread for each head, to be quick.
	shares := 1
	if op.X.Rows() <= fewRows {
		shares = op.X.Cols() / (2 * len(op.Frequencies))
	}
	bound := buffers{bufferOf(op.X), bufferOf(op.X), tableScratch}
	copyRowsAt := none
	if len(copies) > 0 {
		bound[1] = bufferOf(copies[0].Out)
		copyRowsAt = p.list(rowPairs(copies))
	}
	count := op.X.Rows() * shares * len(op.Frequencies)
	p.add("rope", kernel("rope"), bound, perValue(count), 0,
		count, op.X.Cols(), len(op.Frequencies), at(op.X),
		p.list(wordsOf(op.Positions)), p.list(wordsOf(op.Frequencies)), shares, copyRowsAt)
}

func (p *plan) pool(op tensor.Pool) {
	var ranges []uint32
	for _, r := range op.Ranges {
		ranges = append(ranges, uint32(r.Start), uint32(r.End))
	}
	p.add(
		"pool",
		kernel("pool"),
		buffers{0: bufferOf(op.Out), 2: bufferOf(op.In), 3: tableScratch},
		perValue(size(op.Out)),
		0,
		size(op.Out),
		op.Out.Cols(),
		at(op.Out),
		at(op.In),
		p.list(ranges),
		int(op.Mode),
	)
}

func (p *plan) matMulFloat(op tensor.MatMul) {
	const side = 16
	steps := func(t tensor.Tensor, transposed bool) (down, across int) {
		if transposed {
			return 1, t.Cols()
		}
		return t.Cols(), 1
	}
	aRowStep, aDepthStep := steps(op.A, op.TransposeA)
	bDepthStep, bColStep := steps(op.B, op.TransposeB)
	rows, cols := op.Out.Rows(), op.Out.Cols()
	bias, biasAt := optional(op.Bias, bufferOf(op.A))
	p.add(
		"float product",
		kernel("matmul"),
		buffers{0: bufferOf(op.Out), 2: bufferOf(op.A), 3: bufferOf(op.B), 4: bias},
		folded(blocks(rows, side)*blocks(cols, side)),
		slowFactor*2*float64(size(op.Out))*float64(op.Depth()),
		rows,
		cols,
		op.Depth(),
		at(op.Out),
		at(op.A),
		aRowStep,
		aDepthStep,
		at(op.B),
		bDepthStep,
		bColStep,
		biasAt,
		op.Accumulate,
		op.Factor(),
	)
}
