package tape

import "bugmap/model/tensor"

// epsilon keeps a norm from dividing by zero.
const epsilon = 1e-5

func (t *Tape) result(rows, cols int) tensor.Tensor { return t.lend(&t.results, rows, cols) }

func (t *Tape) like(x tensor.Tensor) tensor.Tensor { return t.result(x.Rows(), x.Cols()) }

// Input puts rows of the given width on the device.
func (t *Tape) Input(values []float32, cols int) tensor.Tensor {
	x := t.result(len(values)/cols, cols)
	if t.err == nil {
		t.keep(t.device.Write(x, values))
	}
	return x
}

// Term is one product of a Linear: each row of Weights makes a column.
type Term struct{ X, Weights tensor.Tensor }

// Linear sums products, and a bias unless that is zero.
func (t *Tape) Linear(bias tensor.Tensor, terms ...Term) tensor.Tensor {
	out := t.result(terms[0].X.Rows(), terms[0].Weights.Rows())
	for i, term := range terms {
		t.ops = append(
			t.ops,
			tensor.MatMul{Out: out, A: term.X, B: term.Weights, TransposeB: true, Bias: bias, Accumulate: i > 0},
		)
		bias = tensor.Tensor{}
	}
	return out
}

// Add is a + b.
func (t *Tape) Add(a, b tensor.Tensor) tensor.Tensor {
	op := tensor.Add{Out: t.like(a), A: a, B: b}
	t.ops = append(t.ops, op)
	return op.Out
}

// Gather picks rows.
func (t *Tape) Gather(table tensor.Tensor, rows []int32) tensor.Tensor {
	op := tensor.Gather{Out: t.result(len(rows), table.Cols()), Table: table, Rows: rows}
	t.ops = append(t.ops, op)
	return op.Out
}

// Norm is RMSNorm.
func (t *Tape) Norm(x, gain tensor.Tensor) tensor.Tensor { return t.norm(x, gain, epsilon) }

func (t *Tape) norm(x, gain tensor.Tensor, epsilon float32) tensor.Tensor {
	op := tensor.RMSNorm{Out: t.like(x), In: x, Gain: gain, Epsilon: epsilon}
	t.ops = append(t.ops, op)
	return op.Out
}

// SwiGLU is silu(gate) * up.
func (t *Tape) SwiGLU(gate, up tensor.Tensor) tensor.Tensor {
	op := tensor.SwiGLU{Out: t.like(gate), Gate: gate, Up: up}
	t.ops = append(t.ops, op)
	return op.Out
}

// Pool reduces ranges of rows.
func (t *Tape) Pool(x tensor.Tensor, ranges []tensor.Range, mode tensor.PoolMode) tensor.Tensor {
	op := tensor.Pool{Out: t.result(len(ranges), x.Cols()), In: x, Ranges: ranges, Mode: mode}
	t.ops = append(t.ops, op)
	return op.Out
}

// Rotate applies RoPE in place, to the result of a Linear that nothing else has read.
func (t *Tape) Rotate(x tensor.Tensor, positions []int32, frequencies []float32) tensor.Tensor {
	t.ops = append(t.ops, tensor.RoPE{X: x, Positions: positions, Frequencies: frequencies})
	return x
}

// Attend fills in the output of an attention, whose sequences cover every query and have one range of keys each.
func (t *Tape) Attend(op tensor.Attention) tensor.Tensor {
	op.Out = t.like(op.Q)
	t.ops = append(t.ops, op)
	return op.Out
}

// AttendWithProbabilities is Attend that also gives the probabilities, laid out as tensor.Attention says. No gradient
// flows from those.
func (t *Tape) AttendWithProbabilities(op tensor.Attention) (out, probabilities tensor.Tensor) {
	op.Probabilities = t.result(op.Q.Rows()*op.Heads, probabilityCols(op))
	return t.Attend(op), op.Probabilities
}

// probabilityCols is a power of two, so that the pools see few widths.
func probabilityCols(op tensor.Attention) int {
	cols := 64
	for _, sequence := range op.Sequences {
		for cols < sequence.KeyCount() {
			cols *= 2
		}
	}
	return cols
}
