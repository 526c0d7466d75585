package lower

import (
	"cmp"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

const (
	// slowFactor is how much longer other arithmetic is taken to run than the same count in a tiled product.
	slowFactor = 8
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

// project lowers products with constants that share their input.
func (p *plan) project(fused tensor.Projection) {
	in := productInput{rows: cmp.Or(fused.Norm.In, fused.In), norm: fused.Norm}
	in.isStaged = !in.suitsRowsKernel() || in.isOverwrittenBy(fused)
	p.stage(in)
	if gated := fused.Gated; !gated.Out.IsZero() {
		for i, gate := range constantOf(gated.Gate).parts {
			ups := constantOf(gated.Up).parts[i]
			p.product(
				product{name: "gated product", input: in, out: outputOf(gated.Out, gate), weights: gate, ups: ups},
			)
		}
	}
	for _, op := range fused.Products {
		for _, weights := range constantOf(op.B).parts {
			p.product(product{name: "product", input: in, out: outputOf(op.Out, weights), weights: weights, extras: op})
		}
	}
}

// product is an input times one part of a constant.
type product struct {
	name    string
	input   productInput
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
	input, out := pr.input.rows, pr.out
	depth, gated := paddedDepth(input.Cols()), bit(pr.isGated())
	k, t := p.productKernel(pr)
	bias, biasAt := optional(pr.extras.Bias, pr.weights.buffer)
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
	gain, gainAt := optional(pr.input.norm.Gain, bufferOf(input))
	if !pr.input.isStaged {
		bound[2] = bufferOf(input)
		bound[5] = gain
	}

	rowFlops := 2 * float64(depth) * float64(out.cols<<gated)
	rowsAtOnce := t.rows * int(min(max(p.budget()/rowFlops/float64(t.rows), 1), driver.MostGroups))
	for first := 0; first < input.Rows(); first += rowsAtOnce {
		rows := min(rowsAtOnce, input.Rows()-first)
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
			at(input),
			input.Cols(),
			gainAt,
			pr.input.norm.Epsilon,
		)
	}
}

func (p *plan) logProbs(op tensor.LogProbs) {
	rows := op.Out.Rows()
	in := productInput{rows: op.Hidden}
	in.isStaged = !in.suitsRowsKernel()
	p.stage(in)
	p.need(logitsScratch, 4*rows*sliceTokens)
	p.need(runningScratch, 16*rows)
	targetsAt := p.list(wordsOf(op.Targets))
	for _, weights := range constantOf(op.Vocabulary).parts {
		for first := weights.rows.Start; first < weights.rows.End; first += sliceTokens {
			tokens := min(sliceTokens, weights.rows.End-first)
			p.product(product{
				name: "logits", input: in, weights: weights, firstWeightRow: first - weights.rows.Start,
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
