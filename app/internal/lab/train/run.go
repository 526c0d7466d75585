package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/probe"
)

// Pooling is how a head pools a line's tokens.
type Pooling = probe.Pooling

// UseShippedProbe gives an engine the shipped probe to adapt, unless that does not fit its model.
func UseShippedProbe(ctx context.Context, eng *engine.Engine) error {
	err := eng.UseProbe(ctx, engine.ShippedProbe, probe.ShippedFor(eng.Backbone()))
	if errors.Is(err, probe.ErrOtherReader) {
		return nil
	}
	return err
}

// Exclude leaves out the projects of some bugs, and near-duplicates of their code. It says what it did, for a recipe.
func Exclude(bugs, excluded []corpus.Bug) (kept []corpus.Bug, summary string) {
	reserved := corpus.Reserve(excluded)
	others := slices.DeleteFunc(slices.Clone(bugs), reserved.HasProject)
	kept = slices.DeleteFunc(slices.Clone(others), reserved.HasText)
	return kept, fmt.Sprintf("checked against %d excluded bugs: left out %d of their projects, and %d near-duplicates",
		len(excluded), len(bugs)-len(others), len(others)-len(kept))
}

// Outcome is a trained probe.
type Outcome struct {
	Probe *probe.Probe
	// Comparison is with the probe that was adapted, and nil for a new one.
	Comparison *Comparison
}

// Run adapts the engine's probe, or makes a new one if it has none.
func Run(ctx context.Context, eng *engine.Engine, bugs []corpus.Bug, options Options) (Outcome, error) {
	if eng.Probe() == nil {
		trained, err := New(ctx, eng, bugs, options)
		return Outcome{Probe: trained}, err
	}
	trained, comparison, err := Adapt(ctx, eng, bugs, options)
	return Outcome{Probe: trained, Comparison: &comparison}, err
}
