package gpu

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/lower"
	"bugmap/model/tensor"
	"bugmap/model/tensortest"
)

// toleranceOf says how far a tier may be from the oracle. Operands of products are halves or bytes, and Vulkan
// promises a sine only to 2^-11.
func toleranceOf(tier lower.Tier) tensortest.Tolerance {
	tolerance := tensortest.Tolerance{Float: 2e-3, Attention: 1e-2, Packed: 1e-2}
	if tier == lower.Dot {
		tolerance.Packed = 0.09
	}
	return tolerance
}

// verdict says that a tier agreed with the oracle, and how fast it multiplied.
type verdict struct {
	Tier lower.Tier
	lower.Tuning
}

// tierKey names a tier's step for the guard, and its verdict in memory.
func tierKey(config lower.Config, tier lower.Tier) string {
	return config.Numerics + "/" + string(tier)
}

// vetting checks and times the tiers of an open driver.
type vetting struct {
	driver driver.Driver
	config lower.Config
	oracle tensor.Device
	guard  *guard

	verdicts    []verdict
	passedOver  []string // why tiers failed
	lastFailure error
}

// run finds the verdicts, or recalls them. Wrong numbers are not remembered: they may have come of a busy moment.
func (v *vetting) run(ctx context.Context, tiers []lower.Tier) {
	hasNew := false
	for _, tier := range tiers {
		found, key := verdict{Tier: tier}, tierKey(v.config, tier)
		if json.Unmarshal(v.guard.memory.Recall(key), &found.Tuning) != nil {
			err := v.guard.try(key, func() error { return v.tuneAndCheck(ctx, &found) })
			if err != nil {
				v.passOver(tier, err)
				continue
			}
			hasNew = true
		}
		v.verdicts = append(v.verdicts, found)
	}
	if !hasNew {
		return
	}
	v.timeAgain(ctx)
	for _, found := range v.verdicts {
		remembered, _ := json.Marshal(found.Tuning) // it is plain data
		v.guard.memory.Remember(tierKey(v.config, found.Tier), remembered)
	}
}

func (v *vetting) passOver(tier lower.Tier, why error) {
	v.passedOver = append(v.passedOver, fmt.Sprintf("the %s tier failed its check (%v)", tier, why))
	v.lastFailure = why
}

func (v *vetting) deviceFor(tier lower.Tier, tuning lower.Tuning) *lower.Device {
	config := v.config
	config.Tier = tier
	config.Tuning = tuning
	return lower.New(v.driver, config)
}

// tuneAndCheck tunes first, so that the kernels that are compared with the oracle are those that will run.
func (v *vetting) tuneAndCheck(ctx context.Context, found *verdict) (err error) {
	tuned := v.deviceFor(found.Tier, lower.Tuning{})
	defer tuned.Close()
	found.Tuning, err = tuned.Tune(ctx)
	if err != nil {
		return err
	}
	// Small products take the small tile, whichever was chosen. With no rate, a device keeps to the one that it is given.
	for _, size := range slices.Compact([]lower.TileSize{found.Tile, lower.SmallTile}) {
		d := v.deviceFor(found.Tier, lower.Tuning{Tile: size})
		err := tensortest.SelfCheck(ctx, d, v.oracle, toleranceOf(found.Tier))
		d.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// timeAgain times the tiers by turns, until each repeats its best rate. An idle GPU can run at a fifth of its clock, and
// take a second of work to raise it. So a tier that was tuned after a pause may have seemed the slowest.
func (v *vetting) timeAgain(ctx context.Context) {
	const mostTurns, noise = 10, 1.25
	for range mostTurns {
		isSteady := true
		var passed []verdict
		for _, found := range v.verdicts {
			rate, err := v.rate(ctx, found)
			if err != nil {
				v.passOver(found.Tier, err)
				continue
			}
			isSteady = isSteady && rate < noise*found.FLOPS && found.FLOPS < noise*rate
			found.FLOPS = max(found.FLOPS, rate)
			passed = append(passed, found)
		}
		v.verdicts = passed
		if isSteady {
			return
		}
	}
}

func (v *vetting) rate(ctx context.Context, found verdict) (flops float64, err error) {
	d := v.deviceFor(found.Tier, found.Tuning)
	defer d.Close()
	err = v.guard.try(tierKey(v.config, found.Tier), func() (err error) {
		flops, err = d.Rate(ctx)
		return err
	})
	return flops, err
}
