// Package kernel holds the inner loops of the tuned device. Most have a portable form, which also
// finishes whatever tail the assembly leaves. It imports nothing else of bugmap.
package kernel

//go:generate go run -C ../../../../build/kernels . -pkg kernel -out ../../model/cpu/internal/kernel/routines_amd64.s -stubs ../../model/cpu/internal/kernel/routines_amd64.go
//go:generate go run -C ../../../../build/kernels ./arm64 ../../model/cpu/internal/kernel

// TileRows is how many rows one call of a product computes.
const TileRows = 6

// Set is the kernels of one instruction set.
type Set struct {
	// Name is the tier's name.
	Name string
	// PanelCols is how many columns one call of a product computes.
	PanelCols int
	// activationLimit bounds a quantised activation, and pairLimit, unless zero, the sum of two
	// neighbouring quantised weights.
	activationLimit, pairLimit int32
	// signed is set where the product takes activations as signed bytes, with no offset.
	signed bool
	// grouped is set where the product adds several steps in 16 bits.
	grouped *grouping
	// lanes is the multiple of values that the routines take; zero when there are no routines.
	lanes int
	integerProducts
	routines
}

// integerProducts are the assembly in which tiers of one instruction set differ. Each product has a routine for a tile,
// and one for a single row. Both round alike, so a row's result does not depend on its batch.
type integerProducts struct {
	// eightBit may have no routine for a row, and fourBit none at all. A four-bit product adds to out.
	eightBit eightBitRoutines
	fourBit  fourBitRoutines
	// words may have no routines.
	words wordRoutines
}

type eightBitRoutines struct {
	// A tile may prefetch a part of the next panel, which starts so many bytes ahead of this one.
	tile, row func(out *float32, outStride int, a *byte, aStride int, scales *float32, panel *byte,
		steps, accumulate, ahead int)
}

type fourBitRoutines struct {
	// Symmetric groups have no units.
	tile, row func(out *float32, outStride int, a *byte, aStride int, panel *byte, groups int, units *byte)
}

// mostSingleRows is the most rows that are faster one at a time than as a tile.
const mostSingleRows = 3

// routines are the rest of the assembly. Strides are in bytes, and n is positive.
type routines struct {
	productFloat func(out *float32, outStride int, a *float32, aStride int, panel *float32, steps int)
	hadamard     func(out, x *float32, n int) float32
	quantize     func(out *byte, x *float32, n int, factor float32, offset int32) float32
	widen        func(out *float32, x *byte, n int)
	sumSquares   func(x *float32, n int) float32
	highest      func(x *float32, n int) float32
	scale        func(out, x, gain *float32, n int, factor float32)
	addScaled    func(out, a, b *float32, n int, factor float32)
	turn         func(x, y, cos, sin *float32, n int)
	exponentiate func(x *float32, n int, shift float32) (sum, weighted float32)
	swiGLU       func(out, gate, up *float32, n int)
	dots         func(out, x, rows *float32, stride, count, n int, factor float32)
	addRows      func(out, weights, rows *float32, stride, count, n int)
}

// Supported lists the sets that this processor runs, fastest first. The last is portable Go.
func Supported() []*Set {
	return append(assemblySets(), &Set{Name: "portable", PanelCols: 16, activationLimit: 127})
}

// vectorised is how many of length values the assembly takes.
func (s *Set) vectorised(length int) int {
	if s.lanes == 0 {
		return 0
	}
	return length &^ (s.lanes - 1)
}

// RoundUp is the least multiple of step that is at least n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }
