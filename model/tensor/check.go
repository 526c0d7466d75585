package tensor

import (
	"errors"
	"fmt"
	"slices"
)

// Check reports the first op whose operands do not fit. Devices call it before running anything,
// since their kernels trust every index.
func Check(ops []Op) error {
	for i, op := range ops {
		if err := op.check(); err != nil {
			reads, writes := op.operands()
			return fmt.Errorf("op %d, %T from %v to %v: %w", i, op, reads, writes, err)
		}
	}
	return nil
}

// CheckTransfer reports whether values can be written to, or read from, t.
func CheckTransfer(t Tensor, values []float32) error {
	if !t.is(t.rows, t.cols) || len(values) != t.rows*t.cols {
		return fmt.Errorf("cannot move %d values to or from a %v tensor", len(values), t)
	}
	return nil
}

// CheckShape reports a shape that Alloc must refuse.
func CheckShape(rows, cols int) error {
	const mostValues = 1<<31 - 1
	if rows <= 0 || cols <= 0 || rows > mostValues/cols {
		return fmt.Errorf("cannot allocate a %dx%d tensor", rows, cols)
	}
	return nil
}

var (
	errShape   = errors.New("shapes do not fit")
	errIndex   = errors.New("an index is out of range")
	errOverlap = errors.New("an output overlaps an input")
)

func require(holds bool, otherwise error) error {
	if holds {
		return nil
	}
	return otherwise
}

// is reports whether t is a float32 tensor of the given shape.
func (t Tensor) is(rows, cols int) bool {
	return !t.IsZero() && !t.IsConstant() && t.rows == rows && t.cols == cols
}

func (t Tensor) isVariable() bool { return t.is(t.rows, t.cols) }

func apart(out Tensor, inputs ...Tensor) error {
	return require(!slices.ContainsFunc(inputs, out.overlaps), errOverlap)
}

func elementwise(out Tensor, inputs ...Tensor) error {
	for _, in := range inputs {
		if !out.isVariable() || !in.is(out.rows, out.cols) {
			return errShape
		}
		if in != out && in.overlaps(out) {
			return errOverlap
		}
	}
	return nil
}

func indicesBelow(limit int, indices []int32) error {
	return require(!slices.ContainsFunc(indices, func(i int32) bool { return i < 0 || int(i) >= limit }), errIndex)
}

func rangesWithin(limit int, ranges ...Range) error {
	outside := func(r Range) bool { return r.Start < 0 || r.End < r.Start || r.End > limit }
	return require(!slices.ContainsFunc(ranges, outside), errIndex)
}

func (op Gather) check() error {
	return errors.Join(
		require(
			op.Out.is(len(op.Rows), op.Table.cols) && (op.Table.isVariable() || op.Table.use&Lookup != 0),
			errShape,
		),
		indicesBelow(op.Table.rows, op.Rows),
		apart(op.Out, op.Table),
	)
}

func (op CopyRows) check() error {
	return errors.Join(elementwise(op.Out, op.In), apart(op.Out, op.In))
}

func (op Add) check() error { return elementwise(op.Out, op.A, op.B) }

func (op RMSNorm) check() error {
	return errors.Join(
		elementwise(op.Out, op.In),
		require(op.Gain.is(1, op.Gain.cols) && op.In.cols%op.Gain.cols == 0, errShape),
		apart(op.Out, op.Gain))
}

func (op SwiGLU) check() error { return elementwise(op.Out, op.Gate, op.Up) }

func (op MatMul) check() error {
	rows, cols, depth := op.Out.rows, op.Out.cols, op.Depth()
	fits := func(t Tensor, transposed bool, rows, cols int) bool {
		if transposed {
			return t.is(cols, rows)
		}
		return t.is(rows, cols)
	}
	constantFits := op.B.use&Product != 0 && op.TransposeB && !op.TransposeA && op.B.rows == cols && op.B.cols == depth
	return errors.Join(
		require(op.Out.isVariable() && fits(op.A, op.TransposeA, rows, depth) &&
			(constantFits || fits(op.B, op.TransposeB, depth, cols)) &&
			(op.Bias.IsZero() || op.Bias.is(1, cols)), errShape),
		apart(op.Out, op.A, op.B, op.Bias))
}

func (op RoPE) check() error {
	half := len(op.Frequencies)
	return require(half > 0 && op.X.is(len(op.Positions), op.X.cols) && op.X.cols%(2*half) == 0, errShape)
}

func (op Attention) check() error {
	if op.Heads <= 0 || op.KVHeads <= 0 || op.Heads%op.KVHeads != 0 || op.Q.cols%op.Heads != 0 ||
		!op.Q.isVariable() || !op.Out.is(op.Q.rows, op.Q.cols) ||
		!op.K.is(op.V.rows, op.KVHeads*op.HeadWidth()) || !op.V.is(op.K.rows, op.K.cols) {
		return errShape
	}
	nextQuery := 0
	for _, sequence := range op.Sequences {
		keys := sequence.KeyCount()
		err := errors.Join(
			rangesWithin(op.Q.rows, sequence.Queries),
			rangesWithin(op.K.rows, sequence.Keys...),
			require(
				sequence.Queries.Start >= nextQuery && keys > 0 && (!op.Causal || keys >= sequence.Queries.Len()),
				errIndex,
			),
			require(op.Probabilities.IsZero() ||
				op.Probabilities.is(op.Q.rows*op.Heads, max(keys, op.Probabilities.cols)), errShape),
		)
		if err != nil {
			return err
		}
		nextQuery = sequence.Queries.End
	}
	return errors.Join(apart(op.Out, op.Q, op.K, op.V), apart(op.Probabilities, op.Out, op.Q, op.K, op.V))
}

func (op Pool) check() error {
	return errors.Join(
		require(op.In.isVariable() && op.Out.is(len(op.Ranges), op.In.cols), errShape),
		require(op.Mode >= PoolSum && op.Mode <= PoolLast, errIndex),
		rangesWithin(op.In.rows, op.Ranges...),
		apart(op.Out, op.In))
}

func (op LogProbs) check() error {
	rows := len(op.Targets)
	return errors.Join(
		require(op.Out.is(rows, LogProbsWidth) && op.Hidden.is(rows, op.Vocabulary.cols) &&
			op.Vocabulary.use&Product != 0, errShape),
		indicesBelow(op.Vocabulary.rows, op.Targets),
		apart(op.Out, op.Hidden))
}

func (op Discard) check() error { return require(op.X.isVariable(), errShape) }
