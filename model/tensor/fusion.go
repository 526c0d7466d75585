package tensor

import "slices"

// Discarded reports whether ops discard t before any of them touches it. A device may then leave t unwritten.
func Discarded(t Tensor, ops []Op) bool {
	for _, op := range ops {
		if discard, ok := op.(Discard); ok && discard.X == t {
			return true
		}
		reads, writes := op.Operands()
		if slices.ContainsFunc(reads, t.Overlaps) || slices.ContainsFunc(writes, t.Overlaps) {
			return false
		}
	}
	return false
}

// Gated is the first half of a feed-forward block: Out = silu(In * Gate^T) * (In * Up^T).
type Gated struct{ Out, In, Gate, Up Tensor }

// GatedOps is how many ops a Gated stands for.
const GatedOps = 3

// MatchGated reports whether ops start with two plain products of one input with constants and their
// SwiGLU, and nothing else needs the products.
func MatchGated(ops []Op) (Gated, bool) {
	if len(ops) < GatedOps {
		return Gated{}, false
	}
	gate, _ := ops[0].(MatMul)
	up, _ := ops[1].(MatMul)
	glu, _ := ops[2].(SwiGLU)
	plain := func(op MatMul) bool {
		return op.B.IsConstant() && op.A == gate.A && op.Bias.IsZero() && op.Factor() == 1 && !op.Accumulate &&
			(op.Out == glu.Out || Discarded(op.Out, ops[GatedOps:]))
	}
	matches := plain(gate) && plain(up) && glu.Gate == gate.Out && glu.Up == up.Out &&
		!gate.Out.Overlaps(up.Out) && !glu.Out.Overlaps(gate.A)
	return Gated{Out: glu.Out, In: gate.A, Gate: gate.B, Up: up.B}, matches
}
