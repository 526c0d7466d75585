package core

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/score"
	"bugmap/model"
	"bugmap/model/tensor"
)

type (
	// EngineOptions choose the model, its probe and the device.
	EngineOptions = engine.Options
	// Engine runs the model. Only whoever has the turn may make it read or write: see UseEngine.
	Engine = engine.Engine
)

// DefaultModel is the one that the shipped probe fits.
const DefaultModel = model.Default

// The values of EngineOptions.Probe that name no file.
const (
	NoProbe       = engine.NoProbe
	ShippedProbe  = engine.ShippedProbe
	PortableProbe = engine.PortableProbe
)

// ErrOffline means that a model is not on this machine, and could not be fetched.
var ErrOffline = model.ErrOffline

// EnginePhase says how far the engine is from being ready.
type EnginePhase string

// The phases. An engine is absent if its model has yet to be downloaded.
const (
	EngineOpening     EnginePhase = "opening"
	EngineAbsent      EnginePhase = "absent"
	EngineDownloading EnginePhase = "downloading"
	EngineReady       EnginePhase = "ready"
	EngineFailed      EnginePhase = "failed"
)

// EngineStatus is what a Listener is told of the engine.
type EngineStatus struct {
	Phase EnginePhase
	// Err is why it failed.
	Err error
	// File is being downloaded, and Done of its Total bytes have come.
	File        string
	Done, Total int64
	// The rest is set once it is ready. Methods are what it can rank by, the best first.
	Device  tensor.Info
	Methods []score.Method
	// RankRates says how often, in a function with a bug, the line of each rank is a faulty one.
	RankRates []float64
}

// sharedEngine is one engine, at which jobs take turns batch by batch. So a short job answers in the middle of a long
// one, and the weights are in memory once.
type sharedEngine struct {
	core    *Core
	options EngineOptions

	lifetime context.Context
	end      context.CancelFunc
	jobs     sync.WaitGroup
	joining  sync.Mutex // held to join the jobs, and to end the lifetime

	turn    *semaphore.Weighted
	opening *semaphore.Weighted
	engine  atomic.Pointer[Engine] // nil until it has opened
	// preloadErr is why Preload could not open the engine, until somebody has been told. It is under opening.
	preloadErr error
}

func newSharedEngine(c *Core, options EngineOptions) *sharedEngine {
	s := &sharedEngine{core: c, options: options, turn: semaphore.NewWeighted(1), opening: semaphore.NewWeighted(1)}
	s.lifetime, s.end = context.WithCancel(context.Background())
	return s
}

func (c *Core) shared() *sharedEngine {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.engine
}

// EngineOptions gives those in force.
func (c *Core) EngineOptions() EngineOptions { return c.shared().options }

// SetEngine stops the work that has the engine, waits for it, and has later work use one with other options.
func (c *Core) SetEngine(options EngineOptions) error {
	err := c.shared().close()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.engine = newSharedEngine(c, options)
	return err
}

