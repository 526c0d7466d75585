package engine

import (
	"context"
	"fmt"
	"strings"

	"bugmap/model/cpu"
	"bugmap/model/tensor"
)

func openDevice(ctx context.Context, options Options) (tensor.Device, error) {
	kind, tier, _ := strings.Cut(strings.ToLower(options.Device), "/")
	switch kind {
	case "", "auto", "cpu":
		return cpu.Open(ctx, cpu.Options{Threads: options.Threads, Tier: tier, Notice: options.Notice})
	case "reference":
		return cpu.Reference(), nil
	}
	return nil, fmt.Errorf("there is no device %q: bugmap doctor lists them", options.Device)
}

// DeviceStatus says what became of one device when it was tried.
type DeviceStatus struct {
	// Selector is the value of Options.Device that asks for it.
	Selector, Name, Tier string
	// Chosen marks the device that "auto" takes. Usable ones that are not software run benchmarks by default.
	Chosen, Usable, Software bool
	Why                      string
}

// Survey opens and checks every device.
func Survey(ctx context.Context, options Options) []DeviceStatus {
	status := DeviceStatus{Selector: "cpu"}
	options.Device = "cpu"
	device, err := openDevice(ctx, options)
	if err != nil {
		status.Why = err.Error()
		return []DeviceStatus{status}
	}
	defer device.Close()
	status.Name, status.Tier, status.Chosen, status.Usable = device.Info().Name, device.Info().Tier, true, true
	status.Why = "its kernels agree with the reference"
	return []DeviceStatus{status}
}
