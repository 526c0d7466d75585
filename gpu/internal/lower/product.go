package lower

import (
	"cmp"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

const (
	// slowFactor is how much longer other arithmetic is taken to run than the same count in a tiled product.
	slowFactor = 8
	// reduceThreads is THREADS in reduce.glsl.
	reduceThreads = 64
	// sliceTokens is how many logits of a row exist at once.
	sliceTokens = 2048
)

// optional gives the buffer and offset of an operand that may be absent. A shader needs some buffer
// in every slot, so an absent one borrows another.
func optional(t tensor.Tensor, standIn driver.Buffer) (driver.Buffer, int) {
	if t.IsZero() {
		return standIn, none
	}
	return bufferOf(t), at(t)
}

// project lowers the products with constants at the head of ops, and returns how many ops it took, or 0.
func (p *plan) project(ops []tensor.Op) int {
	fused, found := tensor.MatchProjection(ops)
	if !found {
		return 0
	}
	p.stage(fused.In, fused.Norm)
	if gated := fused.Gated; !gated.Out.IsZero() {
		for i, gate := range constantOf(gated.Gate).parts {
			p.product(
				product{
					name:    "gated product",
					out:     outputOf(gated.Out, gate),
					weights: gate,
					ups:     constantOf(gated.Up).parts[i],
					input:   fused.In,
				},
			)
		}
	}
	for _, op := range fused.Products {
		for _, weights := range constantOf(op.B).parts {
			p.product(
				product{name: "product", out: outputOf(op.Out, weights), weights: weights, input: fused.In, extras: op},
			)
		}
	}
	return fused.Ops
}

// stage fills the staged buffer from input, or, given a norm, from what that would have written to input.
func (p *plan) stage(input tensor.Tensor, norm tensor.RMSNorm) {
	input = cmp.Or(norm.In, input)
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

// product is the staged input times one part of a constant.
type product struct {
	name    string
	input   tensor.Tensor // for its shape
	out     output
	weights part
	// firstWeightRow is counted from the start of the part.
	firstWeightRow int
	ups            part          // zero unless gated
	extras         tensor.MatMul // for its bias, scale and accumulation
}

func (pr product) isGated() bool { return pr.ups.buffer != nil }

// upsOrWeights is what a kernel is given as its ups, which it needs even if it reads none.
func (pr product) upsOrWeights() part { return cmp.Or(pr.ups, pr.weights) }

// output is some columns of a buffer.
type output struct {
	buffer           driver.Buffer
	at, stride, cols int
}

func outputOf(t tensor.Tensor, weights part) output {
	return output{buffer: bufferOf(t), at: at(t) + weights.rows.Start, stride: t.Cols(), cols: weights.rows.Len()}
}

func (p *plan) product(pr product) {
	out, depth, gated := pr.out, paddedDepth(pr.input.Cols()), bit(pr.isGated())
	k, t := p.productKernel(pr)
	bias, biasAt := optional(pr.extras.Bias, scalesScratch)
	if biasAt != none {
		biasAt += pr.weights.rows.Start
	}
	bound := buffers{
		0: out.buffer,
		2: stagedScratch,
		3: pr.weights.buffer,
		4: pr.upsOrWeights().buffer,
		5: scalesScratch,
		6: bias,
	}

	rowFlops := 2 * float64(depth) * float64(out.cols<<gated)
	rowsAtOnce := t.rows * int(min(max(p.budget()/rowFlops/float64(t.rows), 1), driver.MostGroups))
	for first := 0; first < pr.input.Rows(); first += rowsAtOnce {
		rows := min(rowsAtOnce, pr.input.Rows()-first)
		p.add(
			pr.name,
			k,
			bound,
			[2]int{blocks(out.cols<<gated, t.cols), blocks(rows, t.rows)},
			rowFlops*float64(rows),
			first,
			first+rows,
			out.cols,
			depth,
			pr.firstWeightRow,
			pr.weights.rows.Len()-1,
			out.at,
			out.stride,
			biasAt,
			pr.extras.Accumulate,
			pr.extras.Factor(),
		)
	}
}

func (p *plan) logProbs(op tensor.LogProbs) {
	rows := op.Out.Rows()
	p.stage(op.Hidden, tensor.RMSNorm{})
	p.need(logitsScratch, 4*rows*sliceTokens)
	p.need(runningScratch, 16*rows)
	targetsAt := p.list(wordsOf(op.Targets))
	for _, weights := range constantOf(op.Vocabulary).parts {
		for first := weights.rows.Start; first < weights.rows.End; first += sliceTokens {
			tokens := min(sliceTokens, weights.rows.End-first)
			p.product(product{
				name: "logits", input: op.Hidden, weights: weights, firstWeightRow: first - weights.rows.Start,
				out: output{buffer: logitsScratch, stride: sliceTokens, cols: blocks(tokens, 4) * 4},
			})
			p.add(
				"fold logits",
				p.tiered("fold", sliceTokens),
				buffers{bufferOf(op.Out), runningScratch, logitsScratch, tableScratch},
				folded(rows),
				0,
				rows,
				first,
				tokens,
				first+tokens == op.Vocabulary.Rows(),
				at(op.Out),
				targetsAt,
			)
		}
	}
}
