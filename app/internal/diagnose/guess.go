package diagnose

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
)

// Guess starts a case with no tests, from the hottest functions of a scan.
func Guess(ctx context.Context, p testrun.Project, options Options) (*Case, error) {
	const mostFunctions = 5
	c, listing := newCase(p, nil, options), project.Listing{}
	for _, name := range p.Files {
		if c.Scan.Plugins.ForFile(name) != nil && c.maySuspect(name) {
			listing.Files = append(listing.Files, source.Location{Root: p.Root, Name: name, Path: name})
		}
	}
	c.deadline = time.Now().Add(c.Budget)
	options.Scan.Top = mostFunctions
	options.Scan.Budget = c.Budget / 2 // the other half is for judging edits
	scan, err := locate.Scan(ctx, c.Engine, listing, options.Scan)
	if err == nil && ctx.Err() == nil && len(scan.Files) == 0 && slices.ContainsFunc(scan.Skipped, isNotReached) {
		return nil, errors.New("time ran out before the model had read a file: give a larger --budget, or name the files to read")
	}
	if err != nil || len(scan.Files) == 0 {
		return nil, cmp.Or(err, ctx.Err(), errors.New("there is no source in a language that has edits, apart from tests"))
	}
	for _, finding := range scan.Findings {
		f := c.open(ctx, finding.Path)
		if c.accuse(f, finding.Line.Line); f == nil {
			continue
		}
		for line, owner := range f.owners {
			if owner >= 0 && owner == f.owners[finding.Line.Line] {
				c.accuse(f, line)
			}
		}
	}
	c.weigh()
	return c, nil
}

func isNotReached(skip source.Skip) bool { return skip.Reason == source.NotReached }

// Preferred has the reader judge the likeliest edits, and gives those that it prefers to the code as it is. None is run.
func (c *Case) Preferred(ctx context.Context) (preferred []*Attempt, err error) {
	const mostJudged = 150
	c.Order = ReaderOrder
	for c.reading.edits < mostJudged && c.Left() > 0 {
		c.ShowProgress("Reading edits", c.reading.edits, mostJudged)
		if a, err := c.next(ctx, 0); err != nil {
			return nil, err
		} else if a == nil {
			break
		}
	}
	c.outOfTime = c.Left() <= 0
	for _, s := range c.suspects {
		preferred = append(preferred, s.singles...)
	}
	return slices.DeleteFunc(preferred, func(a *Attempt) bool { return a.Gain == nil || *a.Gain <= 0 }), nil
}
