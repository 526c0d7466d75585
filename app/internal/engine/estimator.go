package engine

import (
	"context"
	"errors"

	"bugmap/app/internal/score"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// estimatedRows is about how many rows go through the line heads at once. More would fall out of the processor's cache.
const estimatedRows = 1000

// Estimator scores windows from their text alone, with the probe's line heads and no model. It has a core of the CPU
// to itself, so it does not need the engine's turn. It serves one goroutine at a time.
type Estimator struct {
	device tensor.Device
	scorer *probe.Scorer
}

// CanEstimate reports whether there is a probe whose line heads work without the model.
func (e *Engine) CanEstimate() bool {
	return e.probe != nil && e.probe.Design.AdaptedLayers == 0 && e.probe.Design.Pooling != probe.PoolNewline
}

// NewEstimator needs CanEstimate.
func (e *Engine) NewEstimator(ctx context.Context) (*Estimator, error) {
	device, err := openCPU(ctx, Options{Threads: 1}, "")
	if err != nil {
		return nil, err
	}
	scorer, err := e.probe.Load(device, nil)
	if err != nil {
		return nil, errors.Join(err, device.Close())
	}
	return &Estimator{device, scorer}, nil
}

// Close releases the estimator.
func (e *Estimator) Close() error {
	e.scorer.Close()
	return e.device.Close()
}

// Estimate is [Engine.Score] with no model.
func (e *Estimator) Estimate(ctx context.Context, inputs []Input) (tokens [][]score.Token, err error) {
	for len(inputs) > 0 {
		var passages []probe.Passage
		for rows := 0; rows < estimatedRows && len(passages) < len(inputs); {
			passages = append(passages, inputs[len(passages)].Unread())
			rows += passages[len(passages)-1].Rows
		}
		scores, err := e.scorer.Score(ctx, tensor.Tensor{}, passages)
		if err != nil {
			return nil, err
		}
		for i, in := range inputs[:len(passages)] {
			own := make([]score.Token, len(in.scored))
			for j, span := range in.scored {
				own[j] = score.Token{Span: span, IsUnread: true}
			}
			in.addScores(own, scores[i])
			tokens = append(tokens, own)
		}
		inputs = inputs[len(passages):]
	}
	return tokens, nil
}
