package core

import (
	"context"
	"fmt"

	"bugmap/app/internal/brief"
)

// Brief is a diagnosis as one page for a coding assistant.
type Brief = brief.Brief

// Brief traces the most suspicious function, where a test fails and its runner can, and gives the page.
func (d *Diagnosis) Brief(ctx context.Context, patches []Patch) string {
	page := Brief{Ranking: d.Ranking(), Patches: patches, Shown: d.plan.Shown}
	if len(page.Ranking.Facts.Failing) > 0 && ctx.Err() == nil {
		const steps = 200
		traced, err := d.Trace(ctx, TraceRequest{Options: TraceOptions{Steps: steps}, Progress: d.options.Progress})
		if err != nil {
			d.plan.core.Notice(fmt.Sprintf("the brief has no values: %v", err))
		}
		page.Trace = traced
	}
	return page.String()
}
