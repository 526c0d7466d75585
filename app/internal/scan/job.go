package scan

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
)

// job is one listed file.
type job struct {
	location      source.Location
	expectedBytes int64
	priority      float64
	done          bool

	// The rest is for a first map. toRead has the indexes of the windows that the model is to read now.
	toRead map[int]bool
	latest *fileEstimate
	// isNew marks the windows that this scan has read, by their text.
	isNew map[cache.Key]bool
	// read has the windows of earlier rounds, by their text, where the cache cannot give them back.
	read map[cache.Key][]score.Token
	// slips has those of each window that has been searched, by its index in the text that has slipsHash.
	slips     map[int][]*score.Slip
	slipsHash string
}

// finishCached finishes the cached files, on every core, as that is most of a second scan. It returns the others.
func (s *scan) finishCached(ctx context.Context, files []source.Location) (waiting []*job) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, location := range files {
		if s.Only != nil && !s.Only(location.Path) {
			continue
		}
		j := &job{location: location}
		waiting = append(waiting, j)
		if ctx.Err() == nil {
			group.Go(func() error { s.finishFromCache(j); return nil })
		}
	}
	_ = group.Wait() // none fails
	waiting = slices.DeleteFunc(waiting, func(j *job) bool { return j.done })
	for _, j := range waiting {
		s.totalBytes += j.expectedBytes
	}
	return waiting
}

func (s *scan) finishFromCache(j *job) {
	f := s.read(j)
	if f == nil {
		return
	}
	j.expectedBytes = int64(len(f.file.Text))
	if scored, found := loadResult[report.Scored](s.Cache, s.fileKey(f)); found {
		f.cachedTokens = scored.Tokens
		s.finish(f, scored)
		return
	}
	if s.FirstMap {
		if kept, found := loadResult[*estimate](s.Cache, s.estimateKey(f)); found {
			f.cachedTokens = kept.Scored.Tokens
			s.keepEstimate(f, kept)
			return
		}
	}
	if s.Budget > 0 && s.Ranker != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		j.priority = s.Ranker.Priority(f.file)
	}
}

func (s *scan) finish(f *openFile, scored report.Scored) {
	if len(scored.Lines) == 0 {
		detail := "only comments"
		if f.outliner != nil && f.outliner.ReadsOnlyScripts() {
			detail = "no code in a script, and markup is not scored"
		}
		s.skip(f.job, source.Skip{Path: f.file.Path, Reason: source.Empty, Detail: detail})
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	*f.job = job{location: f.location, done: true}
	s.weigh(f.file, &scored)
	s.add(f.file, scored, f.cachedTokens)
}

func (s *scan) weigh(file *source.File, scored *report.Scored) {
	scored.Path = file.Path
	scored.Hash = file.Hash
	if s.Weigh != nil {
		s.Weigh(file, scored)
	}
}

func (s *scan) add(file *source.File, scored report.Scored, cachedTokens int) {
	s.builder.Add(file, scored, cachedTokens)
	if s.FileDone != nil {
		s.FileDone(file, scored)
	}
}

func (s *scan) skip(j *job, skip source.Skip) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	j.done = true
	s.builder.Skip(skip)
}
