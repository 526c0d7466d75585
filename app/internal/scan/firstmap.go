package scan

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

const (
	// The first round reads firstRoundBytes. Each later one is twice the one before, and at least what the model reads
	// in roundTime, as a round outlines its files again.
	firstRoundBytes = 16 << 10
	roundTime       = 10 * time.Second
	// heatPower is how steeply the chance of a place among the first findings grows with a window's estimated heat.
	heatPower = 2
)

// estimate is the result for a file of which the model has not read every window.
type estimate struct {
	Scored report.Scored
	Unread []unreadWindow
}

// unreadWindow is placed by its index in the file, and by its lines.
type unreadWindow struct {
	Index, First, Last, Bytes int
	// promise is its chance of holding one of the first findings, for each byte to read. Only its order has meaning.
	promise float64
}

// scoreByPromise first scores every file from its text alone. The model then reads the windows in rounds, the most
// promising first.
func (s *scan) scoreByPromise(ctx context.Context, jobs []*job) (err error) {
	defer func() { err = errors.Join(err, s.closeEstimators()) }()
	var fresh []*job
	for _, j := range jobs {
		j.toRead = map[int]bool{}
		if j.latest == nil {
			fresh = append(fresh, j)
		}
	}
	if err := s.scoreAll(ctx, fresh, true); err != nil {
		return err
	}
	if s.OnlyFirstMap {
		return nil
	}
	for size := firstRoundBytes; ctx.Err() == nil; {
		round := s.planRound(jobs, size)
		if len(round) == 0 {
			return nil
		}
		started := time.Now()
		if err := s.scoreAll(ctx, round, false); err != nil {
			return err
		}
		size = int(float64(size) * min(max(2, roundTime.Seconds()/time.Since(started).Seconds()), 64))
	}
	return ctx.Err()
}

// planRound marks the most promising unread windows up to a size, and gives their files, that of the best first.
func (s *scan) planRound(jobs []*job, size int) (round []*job) {
	type place struct {
		*job
		unreadWindow
	}
	var places []place
	s.totalBytes = s.doneBytes
	for _, j := range jobs {
		if j.done {
			continue
		}
		clear(j.toRead)
		j.expectedBytes = 0
		for _, w := range j.latest.Unread {
			places = append(places, place{j, w})
			s.totalBytes += int64(w.Bytes)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.promise, a.promise) })
	for _, p := range places {
		if size <= 0 {
			break
		}
		if len(p.toRead) == 0 {
			round = append(round, p.job)
		}
		p.toRead[p.Index] = true
		p.expectedBytes += int64(p.Bytes)
		size -= p.Bytes
	}
	return round
}

// estimateUnread gives tokens to the windows that the model is not to read yet.
func (s *scan) estimateUnread(ctx context.Context, f *openFile) error {
	if len(f.unread) == 0 {
		return nil
	}
	estimator, err := s.takeEstimator(ctx)
	if err != nil {
		return err
	}
	inputs := make([]engine.Input, len(f.unread))
	for i, m := range f.unread {
		inputs[i] = m.input
	}
	tokens, err := estimator.Estimate(ctx, inputs)
	for i, own := range tokens {
		f.windowTokens[f.unread[i].index] = own
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.estimators = append(s.estimators, estimator)
	return err
}

func (s *scan) takeEstimator(ctx context.Context) (*engine.Estimator, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.estimators) == 0 {
		return s.engine.NewEstimator(ctx)
	}
	taken := s.estimators[0]
	s.estimators = s.estimators[1:]
	return taken, nil
}

func (s *scan) closeEstimators() (err error) {
	for _, estimator := range s.estimators {
		err = errors.Join(err, estimator.Close())
	}
	return err
}

// estimateOf lists the unread windows of a file that has been rolled up.
func (f *openFile) estimateOf(scored report.Scored) *estimate {
	e := &estimate{Scored: scored}
	for _, m := range f.unread {
		w := f.windows[m.index]
		e.Unread = append(e.Unread, unreadWindow{
			Index: m.index,
			First: f.file.LineAt(w.Start + w.contextBytes),
			Last:  f.file.LineAt(w.End - 1),
			Bytes: w.Len(),
		})
	}
	return e
}

// keepEstimate weighs an estimate, which stands for its file until a later one comes.
func (s *scan) keepEstimate(f *openFile, e *estimate) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.weigh(f.file, &e.Scored)
	for i, w := range e.Unread {
		first, _ := slices.BinarySearchFunc(
			e.Scored.Lines,
			w.First,
			func(l score.Line, n int) int { return l.Line - n },
		)
		hottest := 0.0
		for _, line := range e.Scored.Lines[first:] {
			if line.Line > w.Last {
				break
			}
			hottest = max(hottest, line.Score)
		}
		e.Unread[i].promise = math.Pow(hottest, heatPower) / float64(w.Bytes)
	}
	f.latest = &fileEstimate{e, f.file, f.cachedTokens}
	if s.FileEstimated != nil {
		s.FileEstimated(f.file, e.Scored)
	}
}

// fileEstimate is all that is needed to report a file if the scan ends now.
type fileEstimate struct {
	*estimate
	file         *source.File
	cachedTokens int
}

// estimateKey holds the latest estimate of a file, so that a scan that is run again goes straight on reading.
func (s *scan) estimateKey(f *openFile) cache.Key {
	key := s.fileKey(f)
	return cache.KeyOf("estimate/2", string(key[:]))
}
