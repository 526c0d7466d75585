package diagnose

import (
	"context"
	"errors"
	"slices"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

// Guess gives facts with no tests: the suspects are the hottest functions of a scan, and all in which it finds a slip. The
// scan takes at most half of the budget. The options need an engine.
func Guess(ctx context.Context, p testrun.Project, options Options) (*Facts, error) {
	c := newCollector(p, nil, options)
	scan, err := c.scan(ctx)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(scan.Files) == 0 && slices.ContainsFunc(scan.Skipped, isNotReached):
		return nil, errors.New(
			"time ran out before the model had read a file: give a larger --budget, or name the files",
		)
	case len(scan.Files) == 0:
		return nil, errors.New("there is no source in a language that has edits, apart from tests")
	}
	const hottestFunctions = 5
	for i, finding := range scan.Findings {
		if i >= hottestFunctions && finding.Slip == nil {
			continue
		}
		if f := c.open(ctx, finding.Path); f != nil {
			c.addStatement(f, finding.Line.Line)
			c.addFunction(f, finding.Line.Line)
		}
	}
	return c.finish(), nil
}

func (c *collector) scan(ctx context.Context) (scanned *report.Report, err error) {
	var listing project.Listing
	for _, name := range c.project.Files {
		if c.Scan.Plugins.ForFile(name) != nil && c.maySuspect(name) {
			listing.Files = append(listing.Files, source.Location{Root: c.project.Root, Name: name, Path: name})
		}
	}
	err = c.Borrow(ctx, func(ctx context.Context, eng *engine.Engine, yield func()) (err error) {
		options := c.Scan
		options.Top = 0
		options.Slips = true
		options.Budget = c.Budget / 2
		options.Progress = func(done, total int64) {
			c.ShowProgress("Finding the hottest functions", int(done), int(total))
			yield()
		}
		scanned, err = scan.Scan(ctx, eng, listing, options)
		return err
	})
	return scanned, err
}

func isNotReached(skip source.Skip) bool { return skip.Reason == source.NotReached }
