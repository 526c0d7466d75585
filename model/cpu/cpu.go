// Package cpu opens the two CPU devices: a tuned one for work, and a plain one as the oracle.
// It imports tensor, tensortest and its own internal packages.
package cpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"bugmap/model/cpu/internal/kernel"
	"bugmap/model/cpu/internal/reference"
	"bugmap/model/cpu/internal/tuned"
	"bugmap/model/tensor"
	"bugmap/model/tensortest"
)

// tolerance is how far the tuned device may be from the reference. Its 8-bit products are off by
// about 1% of a typical value, and its 16-bit attention by a tenth of that.
var tolerance = tensortest.Tolerance{Float: 1e-4, Attention: 5e-3, Packed: 0.09}

// Options choose how the tuned device runs. The zero value is the fastest.
type Options struct {
	// Threads defaults to one per core.
	Threads int
	// Tier is one of Tiers, and defaults to the first that passes its self-check.
	Tier string
	// Notice, if set, is told of each tier that failed its self-check.
	Notice func(message string)
}

// Reference returns the oracle: plain loops, float32 storage, float64 sums.
func Reference() tensor.Device { return reference.Device{Name: processorName()} }

// Tiers names the kernel sets that this processor runs, fastest first.
func Tiers() []string {
	var names []string
	for _, set := range kernel.Supported() {
		names = append(names, set.Name)
	}
	return names
}

// Open returns the tuned device, once its kernels have agreed with the reference.
func Open(ctx context.Context, options Options) (tensor.Device, error) {
	return openFirstWorking(ctx, kernel.Supported(), options, tolerance)
}

func openFirstWorking(
	ctx context.Context,
	sets []*kernel.Set,
	options Options,
	tolerance tensortest.Tolerance,
) (tensor.Device, error) {
	threads := runtime.GOMAXPROCS(0)
	if options.Threads > 0 {
		threads = min(options.Threads, threads)
	}
	var failures []error
	for _, set := range sets {
		if options.Tier != "" && options.Tier != set.Name {
			continue
		}
		device := tuned.New(processorName(), set, threads)
		err := tensortest.SelfCheck(ctx, device, Reference(), tolerance)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil {
			return device, nil
		}
		err = fmt.Errorf("the %s kernels failed their self-check: %w", set.Name, err)
		failures = append(failures, err)
		if options.Notice != nil {
			options.Notice(err.Error())
		}
	}
	if len(failures) == 0 {
		return nil, fmt.Errorf("this processor has no tier %q: it has %s", options.Tier, strings.Join(Tiers(), ", "))
	}
	return nil, errors.Join(failures...)
}

func processorName() string {
	return cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), runtime.GOARCH+" processor")
}
