package web

import (
	"context"
	"errors"

	"bugmap/app/internal/core"
)

// Brief gives the latest run as a page for a coding assistant, with any trace and patches that it has by now.
func (a *App) Brief(context.Context, struct{}) (string, error) {
	run, err := a.latestRun()
	if err != nil {
		return "", err
	}
	page := locked(a, func() core.Brief {
		page := core.Brief{Ranking: run.latest, IsOutdated: run.hasChangedFiles(), Shown: run.plan.Shown}
		if run.timeline != nil {
			page.Trace = run.timeline.recorded
		}
		for _, found := range run.patches {
			page.Patches = append(page.Patches, found.Patch)
		}
		return page
	})
	if page.Ranking == nil {
		return "", errors.New("there is no ranking yet: run the tests, or paste a trace or a bug report")
	}
	return page.String(), nil
}
