package diagnose

import (
	"context"
	"maps"
	"slices"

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
