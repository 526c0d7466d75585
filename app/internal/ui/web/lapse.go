package web

import (
	"maps"

	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// compareWithDisk finds which files have changed under the ranking, the patches and the timeline, and what can be
// undone. It goes by content, so a ranking holds again for a file that is put back.
func (p *openProject) compareWithDisk() {
	w := p.bench
	p.onDisk.Lock()
	defer p.onDisk.Unlock()
	w.mutex.Lock()
	tested, q := p.tested, p.inquiry
	w.mutex.Unlock()
	if tested == nil {
		return
	}
	undoable := w.core.Undoable(tested.Root)
	if undoable != "" {
		undoable = report.Plain(tested.Shown(undoable))
	}
	hashes := map[string]string{}
	for name := range locked(w, q.filesAtStake) {
		content, _ := source.Location{Root: q.plan.Root, Name: name, Path: name}.Bytes() // what is gone has changed
		hashes[name] = source.New(name, content).Hash
	}
	w.change(func() {
		if p.undoable = undoable; q != nil && !maps.Equal(hashes, q.hashes) {
			if q.hashes = hashes; q.ranking != nil {
				q.status.Ranked = w.revision
			}
		}
	})
}

func (q *inquiry) filesAtStake() map[string]bool {
	if q == nil {
		return nil
	}
	names := map[string]bool{}
	for _, f := range q.ranking {
		names[f.file.Path] = true
	}
	for _, found := range q.patches {
		names[found.Path] = true
	}
	if q.timeline != nil {
		names[q.timeline.recorded.Path] = true
	}
	return names
}
