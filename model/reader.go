package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"bugmap/model/internal/transformer"
	"bugmap/model/tensor"
)

// ErrNotFinite means that a device returned a NaN or an infinity.
var ErrNotFinite = errors.New("a result is not a finite number")

// Reader is a model loaded on a device. It serves one goroutine at a time.
type Reader struct {
	model       *Model
	device      tensor.Device
	transformer *transformer.Transformer
}

// Window is tokens that are read together, with nothing before them.
type Window struct {
	Tokens []int32
	// Context is how many of the first tokens need no prediction.
	Context int
}

// Prediction is what the model made of one token, given those before it. Logarithms are natural.
type Prediction struct {
	LogProb, Entropy float32
	// Best is the token that the model thought likeliest here.
	Best        int32
	BestLogProb float32
}

// Reading is the result for one window.
type Reading struct {
	// Predictions has one item for each token after the context.
	Predictions []Prediction
	// States holds, for each depth asked for, Shape.Width values for each token of the window.
	States [][]float32
}

// Load puts the weights on a device, which stays the caller's. If they cannot fit, it fails at once with ErrMemory.
func (m *Model) Load(ctx context.Context, device tensor.Device) (*Reader, error) {
	if err := checkRoom(device.Info(), m.bytesOn(device.Info())); err != nil {
		return nil, fmt.Errorf("loading %s: %w", m.name, err)
	}
	t, err := transformer.Load(ctx, m.config, m.weights, device)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", m.name, err)
	}
	return &Reader{model: m, device: device, transformer: t}, nil
}

// Close frees what the reader holds on its device.
func (r *Reader) Close() { r.transformer.Free() }

// Read runs windows as one packed batch. It also returns the hidden states after each of the given
// numbers of layers, and with nothing to predict it stops at the deepest of those.
func (r *Reader) Read(ctx context.Context, windows []Window, statesAfter ...int) ([]Reading, error) {
	readings, states, err := r.forward(ctx, windows, statesAfter)
	if err != nil {
		return nil, err
	}
	for _, onDevice := range states {
		values, err := r.download(onDevice)
		if err != nil {
			return nil, err
		}
		for i, window := range windows {
			end := (1 + len(window.Tokens)) * onDevice.Cols()
			readings[i].States, values = append(readings[i].States, values[onDevice.Cols():end:end]), values[end:]
		}
	}
	return readings, nil
}

// ReadOnDevice is Read of at least one window, but leaves the states after depth layers on the device,
// until the next read. Each window has a row for the model's own first token, and then one for each of its own.
func (r *Reader) ReadOnDevice(ctx context.Context, windows []Window, depth int) ([]Reading, tensor.Tensor, error) {
	readings, states, err := r.forward(ctx, windows, []int{depth})
	if len(states) == 0 {
		return nil, tensor.Tensor{}, cmp.Or(err, errors.New("there is no window to read"))
	}
	return readings, states[0], nil
}

// Layers lists the ops of count layers after the first depth, on packed sequences of the given rows.
// They update state in place. They are for a caller to rewrite with tensors of its own, not to run.
func (r *Reader) Layers(depth, count int, sequences []tensor.Range) (state tensor.Tensor, ops []tensor.Op, err error) {
	if layers := r.model.Shape().Layers; depth < 0 || count < 0 || depth+count > layers || len(sequences) == 0 {
		return state, nil, fmt.Errorf(
			"a model of %d layers cannot run %d after the first %d, on %d sequences",
			layers,
			count,
			depth,
			len(sequences),
		)
	}
	state, ops = r.transformer.Layers(depth, count, sequences)
	return state, ops, nil
}

func (r *Reader) forward(ctx context.Context, windows []Window, statesAfter []int) ([]Reading, []tensor.Tensor, error) {
	batch, err := r.model.pack(windows, statesAfter)
	if err != nil || len(windows) == 0 {
		return nil, nil, err
	}
	output, err := r.transformer.Forward(ctx, batch)
	if err != nil {
		return nil, nil, err
	}
	predictions, err := r.downloadPredictions(output.Predictions)
	if err != nil {
		return nil, nil, err
	}
	readings := make([]Reading, len(windows))
	for i, window := range windows {
		count := len(window.Tokens) - window.Context
		readings[i].Predictions = predictions[:count:count]
		predictions = predictions[count:]
	}
	return readings, output.States, nil
}

func (r *Reader) downloadPredictions(t tensor.Tensor) ([]Prediction, error) {
	values, err := r.download(t)
	predictions := make([]Prediction, 0, t.Rows())
	for row := range slices.Chunk(values, tensor.LogProbsWidth) {
		predictions = append(predictions, Prediction{
			LogProb: row[tensor.TargetLogProb], Entropy: row[tensor.Entropy],
			Best: int32(row[tensor.BestToken]), BestLogProb: row[tensor.BestLogProb],
		})
	}
	return predictions, err
}

func (r *Reader) download(t tensor.Tensor) ([]float32, error) {
	values := make([]float32, t.Rows()*t.Cols())
	if err := r.device.Read(t, values); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }) {
		return nil, ErrNotFinite
	}
	return values, nil
}

func (m *Model) pack(windows []Window, statesAfter []int) (transformer.Batch, error) {
	batch, shape := transformer.Batch{StatesAfter: statesAfter}, m.Shape()
	if slices.ContainsFunc(statesAfter, func(depth int) bool { return depth < 0 || depth > shape.Layers }) {
		return batch, fmt.Errorf("a model of %d layers has no states after %v", shape.Layers, statesAfter)
	}
	for _, window := range windows {
		if len(window.Tokens) > shape.WindowTokens || window.Context < 0 || window.Context > len(window.Tokens) {
			return batch, fmt.Errorf("cannot read a window of %d tokens, %d of them context: the limit is %d",
				len(window.Tokens), window.Context, shape.WindowTokens)
		}
		start := len(batch.Tokens)
		batch.Tokens = append(append(batch.Tokens, m.firstToken), window.Tokens...)
		batch.Sequences = append(batch.Sequences, tensor.Range{Start: start, End: len(batch.Tokens)})
		// After firstToken, the row of a token's index is the one just before it.
		for i := window.Context; i < len(window.Tokens); i++ {
			batch.PredictAt = append(batch.PredictAt, int32(start+i))
			batch.Targets = append(batch.Targets, window.Tokens[i])
		}
	}
	return batch, nil
}
