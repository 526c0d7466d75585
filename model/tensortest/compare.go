// Package tensortest checks a device against an oracle, op by op. Tests run all its cases, and the
// product runs SelfCheck before it trusts a device. It imports tensor.
package tensortest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"bugmap/model/tensor"
)

// Tolerance bounds the error of each value, as a share of its own size plus the root mean square of
// the result. The root mean square of the errors must stay under a third of it.
type Tolerance struct {
	// Float is for cases that only use float32 tensors.
	Float float64
	// Attention is for cases with attention, whose operands a device may round to 16 bits.
	Attention float64
	// Packed is for cases that multiply by constants, which a device may quantise.
	Packed float64
}

// Case is one list of ops on seeded random inputs.
type Case struct {
	Name  string
	build func(f *fixture) []tensor.Op
}

// Compare runs the case on both devices and reports the first difference. Inputs, and the
// rows around every tensor, must be unchanged to the bit.
func (c Case) Compare(ctx context.Context, device, oracle tensor.Device, tolerance Tolerance) error {
	want, err := c.run(ctx, oracle)
	if err != nil {
		return fmt.Errorf("%s, on the oracle: %w", c.Name, err)
	}
	got, err := c.run(ctx, device)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	limit := tolerance.Float
	if want.attends {
		limit = tolerance.Attention
	}
	if want.packed {
		limit = tolerance.Packed
	}
	for i, variable := range want.variables {
		if err := variable.compare(got.variables[i].after, limit); err != nil {
			return fmt.Errorf("%s gave wrong numbers: tensor %d: %w", c.Name, i, err)
		}
	}
	return nil
}

// SelfCheck runs a few small cases that between them reach every kernel of a forward pass.
func SelfCheck(ctx context.Context, device, oracle tensor.Device, tolerance Tolerance) error {
	for _, c := range quickCases() {
		if err := c.Compare(ctx, device, oracle, tolerance); err != nil {
			return err
		}
	}
	return nil
}

func (c Case) run(ctx context.Context, device tensor.Device) (*fixture, error) {
	f := newFixture(device)
	defer f.free()
	ops := c.build(f)
	if f.err != nil {
		return nil, f.err
	}
	if err := device.Run(ctx, ops); err != nil {
		return nil, err
	}
	for _, v := range f.variables {
		v.after = make([]float32, len(v.before))
		if err := device.Read(v.whole, v.after); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// compare checks got against v, which is the oracle's result.
func (v *variable) compare(got []float32, limit float64) error {
	cols := v.whole.Cols()
	mismatch := func(i int) error {
		return fmt.Errorf("row %d, column %d is %g, not %g", i/cols-guardRows, i%cols, got[i], v.after[i])
	}
	written := !slices.Equal(v.before, v.after)
	var approximate []int
	var wantSquares, errorSquares float64
	for i, want := range v.after {
		switch {
		case math.IsNaN(float64(want)): // discarded
		case !written, v.isGuard(i), v.holdsLogProbs && i%cols == tensor.BestToken:
			if got[i] != want {
				return mismatch(i)
			}
		default:
			approximate = append(approximate, i)
			wantSquares += float64(want) * float64(want)
			errorSquares += float64(got[i]-want) * float64(got[i]-want)
		}
	}
	rms := math.Sqrt(wantSquares / float64(len(approximate)))
	for _, i := range approximate {
		want := float64(v.after[i])
		if !(math.Abs(float64(got[i])-want) <= limit*(rms+math.Abs(want))) {
			return mismatch(i)
		}
	}
	if math.Sqrt(errorSquares) > limit/3*math.Sqrt(wantSquares) {
		return errors.New("every value is a little off")
	}
	return nil
}
