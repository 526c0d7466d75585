package probe

import (
	"fmt"

	"bugmap/model/tensor"
	"bugmap/probe/internal/tape"
)

const (
	headWidth      = 64
	headBlocks     = 2
	attentionHeads = 4
)

// The columns of a head's logits. One logit for both kinds of bug ranks real ones worse, as planted
// faults are so much plainer that they take over.
const (
	fixLogit = iota
	slipLogit
	lineLogitCols
)

// lineFrequencies turn attention's keys with their line, from every line to every few hundred.
var lineFrequencies = []float32{1.5, 0.8, 0.4, 0.2, 0.1, 0.04, 0.01, 0.001}

// lineLogits is the line head: one row for each line, with the logs of the rates at which such lines are
// fixed, and hold a planted fault.
//
// The reader has not seen what follows a line, which is often what makes it wrong. So once tokens are
// pooled, lines attend to each other in both directions.
func (n *network) lineLogits(b *batch) tensor.Tensor {
	var lines tensor.Tensor
	if n.probe.Design.Pooling == PoolNewline {
		lines = n.project("line.states", n.Pool(n.headStates(b), b.lineTokens, tensor.PoolLast), headWidth, 1)
	} else {
		lines = n.pooled(b, n.tokens(b))
	}
	for block := range headBlocks {
		lines = n.feedForward(
			fmt.Sprint("block", block, ".mix"),
			n.attendAcrossLines(fmt.Sprint("block", block), b, lines),
		)
	}
	return n.linear("logit", n.norm("logit", lines), lineLogitCols, 0.3)
}

func (n *network) headStates(b *batch) tensor.Tensor {
	if n.probe.Design.AdaptedLayers > 0 {
		return n.scaled(n.Gather(n.adapted(b), b.tokenRows))
	}
	return b.scaledStates(n)
}

// tokens gives a vector for each token, which also knows the token before it.
func (n *network) tokens(b *batch) tensor.Tensor {
	x := n.linear("token.features", b.tokenFeatures, headWidth, 0.5)
	if !b.states.IsZero() {
		x = n.Add(x, n.project("token.states", n.headStates(b), headWidth, 0))
	}
	gate := n.sum(
		"token.gate",
		n.term("token.gate", x, headWidth, 1),
		n.term("token.previous", n.Gather(x, b.previousTokens), headWidth, 1),
	)
	return n.Add(x, n.SwiGLU(gate, n.linear("token.up", x, headWidth, 1)))
}

// pooled gives a vector for each line, which also knows the lines next to it.
func (n *network) pooled(b *batch, tokens tensor.Tensor) tensor.Tensor {
	pool := func(name string, mode tensor.PoolMode, gain float64) tape.Term {
		return n.term("line."+name, n.Pool(tokens, b.lineTokens, mode), headWidth, gain)
	}
	terms := []tape.Term{n.term("line.features", b.lineFeatures, headWidth, 1)}
	switch n.probe.Design.Pooling {
	case PoolSum:
		terms = append(terms, pool("sum", tensor.PoolSum, 0.1))
	case PoolMean:
		terms = append(terms, pool("mean", tensor.PoolMean, 0.5))
	case PoolLast:
		terms = append(terms, pool("last", tensor.PoolLast, 0.5))
	default:
		terms = append(
			terms,
			pool("mean", tensor.PoolMean, 0.5),
			pool("max", tensor.PoolMax, 0.5),
			pool("last", tensor.PoolLast, 0.2),
			n.term("line.first", n.Gather(tokens, b.firstTokens), headWidth, 0.2),
		)
	}
	lines := n.sum("line", terms...)
	return n.Add(lines, n.sum(
		"line.neighbours",
		n.term("line.above", n.Gather(lines, b.linesAbove), headWidth, 0.2),
		n.term("line.below", n.Gather(lines, b.linesBelow), headWidth, 0.2),
	))
}

func (n *network) attendAcrossLines(name string, b *batch, lines tensor.Tensor) tensor.Tensor {
	normed := n.norm(name, lines)
	rotated := func(role string) tensor.Tensor {
		return n.Rotate(n.linear(name+role, normed, headWidth, 0.5), b.linePositions, lineFrequencies)
	}
	op := tensor.Attention{
		Q:       rotated(".query"),
		K:       rotated(".key"),
		V:       n.linear(name+".value", normed, headWidth, 1),
		Heads:   attentionHeads,
		KVHeads: attentionHeads,
	}
	for _, stretch := range b.stretchLines {
		op.Sequences = append(op.Sequences, tensor.Sequence{Queries: stretch, Keys: []tensor.Range{stretch}})
	}
	return n.Add(lines, n.linear(name+".output", n.Attend(op), headWidth, 0.3))
}
