// Package driver is the little that Vulkan and OpenGL must each provide: buffers, and dispatches of
// compute shaders. It imports nothing else of bugmap.
package driver

import (
	"context"
	"time"
)

// Kind is a class of hardware. Higher is faster, as a rule.
type Kind int

// The kinds.
const (
	Software Kind = iota
	Unknown
	Integrated
	Discrete
)

// Adapter is a device that an API has found, and not yet opened.
type Adapter struct {
	Name string
	Kind Kind
	// ID names this very hardware, and Version its driver.
	ID, Version string
	// Unfit, unless empty, says why the shaders cannot run on it.
	Unfit string
	Features
	// Open is given what Driver.PipelineCache returned before, or nil.
	Open func(pipelineCache []byte) (Driver, error)
}

// MatrixQuery runs an adapter's query for its cooperative matrices, or leaves it out. It is reported to crash a driver.
type MatrixQuery func(adapter Adapter, query func())

// Features are what shaders may rely on.
type Features struct {
	// BufferBytes is the most that one buffer may hold.
	BufferBytes int
	// MemoryBytes is the room for buffers, or 0 if the API does not say.
	MemoryBytes int64
	// SharedBytes is a workgroup's memory.
	SharedBytes int
	// Half means float16 in shaders, and subgroup arithmetic.
	Half bool
	// IntegerDot means dot products of four bytes in a word.
	IntegerDot bool
	// Matrix is zero unless there are cooperative matrices.
	Matrix Matrix
}

// Matrix is the size of a cooperative product of M by K halves with K by N, and of the subgroup that does it.
type Matrix struct{ M, N, K, Subgroup int }

// The least that the shaders need. Every desktop GPU since 2012 has more.
const (
	LeastThreads     = 256
	LeastSharedBytes = 32 << 10
)

// MostGroups is the fewest workgroups in one dimension that any driver allows.
const MostGroups = 65535

// Bindings is how many buffers a dispatch has. The first WrittenBindings may be written, the rest only read.
const (
	Bindings        = 7
	WrittenBindings = 2
)

// Buffer is a driver's handle on device memory. It is comparable.
type Buffer any

// Kernel is a shader with its constants.
type Kernel struct {
	Shader    string
	Constants [14]uint32
	// Subgroup, unless zero, is the subgroup size that the shader was specialised for.
	Subgroup int
}

// Dispatch is one run of a kernel. It is comparable.
type Dispatch struct {
	Kernel Kernel
	// Buffers are nil where the shader has no binding.
	Buffers    [Bindings]Buffer
	Parameters [16]uint32
	Groups     [2]int
	// Barrier makes it wait for all earlier dispatches, and see what they wrote.
	Barrier bool
}

// Driver is an open device. Each call sees the work of those before it, and keeps none of their slices. Write may
// return before its work is done, and a later call then reports its failure.
type Driver interface {
	// NewBuffer makes a buffer of zeros. Sizes and offsets are multiples of four bytes.
	NewBuffer(bytes int) (Buffer, error)
	Write(buffer Buffer, offset int, data []byte) error
	Read(buffer Buffer, offset int, data []byte) error
	Free(buffer Buffer)
	// Run submits each slice on its own, and stops between slices if ctx ends. If timed, it returns
	// how long each dispatch took on the device's clock, or nil if the device has none.
	Run(ctx context.Context, slices [][]Dispatch, timed bool) ([]time.Duration, error)
	// PipelineCache returns compiled shaders worth keeping, or nil if there is nothing new.
	PipelineCache() []byte
	// Close releases the device and all its buffers.
	Close()
}
