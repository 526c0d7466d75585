package probe

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"bugmap/probe/internal/tape"
)

// Canary is a fixed text whose hidden states identify the reader that a probe was trained on.
const Canary = "def mean(values):\n    if len(values) <= 0:\n        return None\n    return sum(values) / " +
	"len(values)\n"

// minSimilarity is between what quantising a reader does to the canary's states, and what fine-tuning does.
const minSimilarity = 0.95

// ErrOtherReader means that a probe was trained on the states of another model.
var ErrOtherReader = errors.New("it was trained for another reader")

// Backbone is the reader that a probe was trained on.
type Backbone struct {
	// Name is for messages only.
	Name       string `json:"name"`
	Layers     int    `json:"layers"`
	Width      int    `json:"width"`
	Vocabulary int    `json:"vocabulary"`
	// CanaryTokens is the Canary, as the reader's tokenizer encodes it.
	CanaryTokens []int32 `json:"canary_tokens"`
	// Level is the reader's mean surprisal at a token of LevelText. Only a portable probe has it.
	Level float64 `json:"level,omitempty"`
}

// The shared matrices.
const (
	gainName   = "states.gain"   // after an RMSNorm with it, every column has a spread of 1
	offsetName = "states.offset" // and adding this gives it a mean of 0
	canaryName = "states.canary"
)

// New makes an untrained probe. It takes the reader's states for the Canary, and for a sample of the
// code that it will learn from, which sets their scale.
func New(backbone Backbone, design Design, canary []float32, sample []Reading) (*Probe, error) {
	if err := design.Check(backbone); err != nil {
		return nil, err
	}
	width, count := backbone.Width, 0.0
	sums := make([]float64, width)
	squares := make([]float64, width)
	for _, reading := range sample {
		states, err := reading.States()
		if err != nil {
			return nil, err
		}
		values := states.appendTo(nil, width)
		for _, token := range reading.Tokens {
			for i, value := range unitRMS(values[int(token.Row)*width:][:width]) {
				sums[i] += value
				squares[i] += value * value
			}
			count++
		}
	}
	if count == 0 || len(canary) != width*len(backbone.CanaryTokens) {
		return nil, errors.New("a new probe needs the states of some code, and of each token of the canary")
	}
	gain := make([]float32, width)
	offset := make([]float32, width)
	for i := range gain {
		mean := sums[i] / count
		spread := math.Sqrt(squares[i]/count - mean*mean + 1e-4)
		gain[i] = float32(1 / spread)
		offset[i] = float32(-mean / spread)
	}
	p := &Probe{Backbone: backbone, Design: design, shared: weights{
		gainName: {Rows: 1, Cols: width, Values: gain}, offsetName: {Rows: 1, Cols: width, Values: offset},
		canaryName: tape.Matrix{Rows: len(backbone.CanaryTokens), Cols: width, Values: canary},
	}}
	p.parts = untrainedParts(design)
	return p, nil
}

func unitRMS(row []float32) []float64 {
	squares := 1e-10
	scaled := make([]float64, len(row))
	for _, value := range row {
		squares += float64(value) * float64(value)
	}
	scale := 1 / math.Sqrt(squares/float64(len(row)))
	for i, value := range row {
		scaled[i] = scale * float64(value)
	}
	return scaled
}

// CheckShape is the quick check of a reader: its shape and its tokenizer.
func (p *Probe) CheckShape(reader Backbone) error {
	own := p.Backbone
	switch {
	case reader.Layers != own.Layers || reader.Width != own.Width || reader.Vocabulary != own.Vocabulary:
		return fmt.Errorf(
			"%w, %s, which has %d layers of width %d and %d tokens, not %d of width %d and %d",
			ErrOtherReader,
			own.Name,
			own.Layers,
			own.Width,
			own.Vocabulary,
			reader.Layers,
			reader.Width,
			reader.Vocabulary,
		)
	case !slices.Equal(reader.CanaryTokens, own.CanaryTokens):
		return fmt.Errorf("%w, %s, which has another tokenizer", ErrOtherReader, own.Name)
	}
	return nil
}

// CheckStates follows CheckShape. Given a reader's states for the Canary, at the probe's depth, it
// accepts a quantised copy of the probe's own reader, and refuses a fine-tuned one.
func (p *Probe) CheckStates(canary []float32) error {
	own, width := p.shared[canaryName].Values, p.Backbone.Width
	if len(canary) != len(own) {
		return fmt.Errorf("%w: it needs %d values for its canary, not %d", ErrOtherReader, len(own), len(canary))
	}
	// Raw states are all alike, as a few columns dwarf the rest.
	standard := func(i int, value float64) float64 {
		return value*float64(p.shared[gainName].Values[i]) + float64(p.shared[offsetName].Values[i])
	}
	var along, ownSquares, theirSquares float64
	for start := 0; start < len(own); start += width {
		theirs := unitRMS(canary[start:][:width])
		for i, value := range unitRMS(own[start:][:width]) {
			a := standard(i, value)
			b := standard(i, theirs[i])
			along += a * b
			ownSquares += a * a
			theirSquares += b * b
		}
	}
	if similarity := along / math.Sqrt(ownSquares*theirSquares); !(similarity >= minSimilarity) {
		return fmt.Errorf(
			"%w, %s: this one has the same shape but other weights (its states are %.2f alike, and %.2f is needed)",
			ErrOtherReader,
			p.Backbone.Name,
			similarity,
			minSimilarity,
		)
	}
	return nil
}
