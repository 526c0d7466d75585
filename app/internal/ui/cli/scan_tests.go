package cli

import (
	"context"
	"errors"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// scanFailure is a scan with tests or other symptoms. If they point to no line, it gives only the tests' results.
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
	options := core.DiagnoseOptions{Purpose: core.ToReport, NoTests: !s.tests, Scoring: &scoring}
	if s.tests || s.trace != "" { // else the first ranking is the last
		options.Ranked = s.showTopLines(plan)
	}
	diagnosis, err := s.diagnose(ctx, plan, options)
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
	result, err := diagnosis.Report(ctx, a)
	if err == nil && *s.audit.outputs.format == report.BriefFormat {
		result.Brief = diagnosis.Brief(ctx, nil)
	}
	return result, err
}
