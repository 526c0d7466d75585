// Package tuned is the fast CPU device: integer products on packed weights, vector kernels for the
// rest, on all cores. It imports tensor, memory, kernel, and reference for the ops that cost nothing.
package tuned

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/memory"
	"bugmap/model/cpu/internal/reference"
	"bugmap/model/tensor"
)

// Device is the tuned device. What it computes for a row depends neither on the other sequences in
// the batch nor on the number of threads, so cached and fresh scores agree exactly.
type Device struct {
	memory.Host
	name      string
	kernels   *kernel.Set
	team      *team
	constants map[*constant]struct{}
	// mapped has the memory of each large tensor, by its storage.
	mapped map[*[]float32]mmap.MMap

	// Buffers that the whole team shares, kept between ops.
	input    quantized
	panels   []float32
	pairs    []int32
	rotation rotation
}

// New makes a device for the processor of the given name.
func New(name string, kernels *kernel.Set, threads int) *Device {
	return &Device{
		name: name, kernels: kernels, team: newTeam(threads),
		constants: map[*constant]struct{}{}, mapped: map[*[]float32]mmap.MMap{},
	}
}

// Info implements tensor.Device.
func (d *Device) Info() tensor.Info {
	info := tensor.Info{
		Kind: "cpu", Name: d.name, Tier: d.kernels.Name, Numerics: "cpu/4/" + d.kernels.Name,
		BatchTokens: min(max(256*d.team.size(), 512), 2048), WeightBytes: 1,
	}
	if d.kernels.HasFourBit() {
		info.FourBitBytes = fourBitBytes
	}
	return info
}

// Close implements tensor.Device.
func (d *Device) Close() error {
	for c := range d.constants {
		d.release(c)
	}
	for values := range d.mapped {
		d.unmap(values)
	}
	return nil
}

// Run implements tensor.Device.
func (d *Device) Run(ctx context.Context, ops []tensor.Op) error {
	return d.run(ctx, ops, func([]tensor.Op) {})
}

// Profile implements tensor.Profiler.
func (d *Device) Profile(ctx context.Context, ops []tensor.Op) (profile tensor.Profile, err error) {
	d.team.steps = 0
	start := time.Now()
	err = d.run(ctx, ops, func(fused []tensor.Op) {
		var names []string
		for _, op := range fused {
			names = append(names, reflect.TypeOf(op).Name())
		}
		if _, free := fused[0].(tensor.Discard); !free {
			profile.Steps = append(
				profile.Steps,
				tensor.Step{Name: strings.Join(slices.Compact(names), "+"), Duration: time.Since(start)},
			)
		}
		start = time.Now()
	})
	profile.Barriers = d.team.steps
	return profile, err
}

// run calls done after each run of ops that it executed as one.
func (d *Device) run(ctx context.Context, ops []tensor.Op, done func(fused []tensor.Op)) error {
	if err := tensor.Check(ops); err != nil {
		return err
	}
	defer d.team.gather()()
	for len(ops) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		count := d.project(ops)
		if count == 0 {
			if err := d.apply(ops[0]); err != nil {
				return err
			}
			count = 1
		}
		done(ops[:count])
		ops = ops[count:]
	}
	return nil
}

func (d *Device) apply(op tensor.Op) error {
	switch op := op.(type) {
	case tensor.Gather:
		if !op.Table.IsConstant() {
			return reference.Apply(op)
		}
		d.lookUp(op)
	case tensor.Add:
		d.add(op)
	case tensor.RMSNorm:
		d.rmsNorm(op)
	case tensor.SwiGLU:
		d.swiGLU(op)
	case tensor.MatMul:
		d.matMulFloat(op)
	case tensor.RoPE:
		d.rope(op)
	case tensor.Attention:
		d.attention(op)
	case tensor.LogProbs:
		d.logProbs(op)
	case tensor.Pool:
		d.pool(op)
	case tensor.Discard:
	default:
		return reference.Apply(op)
	}
	return nil
}
