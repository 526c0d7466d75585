// Package scan scores source files with the model, and ranks their lines. It imports engine, writer, project, score,
// report, source, the cache and plugins.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/score"
	"bugmap/app/internal/score/rank"
	"bugmap/app/internal/source"
	"bugmap/app/internal/store/cache"
	"bugmap/app/internal/writer"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
	"bugmap/probe"
)

// Options configure a scan.
type Options struct {
	// Unit is what is ranked, and Reduction how its tokens make one score. Some plugin must offer it.
	Unit      sdk.Unit
	Reduction sdk.Reduction
	// Method is Fused by default. With an engine that has no probe, it is always Surprisal.
	Method score.Method
	// Writer is the model that Prompt asks.
	Writer writer.Writer
	// Context is FunctionContext by default.
	Context Context
	// Wanted, if set, limits Inspect to the windows that hold a line that it accepts.
	Wanted func(line int) bool
	// Only, if set, limits Scan to the listed files whose paths it accepts. The others are not reported as skipped.
	Only func(path string) bool
	// Ranker, if set, weighs each function by its shape, role and history.
	Ranker *rank.Ranker
	// Weigh stands in for Ranker's, for a caller that shares its history with other goroutines.
	Weigh func(file *source.File, scored *report.Scored)
	// Budget, if set, is how long Scan may take. It then takes files in the order of Ranker's Priority.
	Budget time.Duration
	// FirstMap has Scan score every file from its text alone, and then read the most promising windows first. If it
	// ends early, what it has not read is reported by those estimates. It needs the method Fused, and is otherwise off.
	FirstMap bool
	// OnlyFirstMap ends such a scan before the model reads anything.
	OnlyFirstMap bool
	// Slips has the method Fused look for likely slips too.
	Slips bool
	// Top is how many findings to keep; 0 keeps all.
	Top int
	// ContextLines is how many lines to keep on each side of a finding.
	ContextLines int
	Plugins      *plugins.Host
	// Cache may be nil.
	Cache *cache.Store
	// Progress, if set, is called with the bytes that the model has read and has to read. It is called before
	// each batch, by the goroutine that has the engine, so it may lend the engine to another for a while.
	Progress func(done, total int64)
	// Notice is told of trouble that does not stop the scan.
	Notice func(message string)
	// FileDone, if set, is called with each file as it is finished, one at a time.
	FileDone func(file *source.File, scored report.Scored)
	// FileEstimated, if set, is called likewise whenever a file that is not finished has new scores.
	FileEstimated func(file *source.File, scored report.Scored)
}

// Scan scores the listed files. If ctx ends first, the report has the files that were finished, and
// the others by their estimates or else as not reached.
//
// It first finishes every file whose whole result is cached, which also tells how much work is left.
// The others are read again as their turn comes, so memory holds a few files and the results.
func Scan(ctx context.Context, eng *engine.Engine, listing project.Listing, options Options) (*report.Report, error) {
	s := newScan(eng, options)
	s.builder = report.NewBuilder(options.Top, options.ContextLines)
	s.builder.Skip(listing.Skipped...)
	reading := ctx // what the cache holds is reported however short the budget
	if s.Budget > 0 {
		var cancel func()
		reading, cancel = context.WithTimeout(ctx, s.Budget)
		defer cancel()
	}

	waiting := s.finishCached(ctx, listing.Files)
	slices.SortStableFunc(waiting, func(a, b *job) int { return cmp.Compare(b.priority, a.priority) })
	var err error
	if s.FirstMap {
		err = s.scoreByPromise(reading, waiting)
	} else {
		err = s.scoreAll(reading, waiting, false)
	}
	if err != nil && reading.Err() == nil {
		return nil, err
	}
	waiting = slices.DeleteFunc(waiting, func(j *job) bool { return j.done })
	for _, j := range waiting {
		if j.latest == nil {
			s.skip(j, source.Skip{Path: j.location.Path, Reason: source.NotReached})
		} else {
			s.add(j.latest.file, j.latest.Scored, j.latest.cachedTokens)
		}
	}
	if len(waiting) > 0 && ctx.Err() == nil && !s.OnlyFirstMap {
		s.Notice(s.outOfTime(waiting))
	}
	s.reportCacheError(s.Cache.Trim())
	result := s.builder.Report(report.Method{
		Model: eng.ModelName(), Probe: eng.ProbeName(), ProbeHash: eng.ProbeHash(), Device: eng.Device(),
		Ranking: s.Method, Context: string(s.Context), Unit: s.Unit, Reduction: s.Reduction,
	})
	if s.Ranker != nil {
		result.History = s.Ranker.History()
	}
	return result, nil
}

func (s *scan) outOfTime(unfinished []*job) string {
	var bytes int64
	for _, j := range unfinished {
		if j.latest == nil {
			bytes += j.expectedBytes
			continue
		}
		for _, w := range j.latest.Unread {
			bytes += int64(w.Bytes)
		}
	}
	advice := "run the same command to resume"
	if s.Cache == nil {
		advice = "with no cache it cannot resume, so give it more time"
	}
	return fmt.Sprintf("the budget of %v ran out with %s of %s not read; %s",
		s.Budget, humanize.Bytes(uint64(bytes)), english.Plural(len(unfinished), "file", ""), advice)
}

func newScan(eng *engine.Engine, options Options) *scan {
	s := &scan{Options: options, engine: eng, probe: eng.Probe(), identity: eng.Identity(), noticed: map[string]bool{}}
	s.Method = cmp.Or(s.Method, score.Fused)
	s.Context = cmp.Or(s.Context, FunctionContext)
	if s.Progress == nil {
		s.Progress = func(_, _ int64) {}
	}
	if s.Ranker != nil {
		s.Weigh = s.Ranker.Weigh
	}
	if s.probe == nil {
		s.Method = score.Surprisal
	} else {
		s.mixture = s.Method.Mixture(s.probe.Calibration)
	}
	s.FirstMap = s.FirstMap && s.Method == score.Fused && eng.CanEstimate()
	s.Slips = s.Slips && s.Method == score.Fused
	s.batchTokens.Store(int64(eng.Device().BatchTokens))
	s.isOnGPU = eng.OnGPU()
	return s
}

type scan struct {
	Options
	engine  *engine.Engine
	probe   *probe.Probe // or nil
	mixture score.ModelValues
	// identity is the engine's at the start, which the cache is searched under.
	identity              string
	doneBytes, totalBytes int64
	// slipMargin is what a candidate for a slip needs of the first stage to be read.
	slipMargin float64
	// batchTokens follows the engine's device, and isOnGPU is of the one that the scan began on.
	batchTokens atomic.Int64
	isOnGPU     bool
	// engineMutex is held to use the engine, or to lend it.
	engineMutex sync.Mutex

	mutex   sync.Mutex // guards the rest
	builder *report.Builder
	noticed map[string]bool
	// estimators are those that are not in use.
	estimators []*engine.Estimator
}

func (s *scan) fitsBatch(rows int) bool { return int64(rows) <= s.batchTokens.Load() }

func (s *scan) noticeOnce(kind, message string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.noticed[kind] {
		s.noticed[kind] = true
		s.Notice(message)
	}
}

func (s *scan) reportCacheError(err error) {
	if err != nil {
		s.noticeOnce("cache", fmt.Sprintf("scores are not being cached: %v", err))
	}
}
