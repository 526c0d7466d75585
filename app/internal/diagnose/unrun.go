package diagnose

import (
	"context"
	"errors"
	"maps"
	"slices"

	"bugmap/app/internal/patch"
	"bugmap/app/internal/source"
	"bugmap/app/internal/vcs"
	"bugmap/plugins/sdk"
)

// This file finds the suspects that coverage does not name.

// accuseFrames takes the lines of a stack trace and, where nothing says what ran, the rest of their functions.
func (c *Case) accuseFrames(ctx context.Context, frames []sdk.Frame, wholeFunctions bool) {
	place, seen := 0, map[sdk.Frame]bool{}
	for _, frame := range frames {
		f := c.open(ctx, frame.File)
		accused := c.accuse(f, frame.Line)
		if len(accused) == 0 || seen[frame] {
			continue
		}
		place, seen[frame] = place+1, true
		for _, s := range accused {
			s.frame = nearer(s.frame, place)
		}
		for line, owner := range f.owners {
			if owner < 0 || owner != f.owners[frame.Line] {
				continue
			}
			if wholeFunctions {
				c.accuse(f, line)
			}
			if s := f.suspects[line]; s != nil {
				s.frameOfFunction = nearer(s.frameOfFunction, place)
			}
		}
	}
}

func nearer(place, other int) int {
	if place == 0 {
		return other
	}
	return min(place, other)
}

// accuseDefinitions takes the headers of the suspect functions, and the constants and fields that suspects name.
// Those run when a file is loaded, or never.
func (c *Case) accuseDefinitions(ctx context.Context) {
	used := map[string]bool{}
	for _, s := range c.suspects {
		for _, name := range identifier.FindAllString(s.file.code[s.line], -1) {
			used[name] = true
		}
		c.accuse(s.file, s.function().header())
	}
	const mostLoadedFiles = 200
	if len(c.loaded) <= mostLoadedFiles {
		for name := range c.loaded {
			c.open(ctx, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		f := c.files[name]
		if f == nil {
			continue
		}
		for _, statement := range f.outline.Statements {
			line := f.LineAt(statement.Start)
			if defined := definition.FindStringSubmatch(f.code[line]); f.owners[line] < 0 && defined != nil && used[defined[1]] {
				c.accuse(f, line)
			}
		}
	}
}

// accuseBlindly takes every function, as no coverage says which of them ran.
func (c *Case) accuseBlindly(ctx context.Context) {
	const mostSuspects = 20_000
	c.Note("The failing tests gave no coverage of the project's own code, so there is no spectrum: the fault may be in a test, a dependency or a subprocess.")
	for _, name := range c.project.Files {
		if len(c.suspects) > mostSuspects {
			c.Note("Only the files before %s are suspects: name the folders to look in.", name)
			return
		}
		if c.Scan.Plugins.ForFile(name) == nil || c.open(ctx, name) == nil {
			continue
		}
		for line, owner := range c.files[name].owners {
			if owner >= 0 {
				c.accuse(c.files[name], line)
			}
		}
	}
}

// accuseChanges takes the lines that differ from the passing commit, and queues edits that take them back.
func (c *Case) accuseChanges(ctx context.Context) error {
	if c.Since == nil {
		return nil
	}
	defer c.Since.Close()
	changed, inSubmodules := false, 0
	for _, name := range c.project.Files {
		if c.Scan.Plugins.ForFile(name) == nil && c.files[name] == nil || c.isTestCode(name) {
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
			changed = c.accuseHunks(c.files[name], source.New(name, before)) || changed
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

func (c *Case) accuseHunks(f *suspectFile, before *source.File) bool {
	hunks, _ := patch.Hunks(before, f.File)
	var all []source.Edit
	var everyone []*suspect
	for _, h := range hunks {
		var accused []*suspect
		// Lines that were only deleted leave their mark on the next statement.
		for line := min(h.NewLine, f.LineCount()); line <= f.LineCount() && (line < h.NewLine+h.Inserted || len(accused) == 0 && h.Deleted > 0); line++ {
			if c.accuse(f, line); f.suspects[line] != nil {
				f.suspects[line].changed, accused = true, append(accused, f.suspects[line])
			}
		}
		all, everyone = append(all, h.Revert(before, f.File)), append(everyone, accused...)
		if before.Text != "" {
			queueRevert(accused, all[len(all)-1:], hunkOdds)
		}
	}
	if len(hunks) > 1 {
		queueRevert(everyone, all, hunkOdds/float64(len(hunks)))
	}
	return len(hunks) > 0
}

// hunkOdds puts reverts before any guess.
const hunkOdds = 2

func queueRevert(lines []*suspect, edits []source.Edit, odds float64) {
	attempt := &Attempt{Kind: Revert, lines: lines, odds: odds, edits: edits}
	for _, s := range lines {
		s.queue = append(s.queue, attempt)
	}
}
