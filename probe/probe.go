// Package probe turns a reader's hidden states into scores for lines, and learns to do so. It imports
// tensor and safetensors.
//
// A probe has two kinds of part. BAP learns from buggy-or-clean labels alone, and its attention points
// at tokens. The line heads learn from faulty lines, and their logits are averaged. A portable probe has line
// heads alone, and they see only the text and the reader's predictions, so it serves any reader.
// Either kind may also have a prior, which knows from text alone what lines tend to be fixed.
package probe

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"bugmap/probe/internal/tape"
)

// Probe is trained weights, and all that is needed to use them.
type Probe struct {
	Backbone    Backbone    `json:"backbone"`
	Design      Design      `json:"design"`
	Calibration Calibration `json:"calibration"`
	// Recipe says, for people, how it was trained.
	Recipe string `json:"recipe"`
	// Prior may be nil. Training leaves it as it is.
	Prior       *Prior `json:"-"`
	PriorRecipe string `json:"prior_recipe,omitempty"`

	// shared is not learnt by descent: the scale of the states, and the canary's states.
	shared weights
	// parts holds BAP, and then each line head.
	parts []weights
}

type weights map[string]tape.Matrix

// Design is the shape of a probe.
type Design struct {
	// Depth is the number of the reader's layers after which states are taken.
	Depth   int     `json:"depth"`
	Heads   int     `json:"heads"`
	Pooling Pooling `json:"pooling"`
	// AdaptedLayers, unless zero, is how many more of the reader's layers each head runs, with LoRA adapters.
	AdaptedLayers int `json:"adapted_layers"`
	// Portable means that it takes no hidden states, and has no BAP.
	Portable bool `json:"portable,omitempty"`
}

// Pooling is how a line head makes one vector of a line's tokens.
type Pooling string

// The kinds of pooling.
const (
	// PoolMixed takes the mean, the maximum, the first and the last together.
	PoolMixed Pooling = "mixed"
	PoolSum   Pooling = "sum"
	PoolMean  Pooling = "mean"
	PoolLast  Pooling = "last"
	// PoolNewline is LLMAO's head, as a baseline: it sees the state at each line's end, and nothing else.
	PoolNewline Pooling = "newline"
)

// Calibration combines the line heads, BAP and surprisal. It is fitted on bugs that the parts never learnt from.
type Calibration struct {
	// A line's rate is that of fixes, plus Slips times that of planted faults.
	Slips float64 `json:"slips"`
	// Prior is the prior's share, from 0 to 1, in the log of the rate of fixes. The line heads have the rest.
	Prior float64 `json:"prior,omitempty"`
	// Within a function, a line's share of the score is this mixture of its share by each of the three.
	Head      float64 `json:"head"`
	BAP       float64 `json:"bap"`
	Surprisal float64 `json:"surprisal"`
	// Suspicion gives the log of how much likelier a function is to be fixed than a typical one. Its
	// factors are for 1, the log of the heads' summed rates, BAP's logit, and the log of its length.
	Suspicion [4]float64 `json:"suspicion"`
	// RankRates says how often, in a function with a bug, the line of rank i+1 is a faulty one.
	RankRates []float64 `json:"rank_rates"`
}

// Part is BAP, or a line head counted from 1.
type Part int

// BAP is the attention probe.
const BAP Part = 0

// String names the part.
func (p Part) String() string {
	if p == BAP {
		return "bap"
	}
	return fmt.Sprint("head", int(p))
}

// maxHeads bounds what a file can ask for.
const maxHeads = 16

// Check reports a design that a reader cannot have.
func (d Design) Check(b Backbone) error {
	switch {
	case d.Heads < 1 || d.Heads > maxHeads:
		return fmt.Errorf("a probe has from 1 to %d line heads, not %d", maxHeads, d.Heads)
	case !slices.Contains([]Pooling{PoolMixed, PoolSum, PoolMean, PoolLast, PoolNewline}, d.Pooling):
		return fmt.Errorf("there is no pooling %q", d.Pooling)
	case d.Portable && (d.Depth != 0 || d.AdaptedLayers != 0 || d.Pooling == PoolNewline):
		return errors.New("a portable probe takes no hidden states, so it has no depth, adapters or newline pooling")
	case min(d.Depth, d.AdaptedLayers) < 0 || d.Depth > b.Layers-d.AdaptedLayers:
		return fmt.Errorf(
			"a reader of %d layers has no %d layers to adapt after the first %d",
			b.Layers,
			d.AdaptedLayers,
			d.Depth,
		)
	}
	return nil
}

// Parts lists the line heads, and then BAP if the design has it.
func (d Design) Parts() (parts []Part) {
	for head := range d.Heads {
		parts = append(parts, Part(head+1))
	}
	if !d.Portable {
		parts = append(parts, BAP)
	}
	return parts
}

func untrainedParts(d Design) (parts []weights) {
	for range 1 + d.Heads {
		parts = append(parts, weights{})
	}
	return parts
}

// Clone makes a copy to train further.
func (p *Probe) Clone() *Probe {
	clone := *p
	clone.parts = nil
	for _, part := range p.parts {
		part = maps.Clone(part)
		for name, matrix := range part {
			matrix.Values = slices.Clone(matrix.Values)
			part[name] = matrix
		}
		clone.parts = append(clone.parts, part)
	}
	return &clone
}

// Forget resets a part to its untrained state.
func (p *Probe) Forget(part Part) { p.parts[part] = weights{} }
