package web

import (
	"context"
	"fmt"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
)

// padLimit is some 3,000 lines, and half a minute of reading on a laptop.
const padLimit = 128 << 10

// Subject is a file of the project, or with Text the scratch pad, whose Path only says the language.
type Subject struct {
	Path string  `json:"path"`
	Text *string `json:"text,omitempty"`
	// Method is by default the one that ranks the project.
	Method score.Method `json:"method,omitempty"`
}

// Read gives the text of a file at once, while its heatmap may have to wait for the reader.
func (a *App) Read(_ context.Context, path string) (string, error) {
	e, err := a.entryAt(path)
	if err != nil {
		return "", err
	}
	file, skip := e.location.Read()
	if file == nil {
		return "", core.Skipped{Skip: skip}
	}
	return file.Text, nil
}

// Inspect scores one text, between two batches of any scan that is running.
func (a *App) Inspect(ctx context.Context, subject Subject) (*Heatmap, error) {
	if subject.Text == nil {
		return a.inspectFile(ctx, subject)
	}
	if len(*subject.Text) > padLimit {
		return nil, fmt.Errorf(
			"the scratch pad scores up to %d KiB: save this in a folder, and open that",
			padLimit>>10,
		)
	}
	return a.inspectText(ctx, source.Location{Path: subject.Path, Text: *subject.Text}, subject.Method)
}

// inspectText scores by the model alone, with no project's settings or weights.
func (a *App) inspectText(ctx context.Context, text source.Location, method score.Method) (*Heatmap, error) {
	var inspection *core.Inspection
	err := a.runJob(ctx, func(ctx context.Context) (err error) {
		inspection, err = a.core.Inspect(ctx, core.InspectRequest{Location: text, Method: method})
		return err
	})
	if err != nil {
		return nil, err
	}
	return heatmapOf(inspection), nil
}

// inspectFile also records the file's findings, as the scan may not reach it for a while.
func (a *App) inspectFile(ctx context.Context, subject Subject) (*Heatmap, error) {
	p, err := a.current()
	if err != nil {
		return nil, err
	}
	e, err := a.entryAt(subject.Path)
	if err != nil {
		return nil, err
	}
	// This comes after the entry: a new scorer replaces every entry, so an old one's findings are never recorded.
	scorer := locked(a, func() *core.Project { return p.scorer })
	if scorer == nil { // another folder was opened meanwhile
		return nil, errCancelled
	}
	var inspection *core.Inspection
	err = a.runJob(ctx, func(ctx context.Context) (err error) {
		inspection, err = scorer.Inspect(ctx, core.InspectRequest{Location: e.location, Method: subject.Method})
		return err
	})
	if err != nil {
		return nil, err
	}
	if inspection.RanksProject && len(inspection.Scored.Lines) > 0 {
		a.recordResult(e, scored, inspection.Scored.Notes, p.findingsIn(ctx, inspection.File, inspection.Scored))
	}
	return heatmapOf(inspection), nil
}
