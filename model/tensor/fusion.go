package tensor

import "slices"

// Projection is a run of ops that multiply one input by constants. A device can convert the input
// once for all of them, and need not store what they discard.
type Projection struct {
	// Ops is how many ops it stands for.
	Ops int
	In  Tensor
	// Norm, unless it is zero, makes In, which nothing else reads.
	Norm RMSNorm
	// Either Products is set, all independent and of one Factor, or else Gated is.
	Products []MatMul
	Gated    Gated
}

// Gated is the first half of a feed-forward block: Out = silu(In * Gate^T) * (In * Up^T).
type Gated struct{ Out, Gate, Up Tensor }

// MatchProjection finds the longest Projection that ops start with. Every MatMul by a constant starts one.
func MatchProjection(ops []Op) (p Projection, found bool) {
	if norm, ok := ops[0].(RMSNorm); ok {
		p.Norm, p.Ops = norm, 1
	}
	products := sharedInputProducts(ops[p.Ops:])
	if len(products) == 0 {
		return p, false
	}
	p.In, p.Ops = products[0].A, p.Ops+len(products)
	if gated, ok := matchGated(products, ops[p.Ops:]); ok {
		p.Gated, p.Ops = gated, p.Ops+1
	} else {
		p.Products = products
	}
	norm := p.Norm
	return p, norm.In.IsZero() || norm.Out == p.In && norm.Gain.cols == p.In.cols && discarded(p.In, ops[p.Ops:])
}

func isProductByConstant(op Op) bool {
	product, isProduct := op.(MatMul)
	return isProduct && product.B.IsConstant()
}

func sharedInputProducts(ops []Op) []MatMul {
	if len(ops) == 0 || !isProductByConstant(ops[0]) {
		return nil
	}
	const usualMost = 3 // queries, keys and values
	products := make([]MatMul, 0, usualMost)
	for _, op := range ops {
		product, _ := op.(MatMul)
		clashes := func(earlier MatMul) bool {
			return earlier.A != product.A || earlier.Factor() != product.Factor() ||
				earlier.Out.overlaps(product.Out) ||
				earlier.Out.overlaps(product.Bias) ||
				earlier.Bias.overlaps(product.Out)
		}
		if !isProductByConstant(op) || slices.ContainsFunc(products, clashes) {
			break
		}
		products = append(products, product)
	}
	return products
}

func matchGated(products []MatMul, rest []Op) (Gated, bool) {
	if len(products) != 2 || len(rest) == 0 {
		return Gated{}, false
	}
	glu, _ := rest[0].(SwiGLU)
	plain := func(op MatMul) bool {
		return op.Bias.IsZero() && op.Factor() == 1 && !op.Accumulate &&
			(op.Out == glu.Out || discarded(op.Out, rest[1:]))
	}
	gate, up := products[0], products[1]
	return Gated{
			Out:  glu.Out,
			Gate: gate.B,
			Up:   up.B,
		}, glu.Gate == gate.Out && glu.Up == up.Out && plain(gate) &&
			plain(up)
}

// discarded reports whether ops discard t before any of them touches it.
func discarded(t Tensor, ops []Op) bool {
	for _, op := range ops {
		if discard, ok := op.(Discard); ok && discard.X == t {
			return true
		}
		reads, writes := op.operands()
		if slices.ContainsFunc(reads, t.overlaps) || slices.ContainsFunc(writes, t.overlaps) {
			return false
		}
	}
	return false
}
