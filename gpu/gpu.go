// Package gpu finds, checks and opens GPUs as tensor devices, through Vulkan or OpenGL.
// It imports tensor, tensortest, shaders and child.
package gpu

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bugmap/model/tensor"
)

// ErrNoGPU means that, with no selector given, there was no real GPU to try.
var ErrNoGPU = errors.New("there is no GPU")

// ErrSelector means that a selector is not well formed.
var ErrSelector = errors.New("write vulkan or gl, then perhaps :INDEX, then perhaps /baseline, /half, /dot or /coopmat")

// Options say which GPU to open, and how to check it.
type Options struct {
	// Selector is API[:INDEX][/TIER], such as "vulkan", "vulkan:1/half" or "gl". Empty, it means the
	// best real GPU of any API. A software device is only taken when its API is named.
	Selector string
	// Disabled lists APIs and tiers that must not be used.
	Disabled []string
	// Oracle is what a device must agree with before it is first used. It is required.
	Oracle tensor.Device
	// Memory, if set, spares a device and driver from being checked, timed and compiled for again.
	Memory Memory
	// Notice, if set, is told when a better device or tier was passed over because it failed.
	Notice func(message string)
}

// Memory keeps small results between runs. It may forget them at any time.
type Memory interface {
	Recall(key string) []byte
	Remember(key string, value []byte)
}

// Open returns the best device that the selector allows and that agrees with the oracle.
func Open(ctx context.Context, options Options) (tensor.Device, error) {
	if _, err := parseSelector(options.Selector); err != nil {
		return nil, err
	}
	g := newGuard(options.Memory)
	if err := g.tryInChild(ctx, request{Selector: options.Selector, Disabled: options.Disabled}); err != nil {
		return nil, err
	}
	return openBest(ctx, options, g)
}

func openBest(ctx context.Context, options Options, g *guard) (tensor.Device, error) {
	wanted, err := parseSelector(options.Selector)
	if err != nil {
		return nil, err
	}
	var failures []string
	for _, api := range apis {
		if wanted.api != "" && wanted.api != api.name {
			continue
		}
		found, err := api.search(ctx, options.Disabled, g)
		if err != nil {
			if wanted.api != "" || isFault(err) {
				failures = append(failures, err.Error())
			}
			continue
		}
		for _, c := range found.candidates(wanted) {
			d, err := c.open(ctx, wanted.tier, options, g)
			if errors.Is(err, errAlreadyVetted) {
				found.release()
				return nil, err
			}
			if err != nil {
				failures = append(failures, fmt.Sprintf("%s: %v", c.Name, err))
				continue
			}
			d.release = found.release
			failures = append(failures, d.passedOver...)
			if len(failures) > 0 && options.Notice != nil {
				options.Notice(
					fmt.Sprintf("%s; using %s with the %s tier", strings.Join(failures, "; "), c.Name, d.Info().Tier),
				)
			}
			return d, nil
		}
		found.release()
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(failures) > 0:
		return nil, errors.New(strings.Join(failures, "; "))
	case wanted.api != "":
		return nil, fmt.Errorf("there is no device %s", options.Selector)
	}
	return nil, ErrNoGPU
}
