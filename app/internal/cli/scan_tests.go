package cli

import (
	"context"
	"errors"
	"path/filepath"

	"bugmap/app/internal/core"
	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/app/internal/verify"
)

// diagnose is a scan with tests or a trace. If they accuse no line, it gives only the tests' results.
func (s *scanCommand) diagnose(ctx context.Context, product *core.Core, a *core.Audit, paths, command []string, scan locate.Options) (_ *report.Report, err error) {
	target, options, err := s.aim(ctx, scan.Plugins, paths, command)
	if err != nil && (s.tests || !errors.Is(err, testrun.ErrNoSuites)) {
		return nil, err
	}
	var rig *testrun.Rig
	if s.tests {
		if rig, err = s.openRig(ctx, target, &options); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, rig.Close()) }()
	}
	if options.Engine, err = product.OpenEngine(ctx, nil); err != nil {
		return nil, err
	}
	options.Scan, options.Ranked = scan, s.showLeaders(target)
	c, err := diagnose.Begin(ctx, target.Project, rig, options)
	if err == nil {
		err = c.Refine(ctx)
	}
	if err != nil {
		return nil, err
	}
	if scan.Writer != nil && c.Failing() > 0 && ctx.Err() == nil {
		verify.Consult(ctx, c, scan.Writer, s.writer.spec)
	}
	c.EachFile(func(file *source.File, scored report.Scored) {
		a.AddAt(filepath.Join(target.Root, file.Path), target.Shown(file.Path), file, scored)
	})
	result := c.Report()
	result.Rename(target.Shown)
	return result, nil
}
