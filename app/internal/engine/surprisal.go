package engine

import (
	"context"

	"bugmap/model"
)

// Surprisal gives the total, in nats, of each window after its context. It needs no probe, and no lines.
func (e *Engine) Surprisal(ctx context.Context, windows []Window) ([]float64, error) {
	nats := make([]float64, 0, len(windows))
	for len(windows) > 0 {
		var batch []Input
		for rows := 0; len(windows) > 0; windows = windows[1:] {
			in := e.Prepare(windows[0])
			rows += in.Rows()
			if rows > e.Device().BatchTokens && len(batch) > 0 {
				break
			}
			batch = append(batch, in)
		}
		var readings []model.Reading
		if err := e.withReader(ctx, func() (err error) {
			readings, err = e.reader.Read(ctx, windowsOf(batch))
			return err
		}); err != nil {
			return nil, err
		}
		for _, reading := range readings {
			sum := 0.0
			for _, prediction := range reading.Predictions {
				sum -= float64(prediction.LogProb)
			}
			nats = append(nats, sum)
		}
	}
	return nats, nil
}
