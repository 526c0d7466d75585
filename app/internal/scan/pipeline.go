package scan

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/engine"
)

// scoreAll takes files through three stages at once: prepare, score and roll up. On a CPU the middle
// one is nearly all the work. A GPU needs several of each of the others, and queues, to keep it fed.
// With onlyEstimates the middle one has nothing to do.
func (s *scan) scoreAll(ctx context.Context, jobs []*job, onlyEstimates bool) error {
	helpers, queued := 1, 0
	switch {
	case onlyEstimates:
		helpers = runtime.GOMAXPROCS(0)
		queued = helpers
	case s.isOnGPU:
		helpers = min(max(runtime.GOMAXPROCS(0)/2, 1), 4)
		queued = 32
	}
	group, ctx := errgroup.WithContext(ctx)
	waiting := make(chan *job, len(jobs))
	prepared := make(chan *openFile, queued)
	scored := make(chan *openFile, queued)
	for _, j := range jobs {
		waiting <- j
	}
	close(waiting)

	group.Go(func() error {
		defer close(prepared)
		return consume(ctx, waiting, helpers, func(j *job) error {
			f := s.read(j)
			if f == nil {
				return nil
			}
			if err := s.prepare(ctx, f); err != nil {
				return err
			}
			return send(ctx, prepared, f)
		})
	})
	group.Go(func() error {
		defer close(scored)
		b := batcher{scan: s, scored: scored}
		if err := consume(ctx, prepared, 1, func(f *openFile) error { return b.add(ctx, f) }); err != nil {
			return err
		}
		return b.flush(ctx)
	})
	group.Go(func() error {
		return consume(ctx, scored, helpers, func(f *openFile) error { return s.conclude(ctx, f) })
	})
	return group.Wait()
}

// conclude finishes a file or, if it has unread windows, keeps its estimate.
func (s *scan) conclude(ctx context.Context, f *openFile) error {
	result, err := s.rollUp(ctx, f)
	switch {
	case err != nil:
	case len(f.unread) > 0:
		e := f.estimateOf(result)
		s.storeResult(f, s.estimateKey(f), e)
		s.keepEstimate(f, e)
	default:
		s.storeResult(f, s.fileKey(f), result)
		s.finish(f, result)
	}
	return err
}

// consume runs work on every item, in several goroutines. Work fails only when the whole scan does.
func consume[T any](ctx context.Context, items <-chan T, workers int, work func(T) error) error {
	var group errgroup.Group
	for range workers {
		group.Go(func() error {
			for item := range items {
				if err := work(item); err != nil || ctx.Err() != nil {
					return cmp.Or(err, ctx.Err())
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func send(ctx context.Context, to chan<- *openFile, f *openFile) error {
	select {
	case to <- f:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// batcher packs the missing windows of any files into batches of the size that the device prefers.
type batcher struct {
	*scan
	scored chan<- *openFile
	owners []*openFile // one for each input
	inputs []engine.Input
	rows   int
}

func (b *batcher) add(ctx context.Context, f *openFile) error {
	// Estimates and slips take time too, while others may be waiting for the engine.
	if len(f.missing) == 0 && (len(f.unread) > 0 || b.Slips) {
		b.engineMutex.Lock()
		b.Progress(b.doneBytes, b.totalBytes)
		b.engineMutex.Unlock()
	}
	if len(f.missing) == 0 && len(f.unread) > 0 {
		return send(ctx, b.scored, f)
	}
	// Correct the progress total: comments and cached windows are not scored.
	b.totalBytes -= f.expectedBytes
	for _, m := range f.missing {
		b.totalBytes += int64(f.windows[m.index].scoredBytes())
	}
	if len(f.missing) == 0 {
		return send(ctx, b.scored, f)
	}
	for _, m := range f.missing {
		if !b.fitsBatch(b.rows + m.input.Rows()) {
			if err := b.flush(ctx); err != nil {
				return err
			}
		}
		b.owners = append(b.owners, f)
		b.inputs = append(b.inputs, m.input)
		b.rows += m.input.Rows()
	}
	return nil
}

func (b *batcher) flush(ctx context.Context) error {
	if len(b.inputs) == 0 {
		return nil
	}
	b.engineMutex.Lock()
	b.Progress(b.doneBytes, b.totalBytes)
	tokens, err := b.engine.Score(ctx, b.inputs)
	identity := b.engine.Identity() // the engine may have changed device
	b.batchTokens.Store(int64(b.engine.Device().BatchTokens))
	b.engineMutex.Unlock()
	if err != nil {
		return err
	}
	for i, f := range b.owners {
		index := f.missing[0].index
		text := f.missing[0].text
		f.windowTokens[index] = tokens[i]
		f.missing = f.missing[1:]
		f.degraded = f.degraded || identity != b.identity
		b.doneBytes += int64(f.windows[index].scoredBytes())
		b.storeWindow(f, identity, text, tokens[i])
		if len(f.missing) == 0 {
			if err := send(ctx, b.scored, f); err != nil {
				return err
			}
		}
	}
	b.owners = nil
	b.inputs = nil
	b.rows = 0
	return nil
}
