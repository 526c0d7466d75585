package tuned

import (
	"fmt"
	"unsafe"

	"bugmap/model/tensor"
)

// leastMappedValues is the size from which a tensor lies outside Go's heap. Rows that are never written then take no
// memory, as most of a cache of keys are not, and Free gives the rest back at once.
const leastMappedValues = 1 << 18

// Alloc implements tensor.Device.
func (d *Device) Alloc(rows, cols int) (tensor.Tensor, error) {
	if err := tensor.CheckShape(rows, cols); err != nil {
		return tensor.Tensor{}, err
	}
	count := rows * cols
	if count < leastMappedValues {
		return d.Host.Alloc(rows, cols)
	}
	region, err := reserve(4 * count)
	if err != nil {
		return tensor.Tensor{}, fmt.Errorf("no memory for a %dx%d tensor: %w", rows, cols, err)
	}
	values := unsafe.Slice((*float32)(unsafe.Pointer(&region[0])), count)
	d.mapped[&values] = region
	return tensor.New(&values, rows, cols), nil
}

// Free implements tensor.Device.
func (d *Device) Free(t tensor.Tensor) {
	switch storage := t.Storage().(type) {
	case *constant:
		d.release(storage)
	case *[]float32:
		d.unmap(storage)
	}
}

func (d *Device) unmap(values *[]float32) {
	region, isMapped := d.mapped[values]
	if !isMapped {
		return
	}
	delete(d.mapped, values)
	*values = nil      // a later use is then a panic, and not a read of other memory
	_ = region.Unmap() // fails only for memory that is not mapped
}
