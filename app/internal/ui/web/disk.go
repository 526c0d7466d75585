package web

import (
	"maps"
	"slices"
	"time"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// compareWithDisk finds which files have changed under the ranking, the patches and the timeline, and what can be
// undone. It goes by content, so a ranking holds again for a file that is put back.
func (p *openProject) compareWithDisk() {
	a := p.app
	p.onDisk.Lock()
	defer p.onDisk.Unlock()
	a.mutex.Lock()
	tested := p.tested
	run := p.testRun
	a.mutex.Unlock()
	if tested == nil {
		return
	}
	undoable := a.core.Undoable(tested.Root)
	if undoable != "" {
		undoable = report.Plain(tested.Shown(undoable))
	}
	hashes := map[string]string{}
	for name := range locked(a, run.filesInUse) {
		content, _ := source.Location{Root: run.plan.Root, Name: name, Path: name}.Bytes() // what is gone has changed
		hashes[name] = source.New(name, content).Hash
	}
	changedData := run.findChangedData()
	a.change(func() {
		p.undoable = undoable
		if run == nil {
			return
		}
		run.changedData = changedData
		if !maps.Equal(hashes, run.hashes) {
			run.hashes = hashes
			if run.ranking != nil {
				run.status.Ranked = a.revision
			}
		}
	})
}

func (run *testRun) findChangedData() (paths []string) {
	if run == nil {
		return nil
	}
	for _, name := range run.data.Changed() {
		paths = append(paths, run.shown(name))
	}
	return paths
}

func (run *testRun) filesInUse() map[string]bool {
	if run == nil {
		return nil
	}
	names := map[string]bool{}
	for _, f := range run.ranking {
		names[f.file.Path] = true
	}
	for _, found := range run.patches {
		names[found.Path] = true
	}
	if run.timeline != nil {
		names[run.timeline.recorded.Path] = true
	}
	return names
}

// noteChange takes a file that a listing has found to be new or gone. The run may be nil.
func (run *testRun) noteChange(e *entry, at time.Time) {
	if run != nil && e.State != skipped && at.After(run.began) {
		run.saved[e.Path] = true
	}
}

// hasChangedFiles goes by content for the files of the ranking, which may have been put back.
func (run *testRun) hasChangedFiles() bool {
	for _, path := range slices.Concat(slices.Collect(maps.Keys(run.saved)), run.changedData) {
		if run.ranking[path] == nil {
			return true
		}
	}
	for _, f := range run.ranking {
		if run.isOutdated(f) {
			return true
		}
	}
	return false
}
