package web

import (
	"context"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// ChangedFunction has an uncommitted change. Its name is empty for code outside functions.
type ChangedFunction struct {
	Path     string `json:"path"`
	Function string `json:"function"`
}

// Changes gives the functions that `bugmap scan --diff HEAD` would list.
func (a *App) Changes(ctx context.Context, _ struct{}) ([]ChangedFunction, error) {
	p, err := a.current()
	if err != nil {
		return nil, err
	}
	audit, err := a.core.BeginAudit(core.AuditRequest{
		Workspace: p.workspace,
		Paths:     []string{p.root},
		Flags:     map[string]string{"top": "0", "fail-on": "none"},
		Only:      report.All,
	})
	if err != nil {
		return nil, err
	}
	result, err := audit.Scan(ctx, core.ScanOptions{Diff: "HEAD", Reduction: a.core.LineScoring().Reduction})
	if err != nil {
		return nil, err
	}
	audit.Conclude(ctx, result, 0)
	changed := []ChangedFunction{}
	for _, finding := range result.Findings {
		changed = append(changed, ChangedFunction{p.shown(finding.Path), finding.Function})
	}
	return changed, ctx.Err()
}
