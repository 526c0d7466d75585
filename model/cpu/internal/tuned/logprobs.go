package tuned

import (
	"math"
	"slices"

	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

const (
	// sliceTokens is how many logits of a row exist at once.
	sliceTokens = 512
	// shareTokens is how much of the vocabulary a thread claims at once.
	shareTokens = 8 * sliceTokens
)

// softmaxPart sums up some of one row's logits. With d = logit - highest, sum is of e^d, and
// weighted of d * e^d.
type softmaxPart struct {
	highest, sum, weighted float32
	best                   int
}

func (p *softmaxPart) merge(other softmaxPart) {
	if p.sum == 0 {
		*p = other
		return
	}
	if other.highest > p.highest {
		*p, other = other, *p
	}
	gap := other.highest - p.highest
	factor := float32(math.Exp(float64(gap)))
	p.sum += factor * other.sum
	p.weighted += factor * (other.weighted + gap*other.sum)
}

func (d *Device) logProbs(op tensor.LogProbs) {
	rows, tokens := op.Out.Rows(), op.Vocabulary.Rows()
	shares := blocks(tokens, shareTokens)
	parts := make([]softmaxPart, shares*rows) // [share][row]
	d.quantize(op.Hidden, tensor.RMSNorm{}, op.Vocabulary)
	d.team.each(d.rowBlocks()*shares, func(w *workspace, item int) {
		block, share := d.rowBlock(item/shares), item%shares
		for first := share * shareTokens; first < min((share+1)*shareTokens, tokens); first += sliceTokens {
			d.foldSlice(w, &op, block, first, parts[share*rows:])
		}
	})
	for row := range rows {
		var whole softmaxPart
		for share := range shares {
			whole.merge(parts[share*rows+row])
		}
		out, logSum := memory.Row(op.Out, row), float32(math.Log(float64(whole.sum)))
		out[tensor.TargetLogProb] -= whole.highest + logSum
		out[tensor.Entropy] = logSum - whole.weighted/whole.sum
		out[tensor.BestToken] = float32(whole.best)
		out[tensor.BestLogProb] = -logSum
	}
}

// foldSlice merges one slice of logits into each row's part, and leaves a target's logit in the output.
func (d *Device) foldSlice(w *workspace, op *tensor.LogProbs, block tensor.Range, first int, parts []softmaxPart) {
	const stride = sliceTokens + 16
	count, width := min(sliceTokens, op.Vocabulary.Rows()-first), d.kernels.PanelCols
	w.scores = memory.Grow(w.scores, blockRows*stride)
	for col := 0; col < count; col += width {
		d.tiles(w.scores[col:], stride, block, constantOf(op.Vocabulary), (first+col)/width, false)
	}
	for row := block.Start; row < block.End; row++ {
		logits := w.scores[(row-block.Start)*stride:][:count]
		if target := int(op.Targets[row]) - first; target >= 0 && target < count {
			memory.Row(op.Out, row)[tensor.TargetLogProb] = logits[target]
		}
		part := softmaxPart{highest: d.kernels.Highest(logits)}
		if parts[row].sum == 0 || part.highest > parts[row].highest {
			part.best = first + max(slices.Index(logits, part.highest), 0)
		}
		part.sum, part.weighted = d.kernels.Exponentiate(logits, part.highest)
		parts[row].merge(part)
	}
}
