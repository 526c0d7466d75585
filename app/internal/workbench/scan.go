package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bugmap/app/internal/audit"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Finding is the hottest line of a function, or of a stretch of code outside functions.
type Finding struct {
	Line     int     `json:"line"`
	Function string  `json:"function"`
	Score    float64 `json:"score"`
	// Code is the start of the line.
	Code        string `json:"code"`
	Fingerprint string `json:"fingerprint"`
	// Suppression is the reason that a comment in the source gives for passing over it.
	Suppression string `json:"suppression,omitempty"`
	// Hottest is the line that the ranking chose. It differs from Line if a decision is on another line.
	Hottest int `json:"hottest"`
	placed  *audit.Finding
}

func excerptOf(file *source.File, line int) string { return report.Plain(audit.CodeAt(file, line)) }

func (w *Workbench) locateOptions(progress func(done, total int64)) locate.Options {
	return locate.Options{
		Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: w.options.Plugins, Cache: w.options.Cache, Notice: w.Notify, Progress: progress,
	}
}

// startScan scores the files that are waiting, if there are any.
func (p *openProject) startScan(ctx context.Context) *task {
	if len(locked(p.bench, p.waitingFiles)) == 0 {
		return nil
	}
	p.bench.change(func() { p.scoring, p.progress, p.failure = true, Progress{}, "" })
	return start(ctx, func(ctx context.Context) {
		err := p.bench.runJob(ctx, p.scoreWaiting)
		p.bench.change(func() {
			p.scoring = false
			p.recordFailure(err)
		})
	})
}

func (p *openProject) waitingFiles() map[string]*entry {
	files := map[string]*entry{}
	for path, e := range p.files {
		if e.State == waiting {
			files[path] = e
		}
	}
	return files
}

func (p *openProject) scoreWaiting(ctx context.Context) error {
	files := locked(p.bench, p.waitingFiles)
	if len(files) == 0 { // cancelled already, and not worth a download
		return nil
	}
	if err := p.readHistory(ctx); err != nil {
		return err
	}
	var listing project.Listing
	for _, e := range files {
		listing.Files = append(listing.Files, e.location)
	}
	slices.SortFunc(listing.Files, func(a, b source.Location) int {
		return cmp.Or(files[b.Path].Version-files[a.Path].Version, strings.Compare(a.Path, b.Path))
	})
	return p.bench.use(ctx, func(ctx context.Context, eng *engine.Engine, yield func()) error {
		options := p.bench.locateOptions(func(done, total int64) {
			p.bench.change(func() { p.progress.advance(done, total) })
			yield()
		})
		options.Top = 1 // the findings come through Settled
		options.Settled = func(file *source.File, result report.Scored) {
			p.weights.apply(files[file.Path].location, file, &result)
			p.bench.settle(files[file.Path], scored, result.Notes, p.findingsIn(ctx, file, result))
		}
		result, err := locate.Scan(ctx, eng, listing, options)
		if err != nil {
			return err
		}
		for _, skip := range result.Skipped {
			if skip.Reason != source.NotReached {
				p.bench.settle(files[skip.Path], skipped, []string{skip.Note()}, nil)
			}
		}
		return nil
	})
}
