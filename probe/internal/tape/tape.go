// Package tape records a computation as tensor ops, runs it on any device, and works out its gradients.
// It imports tensor.
package tape

import (
	"context"
	"slices"

	"bugmap/model/tensor"
)

// Tape is one computation after another. Each reuses the memory of the last, so one that repeats with
// other sizes soon stops allocating. It keeps its first error, which Run returns.
type Tape struct {
	device tensor.Device
	ops    []tensor.Op
	err    error
	// results hold what ops write, and temporaries what Backward needs for one op.
	results, temporaries pool
	parameters           map[tensor.Tensor]*Parameter
	transposes           map[tensor.Tensor]tensor.Tensor
	floats               floatArena
}

// New makes a tape on a device, which stays the caller's.
func New(device tensor.Device) *Tape {
	return &Tape{
		device:     device,
		parameters: map[tensor.Tensor]*Parameter{},
		transposes: map[tensor.Tensor]tensor.Tensor{},
	}
}

// Reset starts a new computation. The tensors of the last one are no longer valid.
func (t *Tape) Reset() {
	t.ops = t.ops[:0]
	t.err = nil
	t.results.used = 0
	t.floats.reset()
}

// Err is the first error since Reset.
func (t *Tape) Err() error { return t.err }

// Run runs what was recorded.
func (t *Tape) Run(ctx context.Context) error {
	if t.err != nil {
		return t.err
	}
	return t.device.Run(ctx, t.ops)
}

// Read returns the values of a tensor, which are valid until Reset.
func (t *Tape) Read(x tensor.Tensor) ([]float32, error) {
	values := t.floats.take(x.Rows() * x.Cols())
	return values, t.device.Read(x, values)
}

// Close frees all that the tape holds on its device.
func (t *Tape) Close() {
	for _, x := range slices.Concat(t.results.tensors, t.temporaries.tensors) {
		t.device.Free(x)
	}
	for x := range t.parameters {
		t.device.Free(x)
	}
	for _, x := range t.transposes {
		t.device.Free(x)
	}
}

func (t *Tape) keep(err error) {
	if t.err == nil {
		t.err = err
	}
}

// pool lends tensors of the width asked for, and at least the height.
type pool struct {
	tensors []tensor.Tensor
	used    int // tensors[:used] are in use
}

func (t *Tape) lend(p *pool, rows, cols int) tensor.Tensor {
	index := slices.IndexFunc(p.tensors[p.used:], func(x tensor.Tensor) bool { return x.Cols() == cols })
	if index < 0 {
		index = len(p.tensors) - p.used
		p.tensors = append(p.tensors, tensor.Tensor{})
	}
	slot := &p.tensors[p.used]
	*slot, p.tensors[p.used+index] = p.tensors[p.used+index], *slot
	if slot.Rows() < rows {
		t.device.Free(*slot)
		var err error
		if *slot, err = t.device.Alloc(rows+rows/4, cols); err != nil {
			t.keep(err)
			return tensor.New(new(byte), rows, cols) // only its shape is used from here on
		}
	}
	p.used++
	return slot.Slice(0, rows)
}

// floatArena hands out zeroed slices until it is reset.
type floatArena struct {
	values []float32
	used   int
}

func (a *floatArena) reset() { a.used = 0 }

func (a *floatArena) take(count int) []float32 {
	if a.used+count > len(a.values) {
		a.values = make([]float32, 2*(len(a.values)+count))
		a.used = 0
	}
	taken := a.values[a.used:][:count:count]
	a.used += count
	clear(taken)
	return taken
}

// rewind takes back what was handed out since mark was copied from the arena.
func (a *floatArena) rewind(mark floatArena) {
	a.used = mark.used
	if len(a.values) != len(mark.values) {
		a.used = 0
	}
}
