package workbench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/evidence"
	"bugmap/model"
)

// ReaderStatus is the model and the device in use.
type ReaderStatus struct {
	// ID changes with the reader and the device of the settings.
	ID int `json:"id"`
	// Phase is opening, absent (not downloaded yet), downloading, ready or failed.
	Phase string `json:"phase"`
	Error string `json:"error"`
	// Download is that of File.
	File     string   `json:"file"`
	Download Progress `json:"download"`

	Device     string `json:"device"`
	DeviceName string `json:"deviceName"`
	DeviceTier string `json:"deviceTier"`
	// Witnesses starts with the one that ranks the project.
	Witnesses []evidence.Method `json:"witnesses"`
	// RankRates says how often, in a function with a bug, the line of each rank is a faulty one.
	RankRates []float64 `json:"rankRates"`
}

// reader shares one engine among jobs, which take turns at it batch by batch. So the scratch pad
// answers in the middle of a long scan, and the weights are in memory once.
type reader struct {
	bench   *Workbench
	id      int
	options engine.Options
	status  ReaderStatus // under the workbench's lock

	lifetime context.Context
	end      context.CancelFunc
	inUse    sync.RWMutex // read-locked by every job, so that close can wait for them
	turn     *semaphore.Weighted
	engine   *engine.Engine // nil until it has opened
}

// switchReader replaces the reader with the one of the settings, and opens it if that needs no download.
func (w *Workbench) switchReader() {
	if w.reader != nil {
		w.reader.close()
	}
	r := &reader{bench: w, options: w.options.Engine, turn: semaphore.NewWeighted(1)}
	r.lifetime, r.end = context.WithCancel(context.Background())
	r.options.Model, r.options.Device = w.settings.Reader, w.settings.Device
	r.options.Cache, r.options.Notice, r.options.Download = w.options.Cache, w.Notify, r.downloading
	w.change(func() {
		w.reader, r.id = r, w.revision
		r.status = ReaderStatus{ID: r.id, Phase: "opening"}
	})
	go func() {
		_ = r.inTurn(r.lifetime, func(ctx context.Context) error { return r.open(ctx, false) }) // the status has the error
	}()
}

func (r *reader) close() {
	r.end()
	r.inUse.Lock()
	defer r.inUse.Unlock()
	if r.engine != nil {
		r.engine.Close()
		r.engine = nil
	}
}

// use lends the engine to work, which may have to download the model first. Between two batches work
// should call yield, which lets those who are waiting have their turn.
func (w *Workbench) use(ctx context.Context, work func(ctx context.Context, eng *engine.Engine, yield func()) error) error {
	r := locked(w, func() *reader { return w.reader })
	return r.inTurn(ctx, func(ctx context.Context) error {
		if err := r.open(ctx, true); err != nil {
			return err
		}
		defer r.describe()
		return work(ctx, r.engine, func() {
			r.describe()
			r.turn.Release(1)
			_ = r.turn.Acquire(context.Background(), 1) // only a context can fail it
		})
	})
}

func (r *reader) inTurn(ctx context.Context, work func(context.Context) error) error {
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	if err := r.lifetime.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.lifetime, cancel)()
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.turn.Release(1)
	return work(ctx)
}

func (r *reader) open(ctx context.Context, mayDownload bool) (err error) {
	if r.engine != nil {
		return nil
	}
	r.setPhase("opening", "")
	options := r.options
	options.Offline = options.Offline || !mayDownload
	if err = refuseNearbyFolder(options.Model); err == nil {
		r.engine, err = engine.Open(ctx, options)
	}
	switch {
	case err == nil:
		r.describe()
	case ctx.Err() != nil || !mayDownload && errors.Is(err, model.ErrOffline):
		r.setPhase("absent", "")
	default:
		r.setPhase("failed", err.Error())
	}
	return err
}

// refuseNearbyFolder keeps a project that bugmap was started in from planting a model under a saved name.
func refuseNearbyFolder(name string) error {
	if _, err := os.Stat(name); err == nil && !filepath.IsAbs(name) && name != model.Default {
		return fmt.Errorf("the reader %s is also a folder here: if you mean that one, give its full path", name)
	}
	return nil
}

func (r *reader) setPhase(phase, failure string) {
	r.bench.change(func() { r.status = ReaderStatus{ID: r.id, Phase: phase, Error: failure} })
}

func (r *reader) downloading(file string, done, total int64) {
	r.bench.change(func() {
		if r.status.File != file {
			r.status = ReaderStatus{ID: r.id, Phase: "downloading", File: file}
		}
		r.status.Download.advance(done, total)
	})
}

// describe is called after any work, as a GPU that fails hands over to the CPU.
func (r *reader) describe() {
	device := r.engine.Device()
	status := ReaderStatus{ID: r.id, Phase: "ready", Device: device.Kind, DeviceName: device.Name, DeviceTier: device.Tier}
	status.Witnesses, status.RankRates = witnessesOf(r.engine)
	r.bench.change(func() { r.status = status })
}

// Fetch downloads the reader ahead of its first use, or tries again one that failed.
func (w *Workbench) Fetch(ctx context.Context, _ struct{}) error {
	err := w.runJob(ctx, func(ctx context.Context) error {
		return w.use(ctx, func(context.Context, *engine.Engine, func()) error { return nil })
	})
	if errors.Is(err, errCancelled) {
		return nil
	}
	return err
}
