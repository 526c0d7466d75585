package lower

import (
	"slices"

	"bugmap/model/tensor"
)

// reduceThreads is THREADS in reduce.glsl.
const reduceThreads = 64

// productInput is the rows that weights are multiplied by.
type productInput struct {
	rows tensor.Tensor
	// norm, unless it is zero, comes first.
	norm tensor.RMSNorm
	// isStaged means that a dispatch converts the rows for a tiled kernel. If not, product_rows.comp reads them in place.
	isStaged bool
}

func (in productInput) suitsRowsKernel() bool {
	return in.rows.Rows() <= fewRows && in.rows.Cols()%8 == 0
}

// isOverwrittenBy reports whether a product writes to a buffer that the rows or their gain are in.
func (in productInput) isOverwrittenBy(fused tensor.Projection) bool {
	isInput := func(out tensor.Tensor) bool {
		return !out.IsZero() && (out.Storage() == in.rows.Storage() || out.Storage() == in.norm.Gain.Storage())
	}
	return isInput(fused.Gated.Out) ||
		slices.ContainsFunc(fused.Products, func(op tensor.MatMul) bool { return isInput(op.Out) })
}

// stage fills the staged buffer, if the input needs that.
func (p *plan) stage(in productInput) {
	if !in.isStaged {
		return
	}
	input, norm := in.rows, in.norm
	rows, depth := input.Rows(), paddedDepth(input.Cols())
	p.need(stagedScratch, 2*rows*depth)
	p.need(scalesScratch, 4*rows)
	gain, gainAt := optional(norm.Gain, bufferOf(input))
	k := p.tiered("stage", blocks(depth/2, reduceThreads))
	if p.Tier == Dot {
		k = kernel("stage_dot")
	}
	p.add("stage", k,
		buffers{stagedScratch, scalesScratch, bufferOf(input), gain}, folded(rows), 0,
		rows, input.Cols(), depth, at(input), gainAt, norm.Epsilon)
}
