// Package lower is the tensor.Device of every GPU: it turns ops into dispatches of the shaders, for
// whichever driver it is given. It imports tensor and driver.
package lower

import (
	"context"
	"fmt"
	"unsafe"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// Tier is a family of kernels.
type Tier string

// The tiers. Coopmat needs the features of Half too.
const (
	Baseline Tier = "baseline"
	Half     Tier = "half"
	Dot      Tier = "dot"
	Coopmat  Tier = "coopmat"
)

// Tiers lists the tiers that the features allow, the likeliest to be fastest first.
func Tiers(features driver.Features) []Tier {
	var tiers []Tier
	if features.Half && features.Matrix.M > 0 {
		tiers = append(tiers, Coopmat)
	}
	if features.IntegerDot {
		tiers = append(tiers, Dot)
	}
	if features.Half {
		tiers = append(tiers, Half)
	}
	return append(tiers, Baseline)
}

// Config is what a device was found to be good at.
type Config struct {
	Kind, Name, Numerics string
	Features             driver.Features
	Tier                 Tier
	Tuning
}

// Device runs tensor ops on a driver.
type Device struct {
	driver driver.Driver
	config Config
	// scratch holds buffers that live between the dispatches of one run.
	scratch [scratchKinds]scratchBuffer
	latest  plan
}

// New makes a device on a driver, which stays the caller's.
func New(d driver.Driver, config Config) *Device { return &Device{driver: d, config: config} }

// Info implements tensor.Device.
func (d *Device) Info() tensor.Info {
	// A batch of the default reader should take up to a quarter of a second, and one of a model with
	// the widest rows in use should still fit a buffer.
	const flopsPerToken, widestRowBytes = 270e6, 4 * 16384
	tokens := 512
	for tokens < 16384 && 2*float64(tokens)*flopsPerToken <= d.config.FLOPS/4 &&
		2*tokens*widestRowBytes <= d.config.Features.BufferBytes {
		tokens *= 2
	}
	c := d.config
	return tensor.Info{
		Kind: c.Kind, Name: c.Name, Tier: string(c.Tier), Numerics: c.Numerics + "/" + string(c.Tier),
		BatchTokens: tokens, MemoryBytes: c.Features.MemoryBytes,
		WeightBytes:    formatOn(c.Tier, tensor.Weights{Use: tensor.Product}).weightBytes(),
		FourBitBytes:   fourBits.weightBytes(),
		QuantisedBytes: eightBits.weightBytes(),
	}
}

// variable is the storage of a float32 tensor.
type variable struct{ buffer driver.Buffer }

func bufferOf(t tensor.Tensor) driver.Buffer { return t.Storage().(*variable).buffer }

// at is the index in its buffer of a view's first value.
func at(t tensor.Tensor) int { return t.FirstRow() * t.Cols() }

func (d *Device) newBuffer(bytes int) (driver.Buffer, error) {
	if bytes > d.config.Features.BufferBytes {
		return nil, fmt.Errorf(
			"a buffer of %d bytes is past the device's limit of %d",
			bytes,
			d.config.Features.BufferBytes,
		)
	}
	return d.driver.NewBuffer(bytes)
}

// Alloc implements tensor.Device.
func (d *Device) Alloc(rows, cols int) (tensor.Tensor, error) {
	if err := tensor.CheckShape(rows, cols); err != nil {
		return tensor.Tensor{}, err
	}
	buffer, err := d.newBuffer(4 * rows * cols)
	if err != nil {
		return tensor.Tensor{}, err
	}
	return tensor.New(&variable{buffer}, rows, cols), nil
}

func bytesOf[T float32 | uint32](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

// Write implements tensor.Device.
func (d *Device) Write(t tensor.Tensor, values []float32) error {
	if err := tensor.CheckTransfer(t, values); err != nil || len(values) == 0 {
		return err
	}
	return d.driver.Write(bufferOf(t), 4*at(t), bytesOf(values))
}

// Read implements tensor.Device.
func (d *Device) Read(t tensor.Tensor, values []float32) error {
	if err := tensor.CheckTransfer(t, values); err != nil || len(values) == 0 {
		return err
	}
	return d.driver.Read(bufferOf(t), 4*at(t), bytesOf(values))
}

// Free implements tensor.Device.
func (d *Device) Free(t tensor.Tensor) {
	switch storage := t.Storage().(type) {
	case *variable:
		d.driver.Free(storage.buffer)
	case *constant:
		d.freeConstant(storage)
	}
}

// Close implements tensor.Device. It frees the scratch buffers; closing the driver frees all the rest.
func (d *Device) Close() error {
	for i := range d.scratch {
		d.release(&d.scratch[i])
	}
	return nil
}

// Run implements tensor.Device.
func (d *Device) Run(ctx context.Context, ops []tensor.Op) error {
	p, err := d.plan(ops)
	if err == nil {
		_, err = d.driver.Run(ctx, p.slices(), false)
	}
	return err
}

// Profile implements tensor.Profiler.
func (d *Device) Profile(ctx context.Context, ops []tensor.Op) (tensor.Profile, error) {
	p, err := d.plan(ops)
	if err != nil {
		return tensor.Profile{}, err
	}
	durations, err := d.driver.Run(ctx, p.slices(), true)
	profile := tensor.Profile{Uploaded: 4 * len(p.table)}
	for i, s := range p.steps {
		profile.Steps = append(profile.Steps, tensor.Step{Name: s.name})
		if durations != nil {
			profile.Steps[i].Duration = durations[i]
		}
		if p.dispatches[i].Barrier {
			profile.Barriers++
		}
	}
	return profile, err
}
