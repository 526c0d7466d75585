package tape

import "bugmap/model/tensor"

// Matrix is row-major values on the host.
type Matrix struct {
	Rows, Cols int
	Values     []float32
}

// Parameter is a matrix that lives on the device from one computation to the next.
type Parameter struct {
	Matrix
	tensor tensor.Tensor
	// Gradient is added to by Backward. While it is nil, the parameter is frozen.
	Gradient []float32
}

// Tensor is the parameter on the device.
func (p *Parameter) Tensor() tensor.Tensor { return p.tensor }

// Parameter puts a matrix on the device. It shares the matrix's values.
func (t *Tape) Parameter(m Matrix) *Parameter {
	x, err := t.device.Alloc(m.Rows, m.Cols)
	if err != nil {
		t.keep(err)
		return &Parameter{Matrix: m, tensor: tensor.New(new(byte), m.Rows, m.Cols)}
	}
	p := &Parameter{Matrix: m, tensor: x}
	t.parameters[x] = p
	t.keep(t.Set(p, m.Values))
	return p
}

// Set changes what a parameter holds on the device.
func (t *Tape) Set(p *Parameter, values []float32) error { return t.device.Write(p.tensor, values) }
