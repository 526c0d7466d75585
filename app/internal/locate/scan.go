// Package locate is the scan: files in, ranked lines out. It imports the parts and data of app.
package locate

import (
	"context"
	"fmt"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/evidence"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// Options shape a scan.
type Options struct {
	// Top is how many findings to keep; 0 keeps all.
	Top int
	// ContextLines is how many lines to keep on each side of a finding.
	ContextLines int
	// Cache may be nil.
	Cache *cache.Store
	// Progress is called with the bytes that the model has read and has to read.
	Progress func(done, total int64)
	// Notice is told of trouble that does not stop the scan.
	Notice func(message string)
}

// Scan scores the listed files. If ctx ends first, the report has the files that were finished, and
// lists the others as not reached.
//
// It first settles every file that the cache knows, which also tells how much work is left. The
// others are read again as their turn comes, so memory holds a few files and the results.
func Scan(ctx context.Context, eng *engine.Engine, listing project.Listing, options Options) (*report.Report, error) {
	s := &scan{Options: options, engine: eng, identity: eng.Identity(), builder: report.NewBuilder(options.Top, options.ContextLines)}
	s.builder.Skip(listing.Skipped...)

	var waiting []*job
	for _, location := range listing.Files {
		j := &job{location: location}
		if ctx.Err() == nil && s.settle(j, s.open(location)) {
			continue
		}
		waiting, s.totalBytes = append(waiting, j), s.totalBytes+j.expectedBytes
	}
	if err := s.scoreAll(ctx, waiting); err != nil && ctx.Err() == nil {
		return nil, err
	}
	for _, j := range waiting {
		if !j.settled {
			s.builder.Skip(source.Skip{Path: j.location.Path, Reason: source.NotReached})
		}
	}
	s.warnOnce(s.Cache.Trim())
	return s.builder.Report(eng.ModelName(), eng.Device()), nil
}

type scan struct {
	Options
	engine *engine.Engine
	// identity is the engine's at the start, which cached windows are looked up under.
	identity              string
	builder               *report.Builder
	doneBytes, totalBytes int64
	cacheFailed           bool
}

// job is a file that the cache did not settle.
type job struct {
	location      source.Location
	expectedBytes int64
	settled       bool
}

// openFile is a file being scored, or with no file, the reason why it is not.
type openFile struct {
	skip    source.Skip
	file    *source.File
	windows []window
	tokens  [][]evidence.Token // by window, and placed in its text
	missing []int              // the windows that have no tokens yet
	cached  int                // tokens that came from the cache
}

// open reads a file and takes what it can from the cache. It is safe to call beside a running batch.
func (s *scan) open(location source.Location) *openFile {
	f := &openFile{}
	if f.file, f.skip = location.Read(); f.file == nil {
		return f
	}
	f.windows = cutLines(f.file, 1, f.file.LineCount(), min(windowBytes, s.engine.WindowBytes()))
	f.tokens = make([][]evidence.Token, len(f.windows))
	for i, w := range f.windows {
		data, found := s.Cache.Get(keyOf(s.identity, f.file, w))
		if found {
			f.tokens[i], found = decodeTokens(data, w.Len())
		}
		if !found {
			f.missing = append(f.missing, i)
		}
		f.cached += len(f.tokens[i])
	}
	return f
}

func (f *openFile) missingBytes() (total int64) {
	for _, i := range f.missing {
		total += int64(f.windows[i].scoredBytes())
	}
	return total
}

// settle puts a file in the report if nothing of it is missing, and says whether it did.
func (s *scan) settle(j *job, f *openFile) bool {
	if j.expectedBytes = f.missingBytes(); len(f.missing) > 0 {
		return false
	}
	j.settled = true
	if f.file == nil {
		s.builder.Skip(f.skip)
		return true
	}
	var tokens []evidence.Token
	for i, w := range f.windows {
		for _, token := range f.tokens[i] {
			token.Start, token.End = token.Start+w.Start, token.End+w.Start
			tokens = append(tokens, token)
		}
	}
	s.builder.Add(f.file, report.File{Language: source.Language(f.file.Path), Lines: evidence.ByLine(f.file, tokens)}, len(tokens), f.cached)
	return true
}

func (s *scan) warnOnce(cacheError error) {
	if cacheError != nil && !s.cacheFailed {
		s.cacheFailed = true
		s.Notice(fmt.Sprintf("scores are not being cached: %v", cacheError))
	}
}
