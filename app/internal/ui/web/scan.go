package web

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// Finding is the hottest line of a function, or of a stretch of code outside functions.
type Finding struct {
	Line     int     `json:"line"`
	Function string  `json:"function"`
	Score    float64 `json:"score"`
	// Code is the start of the line.
	Code        string `json:"code"`
	Fingerprint string `json:"fingerprint"`
	// Suppression is the reason that a comment in the source gives for suppressing it.
	Suppression string `json:"suppression,omitempty"`
	// Hottest is the line that the ranking chose. It differs from Line if a decision is on another line.
	Hottest int `json:"hottest"`
	// Why gives the reasons for a finding that has a symptom.
	Why string `json:"why,omitempty"`
	// Unread means that its score is an estimate from the text, and IsSlip that a possible slip made it.
	Unread bool `json:"unread,omitempty"`
	IsSlip bool `json:"isSlip,omitempty"`
	placed *core.Finding
}

// firstMapBytes is about half a minute of reading on a laptop's CPU. Less than that is not worth estimating first.
const firstMapBytes = 150 << 10

func excerptOf(file *source.File, line int) string { return report.Plain(core.CodeAt(file, line)) }

// startScan scores the files that are waiting, if there are any.
func (p *openProject) startScan(ctx context.Context) *task {
	if len(locked(p.app, p.waitingFiles)) == 0 {
		return nil
	}
	p.app.change(func() {
		p.scoring = true
		p.progress = Progress{}
		p.failure = ""
	})
	return start(ctx, func(ctx context.Context) {
		err := p.app.runJob(ctx, p.scoreWaiting)
		p.app.change(func() {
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
	p.app.mutex.Lock()
	files := p.waitingFiles()
	scorer := p.scorer
	p.app.mutex.Unlock()
	// A first map would put a file that was just saved among all the others.
	oldest := math.MaxInt
	for _, e := range files {
		oldest = min(oldest, e.Version)
	}
	saved := maps.Clone(files)
	maps.DeleteFunc(saved, func(_ string, e *entry) bool { return e.Version == oldest })
	maps.DeleteFunc(files, func(_ string, e *entry) bool { return e.Version > oldest })
	if err := p.score(ctx, scorer, saved); err != nil {
		return err
	}
	return p.score(ctx, scorer, files)
}

func (p *openProject) score(ctx context.Context, scorer *core.Project, files map[string]*entry) error {
	if len(files) == 0 || ctx.Err() != nil { // not worth a download
		return nil //nolint:nilerr // a scan that is cancelled has not failed
	}
	var locations []source.Location
	var bytes int64
	for _, e := range files {
		locations = append(locations, e.location)
		bytes += e.Bytes
	}
	slices.SortFunc(locations, func(a, b source.Location) int {
		return cmp.Or(files[b.Path].Version-files[a.Path].Version, strings.Compare(a.Path, b.Path))
	})
	recordAs := func(state FileState) func(*source.File, report.Scored) {
		return func(file *source.File, result report.Scored) {
			p.app.recordResult(files[file.Path], state, result.Notes, p.findingsIn(ctx, file, result))
		}
	}
	events := core.ScanEvents{
		Progress: func(done, total int64) { p.app.change(func() { p.progress.advance(done, total) }) },
		Scored:   recordAs(scored),
	}
	if bytes >= firstMapBytes {
		events.Estimated = recordAs(waiting)
	}
	skips, err := scorer.ScanFiles(ctx, locations, events)
	for _, skip := range skips {
		if skip.Reason != source.NotReached {
			p.app.recordResult(files[skip.Path], skipped, []string{skip.Note()}, nil)
		}
	}
	return err
}
