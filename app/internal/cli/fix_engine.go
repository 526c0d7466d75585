package cli

import (
	"context"

	"bugmap/app/internal/engine"
)

// startingEngine opens the model and loads its weights while the tests start.
type startingEngine struct {
	engine       *engine.Engine
	err          error
	open, loaded chan struct{} // each is closed when that is over
	cancel       context.CancelFunc
}

func startEngine(ctx context.Context, options engine.Options) *startingEngine {
	s := &startingEngine{open: make(chan struct{}), loaded: make(chan struct{})}
	ctx, s.cancel = context.WithCancel(ctx)
	go func() {
		defer close(s.loaded)
		s.engine, s.err = engine.Open(ctx, options)
		if close(s.open); s.err == nil {
			// The first reading loads the weights. If that fails, so will the one that is needed, and say why.
			_, _ = s.engine.Surprisal(ctx, []engine.Window{{Text: "\n"}})
		}
	}()
	return s
}

// opened gives an engine that must not be used before awaitWeights.
func (s *startingEngine) opened() (*engine.Engine, error) {
	<-s.open
	return s.engine, s.err
}

func (s *startingEngine) awaitWeights() { <-s.loaded }

// borrow is for diagnose.Options.Borrow.
func (s *startingEngine) borrow(ctx context.Context, work func(yield func()) error) error {
	select {
	case <-s.loaded:
		return work(func() {})
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *startingEngine) close() {
	s.cancel()
	if s.awaitWeights(); s.engine != nil {
		s.engine.Close()
	}
}
