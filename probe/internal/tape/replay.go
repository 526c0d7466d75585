package tape

import (
	"fmt"

	"bugmap/model/tensor"
)

// Replay records ops that were written to update state in place, such as a reader's layers, so that
// gradients can flow through them. It starts from input, and returns the final state. For each product,
// numbered from 0, adapt gives a term to add to it.
func (t *Tape) Replay(
	ops []tensor.Op,
	state, input tensor.Tensor,
	adapt func(index int, x tensor.Tensor, cols int) Term,
) tensor.Tensor {
	now := map[tensor.Tensor]tensor.Tensor{state: input}
	products := 0
	for _, op := range ops {
		switch op := op.(type) {
		case tensor.RMSNorm:
			now[op.Out] = t.norm(now[op.In], op.Gain, op.Epsilon)
		case tensor.MatMul:
			product := t.Linear(op.Bias, Term{now[op.A], op.B}, adapt(products, now[op.A], op.Out.Cols()))
			products++
			if op.Accumulate {
				product = t.Add(now[op.Out], product)
			}
			now[op.Out] = product
		case tensor.RoPE:
			t.Rotate(now[op.X], op.Positions, op.Frequencies)
		case tensor.Attention:
			op.Q = now[op.Q]
			op.K = now[op.K]
			op.V = now[op.V]
			now[op.Out] = t.Attend(op)
		case tensor.SwiGLU:
			now[op.Out] = t.SwiGLU(now[op.Gate], now[op.Up])
		case tensor.Discard:
		default:
			t.keep(fmt.Errorf("adapters cannot be put on a layer with %T", op))
		}
	}
	return now[state]
}
