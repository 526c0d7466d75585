package lsp

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/plugins/sdk"
)

// reader shares one engine among jobs, which take turns at it batch by batch. So a short file's hints do not wait for
// a long one's.
type reader struct {
	options engine.Options
	turn    *semaphore.Weighted
	engine  *engine.Engine // nil until it has opened
}

func newReader(options engine.Options) *reader {
	return &reader{options: options, turn: semaphore.NewWeighted(1)}
}

// open gives the engine, for which it may have to download the model. After a failure it tries again.
func (r *reader) open(j *job) (eng *engine.Engine, err error) {
	err = r.borrow(j.ctx, func(func()) (err error) {
		if r.engine == nil {
			options := r.options
			options.Download = func(file string, done, total int64) {
				j.progress(fmt.Sprintf("Downloading %s (%s)", file, humanize.Bytes(uint64(total))), done, total)
			}
			r.engine, err = engine.Open(j.ctx, options)
		}
		eng = r.engine
		return err
	})
	return eng, err
}

// borrow waits for a turn at the engine. Between two batches work should call yield.
func (r *reader) borrow(ctx context.Context, work func(yield func()) error) error {
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.turn.Release(1)
	return work(func() {
		r.turn.Release(1)
		_ = r.turn.Acquire(context.Background(), 1) // only a context can fail it
	})
}

// close needs all work to have stopped.
func (r *reader) close() error {
	if r.engine == nil {
		return nil
	}
	return r.engine.Close()
}

func (s *Server) scanOptions() locate.Options {
	return locate.Options{Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: s.options.Plugins, Cache: s.options.Engine.Cache, Notice: s.Notify}
}

func (s *Server) caseOptions(j *job) (options diagnose.Options, err error) {
	options = s.options.Case
	options.Scan, options.Borrow, options.Progress = s.scanOptions(), s.reader.borrow, j.progress
	options.Engine, err = s.reader.open(j)
	return options, err
}
