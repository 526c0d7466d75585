package gpu

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/shaders"
)

// loweringVersion changes with any change to package lower that could alter results.
const loweringVersion = 3

// kernelsVersion tells this build's kernels from those of any other.
var kernelsVersion = sync.OnceValue(func() string {
	hash := sha256.New()
	names, _ := fs.Glob(shaders.Files, "glsl/*") // embedded files cannot fail
	for _, name := range names {
		text, _ := shaders.Files.ReadFile(name)
		hash.Write(text)
	}
	return fmt.Sprintf("%d-%.8x", loweringVersion, hash.Sum(nil))
})

// candidate is an adapter that has yet to prove itself.
type candidate struct {
	driver.Adapter
	api   string
	index int
	// matrixFailure, unless nil, is why its cooperative matrices are not known.
	matrixFailure error
}

// errAlreadyVetted ends a child's work early, as there is nothing new to try.
var errAlreadyVetted = errors.New("every tier has passed its check before")

// device is a vetted GPU, which owns its driver.
type device struct {
	*lower.Device
	verdicts   []verdict
	passedOver []string // why tiers failed
	// shut closes the driver, and release, if set, the API behind it.
	shut, release func()
}

// Close implements tensor.Device.
func (d *device) Close() error {
	err := d.Device.Close()
	d.shut()
	if d.release != nil {
		d.release()
	}
	return err
}

// allowedTiers lists the tiers that may be tried, or says why there is none.
func (c candidate) allowedTiers(only lower.Tier, disabled []string) ([]lower.Tier, error) {
	if c.Unfit != "" {
		return nil, errors.New(c.Unfit)
	}
	if only == lower.Coopmat && c.matrixFailure != nil {
		return nil, c.matrixFailure
	}
	if slices.Contains(disabled, string(only)) {
		return nil, fmt.Errorf("the %s tier is switched off", only)
	}
	tiers := lower.Tiers(c.Features)
	if only != "" {
		if !slices.Contains(tiers, only) {
			return nil, fmt.Errorf("it has no %s tier, only %v", only, tiers)
		}
		tiers = []lower.Tier{only}
	}
	tiers = slices.DeleteFunc(tiers, func(tier lower.Tier) bool { return slices.Contains(disabled, string(tier)) })
	if len(tiers) == 0 {
		return nil, errors.New("every tier that it could use is switched off")
	}
	return tiers, nil
}

// open vets the tiers that are allowed, and opens the fastest of those that pass.
func (c candidate) open(ctx context.Context, only lower.Tier, options Options, g *guard) (*device, error) {
	tiers, err := c.allowedTiers(only, options.Disabled)
	if err != nil {
		return nil, err
	}
	config := lower.Config{
		Kind: c.api, Name: c.Name, Features: c.Features, Numerics: driverKey(c.api, c.Adapter) + "/" + kernelsVersion(),
	}
	isNew := func(tier lower.Tier) bool { return len(g.memory.Recall(tierKey(config, tier))) == 0 }
	if g.tell != nil && !slices.ContainsFunc(tiers, isNew) {
		return nil, errAlreadyVetted
	}
	pipelinesKey := config.Numerics + "/pipelines"
	var opened driver.Driver
	err = g.try(config.Numerics+"/open", func() (err error) {
		opened, err = c.Open(g.memory.Recall(pipelinesKey))
		return err
	})
	if err != nil {
		return nil, err
	}
	d := &device{shut: func() {
		if pipelines := opened.PipelineCache(); pipelines != nil {
			g.memory.Remember(pipelinesKey, pipelines)
		}
		opened.Close()
	}}
	if only == "" && c.matrixFailure != nil {
		d.passedOver = append(d.passedOver, fmt.Sprintf("the %s tier is left out (%v)", lower.Coopmat, c.matrixFailure))
	}

	v := vetting{driver: opened, config: config, oracle: options.Oracle, guard: g}
	v.run(ctx, tiers)
	d.verdicts = v.verdicts
	d.passedOver = append(d.passedOver, v.passedOver...)
	if len(d.verdicts) == 0 || ctx.Err() != nil {
		d.shut()
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("it failed its check against the CPU (%w)", v.lastFailure))
	}
	best := slices.MaxFunc(d.verdicts, func(a, b verdict) int { return cmp.Compare(a.FLOPS, b.FLOPS) })
	d.Device = v.deviceFor(best.Tier, best.Tuning)
	return d, nil
}
