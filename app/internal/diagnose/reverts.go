package diagnose

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bugmap/app/internal/patch"
	"bugmap/app/internal/source"
	"bugmap/app/internal/vcs"
	"bugmap/plugins/sdk"
)

// hunkOdds puts the reverts that wait in a line's queue before any guess.
const hunkOdds = 2

// accuseChanges takes the lines that differ from the passing commit, and queues edits that take them back.
func (c *Case) accuseChanges(ctx context.Context) error {
	if c.Since == nil {
		return nil
	}
	changed, inSubmodules := false, 0
	for _, name := range c.project.Files {
		if c.Scan.Plugins.ForFile(name) == nil && c.files[name] == nil || c.isTestFile(name) {
			continue
		}
		now, err := c.content(name)
		if err != nil {
			continue // it is told of if a test ran it
		}
		before, same, err := c.Since.Before(name, now)
		if errors.Is(err, vcs.ErrSubmodule) {
			inSubmodules++
			continue
		} else if err != nil {
			return err
		}
		if !same && c.open(ctx, name) != nil {
			changed = c.accuseHunks(ctx, c.files[name], source.New(name, before)) || changed
		}
	}
	if inSubmodules > 0 {
		c.Note("--since does not look for changes in submodules, which hold %d of the source files.", inSubmodules)
	}
	if !changed {
		c.Note("No source file differs from the commit that --since names, so changes are no evidence.")
	}
	return nil
}

// accuseHunks reports whether a file has changed outside its tests.
func (c *Case) accuseHunks(ctx context.Context, f *suspectFile, before *source.File) bool {
	hunks, _ := patch.Hunks(before, f.File)
	outlineBefore := f.outlineOf(ctx, before.Text)
	var all []source.Edit
	var everyone []*suspect
	for _, whole := range hunks {
		parts := linesOfHunk(whole)
		// A hunk that is partly in tests can still be taken back line by line.
		for _, h := range append([]patch.Hunk{whole}, parts...) {
			edit := h.Revert(before, f.File)
			old := before.LinesSpan(h.Line, h.Line+h.Deleted-1)
			if f.outline.TouchesTests(sdk.Span(edit.Span)) || outlineBefore.TouchesTests(sdk.Span(old)) {
				continue
			}
			accused := c.accuseHunk(f, h)
			if h == whole {
				all = append(all, edit)
				everyone = append(everyone, accused...)
			}
			if before.Text != "" {
				c.queueRevert(accused, []source.Edit{edit}, hunkOdds)
			}
		}
	}
	if len(all) > 1 {
		c.queueRevert(everyone, all, hunkOdds/float64(len(all)))
	}
	return len(all) > 0
}

// linesOfHunk splits a short hunk that replaces several lines one for one, as only one of them may be the fault.
func linesOfHunk(h patch.Hunk) (parts []patch.Hunk) {
	const mostLines = 8
	if h.Deleted != h.Inserted || h.Deleted == 1 || h.Deleted > mostLines {
		return nil
	}
	for i := range h.Deleted {
		parts = append(parts, patch.Hunk{Line: h.Line + i, Deleted: 1, NewLine: h.NewLine + i, Inserted: 1})
	}
	return parts
}

// accuseHunk takes a hunk's lines of code. One that has none, as it only deletes or changes brackets, leaves its mark on
// the next statement or, at the end of the file, on the last.
func (c *Case) accuseHunk(f *suspectFile, h patch.Hunk) (accused []*suspect) {
	take := func(line int) {
		c.accuse(f, line)
		if s := f.suspects[line]; s != nil {
			s.changed = true
			accused = append(accused, s)
		}
	}
	changesCode := h.Deleted > 0
	end := h.NewLine + h.Inserted
	for line := h.NewLine; line < end; line++ {
		changesCode = changesCode || !source.IsBlank(f.code[line])
		take(line)
	}
	for line := end; changesCode && len(accused) == 0 && line <= f.LineCount(); line++ {
		take(line)
	}
	for line := min(h.NewLine-1, f.LineCount()); changesCode && len(accused) == 0 && line >= 1; line-- {
		take(line)
	}
	return accused
}

func (c *Case) queueRevert(lines []*suspect, edits []source.Edit, odds float64) {
	if len(lines) == 0 {
		return
	}
	attempt := &Attempt{Kind: Revert, lines: lines, odds: odds, edits: edits}
	c.reverts = append(c.reverts, attempt)
	for _, s := range lines {
		s.queue = append(s.queue, attempt)
	}
}

// tryReverts runs reverts before any other edit, until one passes. Those that do not fit in half of the budget wait in
// their lines' queues.
func (c *Case) tryReverts(ctx context.Context) error {
	reverts := slices.Clone(c.reverts)
	slices.SortStableFunc(reverts, func(a, b *Attempt) int {
		return cmp.Or(cmp.Compare(b.mostPromise(), a.mostPromise()), cmp.Compare(a.size(), b.size()))
	})
	reserved := c.Left() / 2
	for _, a := range reverts {
		if c.anyPasses() || c.Left() <= reserved {
			break
		}
		if a.Number > 0 {
			continue
		}
		c.showSearch()
		seen, err := c.runsEdits(ctx, a.lines[0])
		if err != nil {
			return err
		}
		if !seen {
			continue
		}
		if err := c.measurePace(ctx); err != nil {
			return err
		}
		if err := c.tryAndCredit(ctx, a); err != nil {
			return err
		}
		c.rank()
	}
	return nil
}

func (a *Attempt) mostPromise() (most float64) {
	for _, s := range a.lines {
		most = max(most, s.promise)
	}
	return most * a.odds
}

// size counts the bytes that an attempt takes out and puts in.
func (a *Attempt) size() (bytes int) {
	for _, edit := range a.edits {
		bytes += edit.Len() + len(edit.Replacement)
	}
	return bytes
}
