package tensortest

import (
	"bugmap/model/tensor"
)

// The options of a MatMul, as bits.
const (
	withBias = 1 << iota
	withScale
	withAccumulate
	allExtras = withBias | withScale | withAccumulate
)

func (f *fixture) withExtras(op tensor.MatMul, extras int) tensor.MatMul {
	if extras&withBias != 0 {
		op.Bias = f.noise(1, op.Out.Cols())
	}
	if extras&withScale != 0 {
		op.Scale = -0.6
	}
	op.Accumulate = extras&withAccumulate != 0
	return op
}

func project(out, in, weights tensor.Tensor) tensor.MatMul {
	return tensor.MatMul{Out: out, A: in, B: weights, TransposeB: true}
}

func projectionCase(rows, depth, cols int, encoding tensor.Encoding, extras int) Case {
	return named(func(f *fixture) []tensor.Op {
		return []tensor.Op{
			f.withExtras(project(f.noise(rows, cols), f.noise(rows, depth), f.weights(cols, depth, encoding)), extras),
		}
	}, "MatMul %dx%dx%d by constant encoding %d extras %03b", rows, depth, cols, encoding, extras)
}

func matMulCase(rows, depth, cols int, transposeA, transposeB bool, extras int) Case {
	return named(func(f *fixture) []tensor.Op {
		operand := func(rows, cols int, transpose bool) tensor.Tensor {
			if transpose {
				rows, cols = cols, rows
			}
			return f.noise(rows, cols)
		}
		return []tensor.Op{f.withExtras(tensor.MatMul{
			Out: f.noise(rows, cols), A: operand(rows, depth, transposeA), B: operand(depth, cols, transposeB),
			TransposeA: transposeA, TransposeB: transposeB,
		}, extras)}
	}, "MatMul %dx%dx%d transposes %t %t extras %03b", rows, depth, cols, transposeA, transposeB, extras)
}

// outlierCase has what real models have: one channel far larger than the rest, which the weights ignore.
func outlierCase() Case {
	const rows, depth, cols, channel = 12, 256, 64, 77
	return named(func(f *fixture) []tensor.Op {
		in, weights := f.normal(rows*depth, 1), f.normal(cols*depth, 1)
		for row := range rows {
			in[row*depth+channel] = 25
		}
		for col := range cols {
			weights[col*depth+channel] = 0
		}
		return []tensor.Op{
			project(
				f.noise(rows, cols),
				f.holding(rows, depth, in),
				f.constant(cols, depth, weights, tensor.BF16, tensor.Product),
			),
		}
	}, "MatMul with an outlier")
}

// saturationCase multiplies one-hot rows, which a rotation turns into all-extreme values, by
// themselves. Its activations are also past the range of float16.
func saturationCase() Case {
	const size = 64
	return named(func(f *fixture) []tensor.Op {
		diagonal := func(value float32) []float32 {
			values := make([]float32, size*size)
			for i := range size {
				values[i*size+i] = value
			}
			return values
		}
		weights := f.constant(size, size, diagonal(2), tensor.BF16, tensor.Product)
		return []tensor.Op{project(f.noise(size, size), f.holding(size, size, diagonal(60000)), weights)}
	}, "MatMul at the limits of narrow types")
}

// layerCase is a transformer layer without its attention, in the form that devices fuse. As in real files, the products
// that share an input need not share an encoding: some have the given one, and the rest BF16.
func layerCase(rows, width, inner int, encoding tensor.Encoding) Case {
	return named(func(f *fixture) []tensor.Op {
		x, normed, gate, up := f.noise(rows, width), f.noise(rows, width), f.noise(rows, inner), f.noise(rows, inner)
		norm := func() tensor.Op { return tensor.RMSNorm{Out: normed, In: x, Gain: f.noise(1, width), Epsilon: 1e-5} }
		down := project(f.noise(rows, width), gate, f.weights(width, inner, encoding))
		down.Accumulate = true
		return []tensor.Op{
			norm(),
			project(f.noise(rows, width), normed, f.weights(width, width, encoding)),
			project(f.noise(rows, inner/2), normed, f.weights(inner/2, width, tensor.BF16)),
			tensor.Discard{X: normed},
			norm(),
			project(gate, normed, f.weights(inner, width, tensor.BF16)),
			project(up, normed, f.weights(inner, width, encoding)),
			tensor.SwiGLU{Out: gate, Gate: gate, Up: up},
			tensor.Discard{X: normed}, tensor.Discard{X: up},
			down,
			tensor.Discard{X: gate},
		}
	}, "fused layer %dx%dx%d %v", rows, width, inner, encoding)
}

// overwrittenInputCase adds a product of few rows to those very rows, which a device that skips the norm's own output
// could change while it still reads them.
func overwrittenInputCase() Case {
	const rows, width = 2, 512
	return named(func(f *fixture) []tensor.Op {
		x, normed := f.noise(rows, width), f.noise(rows, width)
		product := project(x, normed, f.weights(width, width, tensor.BF16))
		product.Accumulate = true
		return []tensor.Op{
			tensor.RMSNorm{Out: normed, In: x, Gain: f.noise(1, width), Epsilon: 1e-5},
			product,
			tensor.Discard{X: normed},
		}
	}, "MatMul into the input of its norm")
}

// keptIntermediatesCase looks like layerCase but discards nothing, so every result must be stored.
func keptIntermediatesCase() Case {
	const rows, width = 9, 64
	return named(func(f *fixture) []tensor.Op {
		normed, gate, up := f.noise(rows, width), f.noise(rows, width), f.noise(rows, width)
		again := project(up, normed, f.weights(width, width, tensor.BF16))
		again.Accumulate = true
		return []tensor.Op{
			tensor.RMSNorm{Out: normed, In: f.noise(rows, width), Gain: f.noise(1, width), Epsilon: 1e-5},
			project(gate, normed, f.weights(width, width, tensor.BF16)),
			project(up, normed, f.weights(width, width, tensor.BF16)),
			tensor.SwiGLU{Out: f.noise(rows, width), Gate: gate, Up: up},
			again, again,
		}
	}, "unfused layer")
}
