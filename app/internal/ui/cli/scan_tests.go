package cli

import (
	"context"
	"errors"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// scanFailure is a scan with tests or a trace. If they point to no line, it gives only the tests' results.
func (s *scanCommand) scanFailure(
	ctx context.Context, c *core.Core, a *core.Audit, paths, command []string, scoring core.Scoring,
) (_ *report.Report, err error) {
	plan, err := s.planSymptoms(ctx, c, paths, command)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	if s.tests && !plan.HasTests() {
		return nil, core.ErrNoTests
	}
	diagnosis, err := s.diagnose(ctx, plan, core.DiagnoseOptions{
		Purpose: core.ToReport, NoTests: !s.tests, Scoring: &scoring, Ranked: s.showTopLines(plan),
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, diagnosis.Close()) }()
	if err := diagnosis.Refine(ctx); err != nil {
		return nil, err
	}
	if scoring.Writer != nil {
		diagnosis.Consult(ctx, scoring.Writer, s.writer.spec)
	}
	return diagnosis.Report(ctx, a)
}
