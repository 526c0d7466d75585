package core

import (
	"context"
	"errors"
	"fmt"

	"bugmap/app/internal/engine"
	"bugmap/model"
)

// BenchRequest says what to time. The model and the device are the engine's; with no device, all that are fit.
type BenchRequest struct {
	// Shape, if set, is one of BenchShapes, whose weights are random.
	Shape string
	// BatchTokens is by default what the device asks for.
	BatchTokens int
	Rounds      int
	// Progress is told of each device before it is timed.
	Progress func(device string, done, total int64)
}

// BenchResult is the JSON that bench writes.
type BenchResult struct {
	Version int            `json:"version"`
	Model   string         `json:"model"`
	Devices []engine.Speed `json:"devices"`
}

// BenchShapes lists the models that can be timed with no download.
func BenchShapes() []string { return model.Shapes() }

// Bench times the forward pass, and each op in it.
func (c *Core) Bench(ctx context.Context, request BenchRequest) (*BenchResult, error) {
	const mostTokens = 1 << 15
	if request.Rounds < 1 {
		return nil, errors.New("--rounds must be at least 1")
	}
	if request.BatchTokens > mostTokens || request.BatchTokens%engine.BenchWindow != 0 {
		return nil, fmt.Errorf("--batch must be a multiple of %d, up to %d", engine.BenchWindow, mostTokens)
	}
	options := c.EngineOptions()
	options.Notice = c.Notice
	m, err := openShapeOrModel(ctx, request.Shape, options)
	if err != nil {
		return nil, err
	}
	defer m.Close()

	result := &BenchResult{Version: 1, Model: m.Name()}
	devices := devicesToTime(ctx, options)
	for i, device := range devices {
		request.Progress(device, int64(i), int64(len(devices)))
		options.Device = device
		speed, err := engine.Bench(ctx, m, options, request.BatchTokens, request.Rounds)
		if err != nil {
			return nil, err
		}
		result.Devices = append(result.Devices, speed)
	}
	return result, nil
}

func openShapeOrModel(ctx context.Context, shape string, options EngineOptions) (*model.Model, error) {
	if shape != "" {
		return model.Random(shape)
	}
	return engine.OpenModel(ctx, options)
}

func devicesToTime(ctx context.Context, options EngineOptions) (selectors []string) {
	if options.Device != "" {
		return []string{options.Device}
	}
	for _, status := range engine.Survey(ctx, options) {
		if status.Usable && !status.Software {
			selectors = append(selectors, status.Selector)
		}
	}
	return selectors
}
