// Package reference is the oracle: every op as the plainest loop, summed in float64.
// It imports tensor and memory.
package reference

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"bugmap/model/cpu/internal/memory"
	"bugmap/model/tensor"
)

// Device is the reference device.
type Device struct {
	memory.Host
	// Name is the processor's.
	Name string
}

// Info implements tensor.Device.
func (d Device) Info() tensor.Info {
	return tensor.Info{
		Kind:        "reference",
		Name:        d.Name,
		Tier:        "float32",
		Numerics:    "reference/1",
		BatchTokens: 256,
		WeightBytes: 4,
	}
}

// Load implements tensor.Device. Constants become ordinary float32 values.
func (Device) Load(weights tensor.Weights) (tensor.Tensor, error) {
	if err := weights.Check(); err != nil {
		return tensor.Tensor{}, err
	}
	values := make([]float32, weights.Rows*weights.Cols)
	for row := range weights.Rows {
		weights.DecodeRow(values[row*weights.Cols:], row)
	}
	return tensor.NewConstant(&values, weights), nil
}

// Free implements tensor.Device. The garbage collector does the work.
func (Device) Free(tensor.Tensor) {}

// Close implements tensor.Device.
func (Device) Close() error { return nil }

// Run implements tensor.Device.
func (Device) Run(ctx context.Context, ops []tensor.Op) error {
	if err := tensor.Check(ops); err != nil {
		return err
	}
	for _, op := range ops {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := Apply(op); err != nil {
			return err
		}
	}
	return nil
}

// Apply executes one checked op on float32 tensors in main memory.
func Apply(op tensor.Op) error {
	switch op := op.(type) {
	case tensor.Gather:
		gather(op)
	case tensor.CopyRows:
		copy(memory.Values(op.Out), memory.Values(op.In))
	case tensor.Add:
		add(op)
	case tensor.RMSNorm:
		rmsNorm(op)
	case tensor.SwiGLU:
		swiGLU(op)
	case tensor.MatMul:
		matMul(op)
	case tensor.RoPE:
		rope(op)
	case tensor.Attention:
		attention(op)
	case tensor.Pool:
		pool(op)
	case tensor.LogProbs:
		logProbs(op)
	case tensor.Discard:
		poison(op.X)
	default:
		return fmt.Errorf("the CPU cannot run %T", op)
	}
	return nil
}

// eachRow spreads independent rows over the cores, which keeps the oracle usable on a real model.
func eachRow(rows int, work func(row int)) {
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range min(workers, rows) {
		group.Go(func() {
			for row := first; row < rows; row += workers {
				work(row)
			}
		})
	}
	group.Wait()
}
