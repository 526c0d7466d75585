package engine

import (
	"context"
	"math"

	"bugmap/app/internal/score"
	"bugmap/model"
	"bugmap/model/tensor"
	"bugmap/probe"
)

// Score reads inputs as one batch, and returns the scored tokens of each, placed in its own text.
func (e *Engine) Score(ctx context.Context, inputs []Input) ([][]score.Token, error) {
	var readings []model.Reading
	var scores []probe.Scores
	err := e.withReader(ctx, func() (err error) {
		switch {
		case e.probe == nil:
			readings, err = e.reader.Read(ctx, windowsOf(inputs))
		case e.options.KeepStates:
			readings, scores, err = e.scoreFromCache(ctx, inputs)
		default:
			readings, scores, err = e.scoreOnDevice(ctx, inputs)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	tokens := make([][]score.Token, len(inputs))
	for i, in := range inputs {
		tokens[i] = make([]score.Token, len(in.scored))
		for j, p := range readings[i].Predictions {
			tokens[i][j] = score.Token{
				Span:        in.scored[j],
				TokenScores: score.TokenScores{Surprisal: -p.LogProb, Expected: p.Best, ExpectedLogProb: p.BestLogProb},
			}
		}
		if scores != nil {
			in.addScores(tokens[i], scores[i])
		}
	}
	return tokens, nil
}

func (e *Engine) scoreOnDevice(ctx context.Context, inputs []Input) ([]model.Reading, []probe.Scores, error) {
	readings, states, err := e.readFor(ctx, inputs, e.probe.Design)
	if err != nil {
		return nil, nil, err
	}
	passages := make([]probe.Passage, len(inputs))
	for i, in := range inputs {
		passages[i] = in.read(readings[i].Predictions, e.scale)
	}
	scores, err := e.scorer.Score(ctx, states, passages)
	return readings, scores, err
}

// readFor leaves the states that a design takes on the device. For a portable one they are zero.
func (e *Engine) readFor(
	ctx context.Context,
	inputs []Input,
	design probe.Design,
) (readings []model.Reading, states tensor.Tensor, err error) {
	if design.Portable {
		readings, err = e.reader.Read(ctx, windowsOf(inputs))
		return readings, states, err
	}
	return e.reader.ReadOnDevice(ctx, windowsOf(inputs), design.Depth)
}

func (e *Engine) scoreFromCache(ctx context.Context, inputs []Input) ([]model.Reading, []probe.Scores, error) {
	design := e.probe.Design
	if missing, _ := e.uncached(inputs, design); len(missing) > 0 {
		if err := e.extractBatch(ctx, missing, design); err != nil {
			return nil, nil, err
		}
	}
	readings := make([]model.Reading, len(inputs))
	kept := make([]probe.Reading, len(inputs))
	for i, in := range inputs {
		var err error
		if readings[i].Predictions, err = e.cachedPredictions(in); err != nil {
			return nil, nil, err
		}
		kept[i] = e.cachedReading(in, readings[i].Predictions, design)
	}
	scores, err := e.scorer.ScoreReadings(ctx, kept)
	return readings, scores, err
}

// addScores copies the probe's scores for lines and stretches to their tokens.
func (in Input) addScores(tokens []score.Token, scores probe.Scores) {
	const widestLogit = 30
	next, stretch := 0, -1
	for number, line := range in.passage.Lines {
		if number == 0 || line.Opens {
			stretch++
		}
		rate := math.Exp(float64(min(max(scores.Lines[number], -widestLogit), widestLogit))) / float64(line.Tokens)
		for i := range line.Tokens {
			t := &tokens[in.scoredIndex(in.passage.Tokens[next])]
			t.Line = int32(number + 1)
			t.Rate = float32(rate)
			t.Opens = line.Opens && i == 0
			t.Signature = line.Signature
			if scores.Attention != nil {
				t.FunctionLogit = scores.StretchLogits[stretch]
				addAttention(t, scores.Attention[next])
			}
			next++
		}
	}
}

func addAttention(t *score.Token, weights [probe.AttentionHeads]float32) {
	for _, weight := range weights {
		t.Attention += weight / probe.AttentionHeads
	}
	for head, weight := range weights {
		t.HeadShares[head] = uint8(0.5 + math.MaxUint8*weight/max(probe.AttentionHeads*t.Attention, 1e-30))
	}
}
