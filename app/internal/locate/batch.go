package locate

import (
	"context"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/engine"
)

// prepared is a file with its missing windows tokenised.
type prepared struct {
	*job
	*openFile
	inputs []engine.Input // one for each of missing
}

// batch is windows of any files, waiting to be read together.
type batch struct {
	owners []prepared
	inputs []engine.Input
	rows   int
}

// scoreAll runs the model over the files. The next ones are read and tokenised while a batch runs.
func (s *scan) scoreAll(ctx context.Context, jobs []*job) error {
	const filesAhead = 4
	group, ctx := errgroup.WithContext(ctx)
	ready := make(chan prepared, filesAhead)
	group.Go(func() error {
		defer close(ready)
		for _, j := range jobs {
			select {
			case ready <- s.prepare(j):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		var b batch
		for p := range ready {
			if err := s.enqueue(ctx, &b, p); err != nil {
				return err
			}
		}
		return s.flush(ctx, &b)
	})
	return group.Wait()
}

func (s *scan) prepare(j *job) prepared {
	p := prepared{job: j, openFile: s.open(j.location)}
	for _, i := range p.missing {
		p.inputs = append(p.inputs, s.engine.Prepare(p.file.Slice(p.windows[i].Span), p.windows[i].contextBytes))
	}
	return p
}

func (s *scan) enqueue(ctx context.Context, b *batch, p prepared) error {
	// The file may have changed, or a copy of it may have been scored, since it was first looked at.
	s.totalBytes += p.missingBytes() - p.expectedBytes
	if s.settle(p.job, p.openFile) {
		return nil
	}
	for _, input := range p.inputs {
		if b.rows+input.Rows() > s.engine.Device().BatchTokens {
			if err := s.flush(ctx, b); err != nil {
				return err
			}
		}
		b.owners, b.inputs, b.rows = append(b.owners, p), append(b.inputs, input), b.rows+input.Rows()
	}
	return nil
}

func (s *scan) flush(ctx context.Context, b *batch) error {
	if len(b.inputs) == 0 {
		return nil
	}
	s.Progress(s.doneBytes, s.totalBytes)
	scored, err := s.engine.Score(ctx, b.inputs)
	if err != nil {
		return err
	}
	for i, p := range b.owners {
		index := p.missing[0]
		p.tokens[index], p.missing = scored[i], p.missing[1:]
		s.doneBytes += int64(p.windows[index].scoredBytes())
		// The engine may have changed device, so its identity is asked for again.
		s.warnOnce(s.Cache.Put(keyOf(s.engine.Identity(), p.file, p.windows[index]), encodeTokens(scored[i])))
		if len(p.missing) == 0 {
			s.settle(p.job, p.openFile)
		}
	}
	*b = batch{}
	return nil
}
