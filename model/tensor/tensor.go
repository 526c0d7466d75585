// Package tensor is the contract between models and the devices that run them: opaque 2-D tensors,
// a dozen ops as plain structs, and the Device that executes them. It imports nothing else of bugmap.
package tensor

import (
	"cmp"
	"context"
	"fmt"
)

// Device holds tensors and runs ops on them. It serves one goroutine at a time.
type Device interface {
	// Info describes the device.
	Info() Info
	// Alloc makes a float32 tensor filled with zeros.
	Alloc(rows, cols int) (Tensor, error)
	// Load makes a constant tensor, packed as the device likes. A device may go on reading the data
	// of a Lookup matrix until the tensor is freed.
	Load(weights Weights) (Tensor, error)
	// Write fills a tensor from Alloc with row-major values.
	Write(t Tensor, values []float32) error
	// Read copies a tensor from Alloc into row-major values.
	Read(t Tensor, values []float32) error
	// Run executes ops in order. After an error, what they were to write is undefined.
	Run(ctx context.Context, ops []Op) error
	// Free releases a tensor and every view of it.
	Free(t Tensor)
	// Close releases the device and all its tensors.
	Close() error
}

// Info describes a device.
type Info struct {
	// Kind is the word that selects the device, such as "cpu" or "vulkan".
	Kind string
	// Name is the hardware's own name.
	Name string
	// Tier names the kernels in use.
	Tier string
	// Numerics changes whenever the device's rounding may, so results can be cached under it.
	Numerics string
	// BatchTokens is how many tokens one batch needs to keep the device busy.
	BatchTokens int
	// WeightBytes is the room that one value of a constant takes.
	WeightBytes float64
	// FourBitBytes is that room for a constant of four bits, or 0 if the device widens those like any other.
	FourBitBytes float64
	// QuantisedBytes is that room for a constant of five to eight bits, or 0 likewise.
	QuantisedBytes float64
	// MemoryBytes is the size of the device's own memory, or 0 if it uses the host's or cannot tell.
	MemoryBytes int64
}

// BytesOfWeight is the room that one weight of a product takes, given how its file stores it.
func (i Info) BytesOfWeight(encoding Encoding) float64 {
	switch {
	case encoding.IsFourBit():
		return cmp.Or(i.FourBitBytes, i.WeightBytes)
	case encoding.IsQuantised():
		return cmp.Or(i.QuantisedBytes, i.WeightBytes)
	}
	return i.WeightBytes
}

// Tensor is a handle on rows of a matrix that a device holds. The zero Tensor means "none".
type Tensor struct {
	storage           any
	first, rows, cols int
	use               Use
}

// New is for devices: it wraps the storage of a float32 tensor, which must be a pointer.
func New(storage any, rows, cols int) Tensor {
	return Tensor{storage: storage, rows: rows, cols: cols}
}

// NewConstant is for devices: it wraps the storage, a pointer, that weights were loaded into.
func NewConstant(storage any, weights Weights) Tensor {
	return Tensor{storage: storage, rows: weights.Rows, cols: weights.Cols, use: weights.Use}
}

// Storage returns what the device passed to New or NewConstant.
func (t Tensor) Storage() any { return t.storage }

// FirstRow is the row of the storage at which this view starts.
func (t Tensor) FirstRow() int { return t.first }

// Rows is the height of the view.
func (t Tensor) Rows() int { return t.rows }

// Cols is the width.
func (t Tensor) Cols() int { return t.cols }

// IsZero reports whether t is no tensor at all.
func (t Tensor) IsZero() bool { return t.storage == nil }

// IsConstant reports whether t came from Device.Load.
func (t Tensor) IsConstant() bool { return t.use != 0 }

// Slice views rows [from, to). Like slicing, it panics out of range; a constant has no views.
func (t Tensor) Slice(from, to int) Tensor {
	if from < 0 || to < from || to > t.rows || t.IsConstant() {
		panic(fmt.Sprintf("tensor: cannot view rows [%d, %d) of %v", from, to, t))
	}
	t.first, t.rows = t.first+from, to-from
	return t
}

// overlaps reports whether two views share a row.
func (t Tensor) overlaps(other Tensor) bool {
	return !t.IsZero() && t.storage == other.storage &&
		t.first < other.first+other.rows && other.first < t.first+t.rows
}

// String gives the shape.
func (t Tensor) String() string {
	if t.IsConstant() {
		return fmt.Sprintf("constant %dx%d", t.rows, t.cols)
	}
	return fmt.Sprintf("%dx%d", t.rows, t.cols)
}

// Range is the rows [Start, End).
type Range struct{ Start, End int }

// Len is the number of rows.
func (r Range) Len() int { return r.End - r.Start }
