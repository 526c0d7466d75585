package tensortest

import (
	"math"
	"math/rand/v2"

	"bugmap/model/tensor"
)

// guardRows surround every tensor. They show stray writes, and make every operand a view.
const guardRows = 3

// fixture makes the same random tensors on whichever device it is given.
type fixture struct {
	device    tensor.Device
	random    *rand.Rand
	variables []*variable
	owned     []tensor.Tensor
	packed    bool // the case multiplies by a constant
	attends   bool
	err       error // the first failure; later calls hand out placeholders
}

type variable struct {
	whole         tensor.Tensor
	before, after []float32
	holdsLogProbs bool
}

func (v *variable) isGuard(index int) bool {
	row := index / v.whole.Cols()
	return row < guardRows || row >= v.whole.Rows()-guardRows
}

func newFixture(device tensor.Device) *fixture {
	return &fixture{device: device, random: rand.New(rand.NewPCG(1, 2))}
}

func (f *fixture) free() {
	for _, t := range f.owned {
		f.device.Free(t)
	}
}

func (f *fixture) normal(count int, deviation float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(f.random.NormFloat64() * deviation)
	}
	return values
}

func (f *fixture) indices(count, limit int) []int32 {
	indices := make([]int32, count)
	for i := range indices {
		indices[i] = f.random.Int32N(int32(limit))
	}
	return indices
}

// noise makes a tensor of standard normal values. Outputs start as noise too.
func (f *fixture) noise(rows, cols int) tensor.Tensor {
	return f.holding(rows, cols, f.normal(rows*cols, 1))
}

func (f *fixture) holding(rows, cols int, values []float32) tensor.Tensor {
	v := &variable{before: append(append(f.normal(guardRows*cols, 1), values...), f.normal(guardRows*cols, 1)...)}
	if f.err == nil {
		v.whole, f.err = f.device.Alloc(rows+2*guardRows, cols)
	}
	if f.err != nil {
		return tensor.New(v, rows, cols)
	}
	f.owned, f.variables = append(f.owned, v.whole), append(f.variables, v)
	f.err = f.device.Write(v.whole, v.before)
	return v.whole.Slice(guardRows, guardRows+rows)
}

func (f *fixture) logProbsOutput(rows int) tensor.Tensor {
	out := f.noise(rows, tensor.LogProbsWidth)
	if f.err == nil {
		f.variables[len(f.variables)-1].holdsLogProbs = true
	}
	return out
}

// weights makes a constant for products that keeps the size of its input.
func (f *fixture) weights(rows, cols int, encoding tensor.Encoding) tensor.Tensor {
	return f.constant(rows, cols, f.normal(rows*cols, 1/math.Sqrt(float64(cols))), encoding, tensor.Product)
}

func (f *fixture) constant(rows, cols int, values []float32, encoding tensor.Encoding, use tensor.Use) tensor.Tensor {
	weights := tensor.WeightsOf(rows, cols, values, use)
	if encoding != tensor.F32 {
		weights.Encoding, weights.Data = encoding, encode(values, encoding)
	}
	f.packed = f.packed || use&tensor.Product != 0
	var t tensor.Tensor
	if f.err == nil {
		t, f.err = f.device.Load(weights)
	}
	if f.err == nil {
		f.owned = append(f.owned, t)
	}
	return t
}
