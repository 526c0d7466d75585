package probe

import "bugmap/model/tensor"

// AttentionHeads is how many heads BAP has.
const AttentionHeads = 8

const (
	bapKeyGroups = 2
	bapHeadWidth = 32
	bapWidth     = 64
)

// bapLogits is BAP: one row for each stretch, with the logit that it holds a bug, and the attention that led to it.
//
// The last token is the query. Its own state is kept from the classifier, which could otherwise succeed while the
// attention learnt nothing.
func (n *network) bapLogits(b *batch) (logits, attention tensor.Tensor) {
	states := b.scaledStates(n)
	perToken := func(name string) tensor.Tensor {
		const cols = bapKeyGroups * bapHeadWidth
		return n.Add(
			n.project(name+".states", states, cols, 0.1),
			n.linear(name+".features", b.tokenFeatures, cols, 0.3),
		)
	}
	const queryCols = AttentionHeads * bapHeadWidth
	last := n.Pool(states, b.stretchTokens, tensor.PoolLast)
	op := tensor.Attention{K: perToken("key"), V: perToken("value"), Heads: AttentionHeads, KVHeads: bapKeyGroups}
	op.Q = n.Linear(n.weights("query.bias", 1, queryCols, 0, 0.5), n.term("query.states", last, queryCols, 0.1))
	for i, tokens := range b.stretchTokens {
		op.Sequences = append(
			op.Sequences,
			tensor.Sequence{Queries: tensor.Range{Start: i, End: i + 1}, Keys: []tensor.Range{tokens}},
		)
	}
	mixed, attention := n.AttendWithProbabilities(op)
	return n.linear("logit", n.feedForward("mix", n.linear("output", mixed, bapWidth, 1)), 1, 0.3), attention
}
