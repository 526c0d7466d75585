package diagnose

import (
	"context"
	"errors"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// addChanges takes the lines that differ from the passing commit, and records the edits that take them back.
func (c *collector) addChanges(ctx context.Context) error {
	if c.Since == nil {
		return nil
	}
	defer c.Since.Close()
	changed := false
	inSubmodules := 0
	for _, name := range c.project.Files {
		isSource := c.Scan.Plugins.ForFile(name) != nil || c.facts.Files[name] != nil
		if !isSource || c.facts.isTestFile(name) {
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
		if same {
			continue
		}
		if f := c.open(ctx, name); f != nil {
			changed = c.addHunks(ctx, f, source.New(name, before)) || changed
		}
	}
	if inSubmodules > 0 {
		c.notes.Add("--since does not look for changes in submodules, which hold %d of the source files.", inSubmodules)
	}
	if !changed {
		c.notes.Add("No source file differs from the commit that --since names, so changes are no evidence.")
	}
	return nil
}

// addHunks reports whether a file has changed outside its tests.
func (c *collector) addHunks(ctx context.Context, f *File, before *source.File) (changed bool) {
	hunks, _ := patch.Hunks(before, f.File)
	outlineBefore := outlineOf(ctx, c.Scan.Plugins, f.Path, before.Text)
	var all Revert
	for _, whole := range hunks {
		// A hunk that is partly in tests can still be taken back line by line.
		for _, h := range append([]patch.Hunk{whole}, linesOfHunk(whole)...) {
			edit := h.Revert(before, f.File)
			old := before.LinesSpan(h.Line, h.Line+h.Deleted-1)
			if f.Outline.TouchesTests(sdk.Span(edit.Span)) || outlineBefore.TouchesTests(sdk.Span(old)) {
				continue
			}
			changed = true
			suspects := c.addHunk(f, h)
			if h == whole {
				all.Edits = append(all.Edits, edit)
				all.Suspects = append(all.Suspects, suspects...)
			}
			if before.Text != "" && len(suspects) > 0 {
				c.facts.Reverts = append(c.facts.Reverts, Revert{Edits: []source.Edit{edit}, Suspects: suspects})
			}
		}
	}
	if len(all.Edits) > 1 && len(all.Suspects) > 0 {
		c.facts.Reverts = append(c.facts.Reverts, all)
	}
	return changed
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

// addHunk takes a hunk's lines of code. One that has none, as it only deletes or changes brackets, marks the next
// statement or, at the end of the file, the last.
func (c *collector) addHunk(f *File, h patch.Hunk) (suspects []int) {
	take := func(line int) {
		c.addStatement(f, line)
		if s, isSuspect := f.SuspectAt(line); isSuspect {
			c.facts.Suspects[s].Changed = true
			suspects = append(suspects, s)
		}
	}
	changesCode := h.Deleted > 0
	end := h.NewLine + h.Inserted
	for line := h.NewLine; line < end; line++ {
		changesCode = changesCode || !source.IsBlank(f.code[line])
		take(line)
	}
	for line := end; changesCode && len(suspects) == 0 && line <= f.LineCount(); line++ {
		take(line)
	}
	for line := min(h.NewLine-1, f.LineCount()); changesCode && len(suspects) == 0 && line >= 1; line-- {
		take(line)
	}
	return suspects
}
