package workbench

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"bugmap/app/internal/churn"
	"bugmap/app/internal/project"
	"bugmap/app/internal/rank"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
)

// weights put a project's findings in the order of `bugmap scan`. A scan and the file in sight share them.
type weights struct {
	mutex sync.Mutex
	// top is the folder that history's paths start from. It is empty until the history has been looked for.
	top     string
	history *churn.History
}

// readHistory catches up with any new commits.
func (p *openProject) readHistory(ctx context.Context) error {
	repository := p.workspace.Repository()
	history := churn.OfHead(ctx, repository, p.bench.options.Cache, p.bench.Notify)
	if ctx.Err() != nil {
		history.Close()
		return ctx.Err()
	}
	p.weights.replace(cmp.Or(repository, p.root), history)
	return nil
}

func (w *weights) replace(top string, history *churn.History) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.history.Close()
	w.top, w.history = top, history
}

// apply reports false, and changes nothing, if the history has yet to be read.
func (w *weights) apply(at source.Location, file *source.File, scored *report.Scored) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.top == "" {
		return false
	}
	name := project.NameIn(w.top, filepath.Join(at.Root, at.Name))
	rank.New(func(string) string { return name }, w.history).Weigh(file, scored)
	return true
}
