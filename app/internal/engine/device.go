package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"bugmap/app/internal/store/cache"
	"bugmap/gpu"
	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

// gpuFailure is a GPU that could not be opened. The CPU can stand in for it.
type gpuFailure struct{ error }

var disableNames = []string{
	"vulkan",
	"gl",
	"coopmat",
	"dot",
	"half",
	"baseline",
	"avx512-vnni",
	"avx-vnni",
	"avx512",
	"avx2",
	"neon-dot",
	"neon",
	"portable",
}

// disabled lists the APIs and tiers that the user has switched off.
func disabled() []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(os.Getenv("BUGMAP_DISABLE")), ",", " "))
}

func checkDisabled() error {
	for _, name := range disabled() {
		if !slices.Contains(disableNames, name) {
			return fmt.Errorf("BUGMAP_DISABLE names %q: choose from %s", name, strings.Join(disableNames, ", "))
		}
	}
	return nil
}

// openDevice opens exactly the device that the options name.
func openDevice(ctx context.Context, options Options) (tensor.Device, error) {
	if err := checkDisabled(); err != nil {
		return nil, err
	}
	selector := strings.ToLower(options.Device)
	switch kind, tier, _ := strings.Cut(selector, "/"); {
	case kind == "cpu":
		return openCPU(ctx, options, tier)
	case selector == "reference":
		return cpu.Reference(), nil
	case selector == "auto":
		selector = ""
	}
	device, err := gpu.Open(ctx, gpuOptions(options, selector))
	switch {
	case errors.Is(err, gpu.ErrNoGPU):
		return openCPU(ctx, options, "")
	case errors.Is(err, gpu.ErrSelector):
		return nil, fmt.Errorf(
			"there is no device %q: choose auto, cpu, reference, or a GPU that `bugmap doctor` lists",
			options.Device,
		)
	case err != nil && ctx.Err() == nil:
		return nil, gpuFailure{err}
	}
	return device, err
}

func openCPU(ctx context.Context, options Options, tier string) (tensor.Device, error) {
	if tiers := cpu.Tiers(); tier == "" && slices.Contains(disabled(), tiers[0]) {
		allowed := slices.IndexFunc(tiers, func(tier string) bool { return !slices.Contains(disabled(), tier) })
		if allowed < 0 {
			return nil, errors.New("BUGMAP_DISABLE switches off every tier of the CPU")
		}
		tier = tiers[allowed]
	}
	return cpu.Open(ctx, cpu.Options{Threads: options.Threads, Tier: tier, Notice: options.Notice})
}

func gpuOptions(options Options, selector string) gpu.Options {
	return gpu.Options{
		Selector: selector,
		Disabled: disabled(),
		Oracle:   cpu.Reference(),
		Memory:   gpuMemory{options.Cache},
		Notice:   options.Notice,
	}
}

// gpuMemory keeps what is known of GPUs in the cache.
type gpuMemory struct{ store *cache.Store }

func (m gpuMemory) Recall(key string) []byte {
	value, _ := m.store.Get(cache.KeyOf("gpu", key))
	return value
}

func (m gpuMemory) Remember(key string, value []byte) {
	_ = m.store.Put(cache.KeyOf("gpu", key), value) // it only costs the next run a check
}

// Survey opens and checks every device, the CPU last. If Open would refuse them all, none is chosen, and one more
// status says why.
func Survey(ctx context.Context, options Options) []gpu.Status {
	statuses := gpu.Survey(ctx, gpuOptions(options, ""))
	statuses = append(
		statuses,
		surveyCPU(ctx, options, slices.ContainsFunc(statuses, func(s gpu.Status) bool { return s.Chosen })),
	)
	if err := checkDisabled(); err != nil {
		for i := range statuses {
			statuses[i].Chosen = false
		}
		return append(statuses, gpu.Status{Selector: "auto", Why: err.Error()})
	}
	return statuses
}

func surveyCPU(ctx context.Context, options Options, hasGPU bool) gpu.Status {
	device, err := openCPU(ctx, options, "")
	if err != nil {
		return gpu.Status{Selector: "cpu", Why: err.Error()}
	}
	defer device.Close()
	status := gpu.Status{Selector: "cpu", Name: device.Info().Name, Tier: device.Info().Tier, Usable: true}
	status.Chosen, status.Why = true, "no real GPU is usable; agrees with the reference"
	if hasGPU {
		status.Chosen, status.Why = false, "used if the GPU fails; agrees with the reference"
	}
	return status
}