// OpenEngine gives the engine, for which it may have to download the model. It does not wait for a turn. After a
// failure it tries again. download, if set, stands in for that of the options.
func (c *Core) OpenEngine(ctx context.Context, download func(file string, done, total int64)) (*Engine, error) {
	s := c.shared()
	ctx, leave, err := s.join(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	options := s.options
	if download != nil {
		options.Download = download
	}
	return s.open(ctx, options)
}

// UseEngine opens the engine if need be, and lends it to work. Between two batches work should call yield, which lets
// those who are waiting have their turn.
func (c *Core) UseEngine(ctx context.Context, work func(ctx context.Context, eng *Engine, yield func()) error) error {
	s := c.shared()
	ctx, leave, err := s.join(ctx)
	if err != nil {
		return err
	}
	defer leave()
	eng, err := s.open(ctx, s.options)
	if err != nil {
		return err
	}
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.endTurn(eng)
	return work(ctx, eng, func() {
		s.endTurn(eng)
		_ = s.turn.Acquire(context.Background(), 1) // only a context can fail it
	})
}

// Preload opens the engine and loads its weights in the background, as while tests start. It returns at once, and has
// the turn until the weights are loaded. A failure is given to the next one who needs the engine.
func (c *Core) Preload(ctx context.Context) {
	s := c.shared()
	s.inBackground(ctx, func(ctx context.Context) {
		var eng *Engine
		eng, s.preloadErr = s.openOnce(ctx, s.options)
		if ctx.Err() != nil {
			s.preloadErr = nil // whoever comes next was not cancelled
		}
		s.opening.Release(1)
		if eng != nil {
			// The first reading loads the weights. If that fails, so will the one that is needed, and say why.
			_, _ = eng.Surprisal(ctx, []engine.Window{{Text: "\n"}})
		}
	})
}

// OpenIfPresent opens the engine in the background, if that needs no download. The Listener is told how it went.
func (c *Core) OpenIfPresent() {
	s := c.shared()
	s.inBackground(context.Background(), func(ctx context.Context) {
		defer s.opening.Release(1)
		if eng := s.engine.Load(); eng != nil {
			s.tell(statusOf(eng))
			return
		}
		options := s.options
		options.Offline = true
		s.tell(EngineStatus{Phase: EngineOpening})
		_, err := s.openWith(ctx, options)
		if errors.Is(err, ErrOffline) {
			s.tell(EngineStatus{Phase: EngineAbsent})
		} else if err != nil {
			s.tellFailure(ctx, err)
		}
	})
}

// inBackground starts work that has the turn, and has to release opening. If the engine is in use, it is open or about
// to be, and there is nothing to do.
func (s *sharedEngine) inBackground(ctx context.Context, work func(context.Context)) {
	ctx, leave, err := s.join(ctx)
	if err != nil {
		return
	}
	if !s.turn.TryAcquire(1) {
		leave()
		return
	}
	if !s.opening.TryAcquire(1) {
		s.turn.Release(1)
		leave()
		return
	}
	go func() {
		defer leave()
		defer s.turn.Release(1)
		work(ctx)
	}()
}

// join starts a job that close cancels and waits for.
func (s *sharedEngine) join(ctx context.Context) (_ context.Context, leave func(), err error) {
	s.joining.Lock()
	defer s.joining.Unlock()
	if err := s.lifetime.Err(); err != nil {
		return nil, nil, err
	}
	s.jobs.Add(1)
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.lifetime, cancel)
	return ctx, func() {
		stop()
		cancel()
		s.jobs.Done()
	}, nil
}

func (s *sharedEngine) close() error {
	s.joining.Lock()
	s.end()
	s.joining.Unlock()
	s.jobs.Wait()
	eng := s.engine.Swap(nil)
	if eng == nil {
		return nil
	}
	return eng.Close()
}

func (s *sharedEngine) open(ctx context.Context, options EngineOptions) (*Engine, error) {
	if err := s.opening.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.opening.Release(1)
	if err := s.preloadErr; err != nil {
		s.preloadErr = nil
		return nil, err
	}
	return s.openOnce(ctx, options)
}

// openOnce needs opening to be held.
func (s *sharedEngine) openOnce(ctx context.Context, options EngineOptions) (*Engine, error) {
	if eng := s.engine.Load(); eng != nil {
		return eng, nil
	}
	s.tell(EngineStatus{Phase: EngineOpening})
	eng, err := s.openWith(ctx, options)
	if err != nil {
		s.tellFailure(ctx, err)
	}
	return eng, err
}

func (s *sharedEngine) openWith(ctx context.Context, options EngineOptions) (*Engine, error) {
	if s.core.options.RefuseNearbyModel {
		if err := CheckNotNearby(options.Model); err != nil {
			return nil, err
		}
	}
	download := options.Download
	options.Cache = s.core.store()
	options.Notice = s.core.Notice
	options.Download = func(file string, done, total int64) {
		s.tell(EngineStatus{Phase: EngineDownloading, File: file, Done: done, Total: total})
		if download != nil {
			download(file, done, total)
		}
	}
	eng, err := engine.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	s.tell(statusOf(eng))
	s.engine.Store(eng)
	return eng, nil
}

// endTurn tells of the device again, as a GPU that fails hands over to the CPU.
func (s *sharedEngine) endTurn(eng *Engine) {
	s.tell(statusOf(eng))
	s.turn.Release(1)
}

func (s *sharedEngine) tell(status EngineStatus) {
	if listen := s.core.listening().Engine; listen != nil {
		listen(status)
	}
}

func (s *sharedEngine) tellFailure(ctx context.Context, err error) {
	if ctx.Err() != nil {
		s.tell(EngineStatus{Phase: EngineAbsent})
	} else {
		s.tell(EngineStatus{Phase: EngineFailed, Err: err})
	}
}

func statusOf(eng *Engine) EngineStatus {
	status := EngineStatus{Phase: EngineReady, Device: eng.Device(), Methods: methodsOf(eng)}
	if eng.Probe() != nil {
		status.RankRates = eng.Probe().Calibration.RankRates
	}
	return status
}

// methodsOf lists what an engine can rank by, the best first.
func methodsOf(eng *Engine) []score.Method {
	return score.ModelMethods(eng.Probe())
}
