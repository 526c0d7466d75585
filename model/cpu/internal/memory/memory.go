// Package memory keeps float32 tensors in main memory, for both CPU devices. It imports tensor.
package memory

import (
	"unsafe"

	"bugmap/model/tensor"
)

// Host is the part of a device that allocates, writes and reads.
type Host struct{}

// Alloc implements tensor.Device.
func (Host) Alloc(rows, cols int) (tensor.Tensor, error) {
	if err := tensor.CheckShape(rows, cols); err != nil {
		return tensor.Tensor{}, err
	}
	values := aligned[float32](rows * cols)
	return tensor.New(&values, rows, cols), nil
}

// Write implements tensor.Device.
func (Host) Write(t tensor.Tensor, values []float32) error {
	if err := tensor.CheckTransfer(t, values); err != nil {
		return err
	}
	copy(Values(t), values)
	return nil
}

// Read implements tensor.Device.
func (Host) Read(t tensor.Tensor, values []float32) error {
	if err := tensor.CheckTransfer(t, values); err != nil {
		return err
	}
	copy(values, Values(t))
	return nil
}

// Values is the memory behind a view.
func Values(t tensor.Tensor) []float32 {
	return (*t.Storage().(*[]float32))[t.FirstRow()*t.Cols():][:t.Rows()*t.Cols()]
}

// Row is the memory behind one row of a view.
func Row(t tensor.Tensor, row int) []float32 {
	return Values(t)[row*t.Cols():][:t.Cols()]
}

// aligned makes a slice that starts on a cache line, so that no vector load straddles two.
func aligned[T float32 | int32 | byte](length int) []T {
	const cacheLine = 64
	padded := make([]T, length+cacheLine)
	start := int(-uintptr(unsafe.Pointer(&padded[0])) % cacheLine / unsafe.Sizeof(padded[0]))
	return padded[start : start+length : start+length]
}

// Grow returns buffer with the given length, and makes a new one if it is too small. Contents are not kept.
func Grow[T float32 | int32 | byte](buffer []T, length int) []T {
	if cap(buffer) < length {
		return aligned[T](length + length/4)[:length]
	}
	return buffer[:length]
}
