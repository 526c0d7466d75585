package tape

import (
	"context"
	"fmt"
	"slices"

	"bugmap/model/tensor"
)

// backward is one pass back over the ops. Products run on the device, and the rest on the host.
type backward struct {
	*Tape
	ctx context.Context
	// learnable holds the results that depend on a parameter that is not frozen.
	learnable map[tensor.Tensor]bool
	gradients map[tensor.Tensor][]float32
}

// Backward follows Run. Given the gradient of a loss with respect to out, it adds to the parameters' gradients.
func (t *Tape) Backward(ctx context.Context, out tensor.Tensor, gradient []float32) error {
	b := &backward{
		Tape:      t,
		ctx:       ctx,
		learnable: map[tensor.Tensor]bool{},
		gradients: map[tensor.Tensor][]float32{out: gradient},
	}
	for x, parameter := range t.parameters {
		if parameter.Gradient != nil {
			b.learnable[x], b.gradients[x] = true, parameter.Gradient
		}
	}
	for _, op := range t.ops {
		out, inputs := operands(op)
		b.learnable[out] = b.learnable[out] ||
			slices.ContainsFunc(inputs, func(x tensor.Tensor) bool { return b.learnable[x] })
	}
	for _, op := range slices.Backward(t.ops) {
		if out, _ := operands(op); b.learnable[out] && b.gradients[out] != nil && t.err == nil {
			b.step(op, b.gradients[out])
		}
	}
	return t.err
}

func operands(op tensor.Op) (out tensor.Tensor, inputs []tensor.Tensor) {
	switch op := op.(type) {
	case tensor.MatMul:
		return op.Out, []tensor.Tensor{op.A, op.B, op.Bias}
	case tensor.Add:
		return op.Out, []tensor.Tensor{op.A, op.B}
	case tensor.Gather:
		return op.Out, []tensor.Tensor{op.Table}
	case tensor.RMSNorm:
		return op.Out, []tensor.Tensor{op.In, op.Gain}
	case tensor.SwiGLU:
		return op.Out, []tensor.Tensor{op.Gate, op.Up}
	case tensor.Pool:
		return op.Out, []tensor.Tensor{op.In}
	case tensor.RoPE:
		return op.X, nil
	case tensor.Attention:
		return op.Out, []tensor.Tensor{op.Q, op.K, op.V}
	}
	panic(fmt.Sprintf("tape: %T is never recorded", op))
}

func (b *backward) step(op tensor.Op, dOut []float32) {
	switch op := op.(type) {
	case tensor.MatMul:
		b.matMul(op, dOut)
	case tensor.Add:
		addTo(b.gradientOf(op.A), dOut)
		addTo(b.gradientOf(op.B), dOut)
	case tensor.Gather:
		dTable := b.gradientOf(op.Table)
		cols := op.Out.Cols()
		for i, row := range op.Rows {
			addTo(dTable[int(row)*cols:][:cols], dOut[i*cols:])
		}
	case tensor.RMSNorm:
		b.rmsNorm(op, dOut)
	case tensor.SwiGLU:
		b.swiGLU(op, dOut)
	case tensor.Pool:
		b.pool(op, dOut)
	case tensor.RoPE:
		b.rope(op, dOut)
	case tensor.Attention:
		b.attention(op, dOut)
	}
}

func (b *backward) gradientOf(x tensor.Tensor) []float32 {
	if b.gradients[x] == nil {
		b.gradients[x] = b.floats.take(x.Rows() * x.Cols())
	}
	return b.gradients[x]
}

func (b *backward) values(x tensor.Tensor) []float32 {
	values := b.floats.take(x.Rows() * x.Cols())
	if b.err == nil {
		b.keep(b.device.Read(x, values))
	}
	return values
}

func (b *backward) temporary(rows, cols int) tensor.Tensor { return b.lend(&b.temporaries, rows, cols) }

func (b *backward) upload(values []float32, cols int) tensor.Tensor {
	x := b.temporary(len(values)/cols, cols)
	if b.err == nil {
		b.keep(b.device.Write(x, values))
	}
	return x
}

func (b *backward) run(op tensor.Op) {
	if b.err == nil {
		b.keep(b.device.Run(b.ctx, []tensor.Op{op}))
	}
}

// multiply runs a product into a temporary of the given shape, and returns its values.
func (b *backward) multiply(rows, cols int, op tensor.MatMul) []float32 {
	op.Out = b.temporary(rows, cols)
	b.run(op)
	return b.values(op.Out)
}

func (b *backward) matMul(op tensor.MatMul, dOut []float32) {
	b.temporaries.used = 0
	if b.learnable[op.Bias] {
		for row := range slices.Chunk(dOut, op.Out.Cols()) {
			addTo(b.gradientOf(op.Bias), row)
		}
	}
	onDevice := b.upload(dOut, op.Out.Cols())
	if b.learnable[op.A] {
		product := tensor.MatMul{A: onDevice, B: op.B}
		if op.B.IsConstant() {
			product.B = b.transposeOf(op.B)
			product.TransposeB = true
		}
		addTo(b.gradientOf(op.A), b.multiply(op.A.Rows(), op.A.Cols(), product))
	}
	if b.learnable[op.B] {
		addTo(
			b.gradientOf(op.B),
			b.multiply(op.B.Rows(), op.B.Cols(), tensor.MatMul{A: onDevice, TransposeA: true, B: op.A}),
		)
	}
}

// transposeOf loads a constant the other way round. A device hides how it packs one, so its values are
// found by multiplying the identity by it.
func (b *backward) transposeOf(constant tensor.Tensor) tensor.Tensor {
	if known, found := b.transposes[constant]; found {
		return known
	}
	side := constant.Cols()
	identity := make([]float32, side*side)
	for i := range side {
		identity[i*side+i] = 1
	}
	values := b.multiply(
		side,
		constant.Rows(),
		tensor.MatMul{A: b.upload(identity, side), B: constant, TransposeB: true},
	)
	transpose, err := b.device.Load(tensor.WeightsOf(side, constant.Rows(), values, tensor.Product))
	b.keep(err)
	if err == nil {
		b.transposes[constant] = transpose
	}
	return transpose
}

// addTo adds the first len(sum) values.
func addTo(sum, values []float32) {
	for i, value := range values[:len(sum)] {
		sum[i] += value
	}
}
