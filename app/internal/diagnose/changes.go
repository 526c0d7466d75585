package diagnose

import (
	"context"
	"errors"
	"slices"

	"bugmap/app/internal/project/vcs"
	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// changedFile is a source file that differs from a commit.
type changedFile struct {
	*File
	before        *source.File
	outlineBefore *sdk.Outline
	hunks         []patch.Hunk
}

func (f *changedFile) touchesTests(h patch.Hunk) bool {
	now := h.Revert(f.before, f.File.File).Span
	old := f.before.LinesSpan(h.Line, h.Line+h.Deleted-1)
	return f.Outline.TouchesTests(sdk.Span(now)) || f.outlineBefore.TouchesTests(sdk.Span(old))
}

// addChanges takes the lines that differ from the passing commit, and records the edits that take them back. If the
// user has named none, it is the first of the recent commits with whose source a failing test passes.
func (c *collector) addChanges(ctx context.Context) error {
	if c.Since != nil {
		return c.addChangesSince(ctx)
	}
	if len(c.facts.Failing) == 0 {
		return nil
	}
	var tried []*changedFile
	for _, base := range c.Recent {
		files, _, err := c.changedFiles(ctx, base.Snapshot)
		if err != nil {
			c.notes.Add("%s are no evidence: %v.", base.Changes, err)
			continue
		}
		if slices.EqualFunc(files, tried, haveSameChanges) {
			files = nil
		} else {
			tried = files
		}
		if c.MayEdit {
			isFound, err := c.addBreakingChanges(ctx, base, files)
			if isFound || err != nil {
				return err
			}
		} else if len(files) > 0 {
			c.routineNotes.Add("%s are no evidence, as no edits are run to check them. --since takes them on trust.",
				base.Changes)
			return nil
		}
	}
	return nil
}

// addBreakingChanges tries a commit's source files first, and then its others. It reports whether they make a test fail.
func (c *collector) addBreakingChanges(ctx context.Context, base Base, files []*changedFile) (isFound bool, err error) {
	breaking, err := c.findBreakingHunks(ctx, files, base.Changes)
	if len(breaking) > 0 || err != nil {
		c.addChangedFiles(files, breaking)
		return true, err
	}
	isFound, err = c.addOtherChanges(ctx, base)
	if !isFound && len(files) > 0 {
		notes := &c.routineNotes
		if c.Since != nil { // the user took that commit for a passing one
			notes = &c.notes
		}
		notes.Add("%s are not known to be the cause: no failing test passes without them.", base.Changes)
	}
	return isFound, err
}

func haveSameChanges(a, b *changedFile) bool {
	return a.File == b.File && a.before.Text == b.before.Text
}

func (c *collector) addChangesSince(ctx context.Context) error {
	files, inSubmodules, err := c.changedFiles(ctx, c.Since)
	if err != nil {
		return err
	}
	if inSubmodules > 0 {
		c.notes.Add("--since does not look for changes in submodules, which hold %d of the source files.", inSubmodules)
	}
	if c.MayEdit && len(c.facts.Failing) > 0 {
		isFound, err := c.addBreakingChanges(
			ctx,
			Base{c.Since, "The changes since the commit that --since names"},
			files,
		)
		// Once a cause is found, it stands for the changes. Only a rewritten test leaves all of the source in question.
		if isFound && len(c.facts.Caveats) == 0 || err != nil {
			return err
		}
	}
	if !c.addChangedFiles(files, nil) {
		c.notes.Add("No source file differs from the commit that --since names, so changes are no evidence.")
	}
	return nil
}

func (c *collector) isSource(name string) bool {
	return c.Scan.Plugins.ForFile(name) != nil || c.facts.Files[name] != nil
}

// changedFiles also counts the source files that it cannot compare, as they are in submodules.
func (c *collector) changedFiles(
	ctx context.Context,
	commit *vcs.Snapshot,
) (files []*changedFile, inSubmodules int, err error) {
	defer commit.Close()
	for _, name := range c.project.Files {
		if !c.isSource(name) || c.facts.isTestFile(name) {
			continue
		}
		now, err := c.content(name)
		if err != nil {
			continue // it is told of if a test ran it
		}
		content, same, err := commit.Before(name, now)
		if errors.Is(err, vcs.ErrSubmodule) {
			inSubmodules++
			continue
		} else if err != nil {
			return nil, 0, err
		}
		if same || hasSameText(content, now) {
			continue
		}
		if f := c.open(ctx, name); f != nil {
			files = append(files, c.compare(ctx, f, content))
		}
	}
	return files, inSubmodules, nil
}

func (c *collector) compare(ctx context.Context, f *File, former []byte) *changedFile {
	before := source.New(f.Path, former)
	hunks, _ := patch.Hunks(before, f.File)
	return &changedFile{f, before, outlineOf(ctx, c.Scan.Plugins, f.Path, before.Text), hunks}
}

// addChangedFiles reports whether any has changed outside its tests.
func (c *collector) addChangedFiles(files []*changedFile, breaking []hunk) (changed bool) {
	for _, f := range files {
		changed = c.addHunks(f) || changed
	}
	for _, h := range breaking {
		for _, i := range c.addHunk(h.file.File, h.Hunk) {
			suspect := &c.facts.Suspects[i]
			suspect.Breaks = true
			if name := h.file.newFunctionAt(suspect.Line); name != "" {
				suspect.IsNew = true
				c.facts.NewFunctions = slices.Compact(append(c.facts.NewFunctions, name))
			}
		}
	}
	return changed
}

// newFunctionAt gives the name of a line's function if the commit lacks that, or else "".
func (f *changedFile) newFunctionAt(line int) string {
	if f.functions[line] < 0 {
		return ""
	}
	name := f.Outline.Functions[f.functions[line]].Name
	if slices.ContainsFunc(f.outlineBefore.Functions, func(old sdk.Function) bool { return old.Name == name }) {
		return ""
	}
	return name
}

// addHunks reports whether a file has changed outside its tests.
func (c *collector) addHunks(f *changedFile) (changed bool) {
	var all Revert
	for _, whole := range f.hunks {
		// A hunk that is partly in tests can still be taken back line by line.
		for _, h := range append([]patch.Hunk{whole}, f.partsOf(whole)...) {
			if f.touchesTests(h) {
				continue
			}
			edit := h.Revert(f.before, f.File.File)
			changed = true
			suspects := c.addHunk(f.File, h)
			if h == whole {
				all.Edits = append(all.Edits, edit)
				all.Suspects = append(all.Suspects, suspects...)
			}
			if f.before.Text != "" && len(suspects) > 0 {
				c.facts.Reverts = append(c.facts.Reverts, Revert{Edits: []source.Edit{edit}, Suspects: suspects})
			}
		}
	}
	if len(all.Edits) > 1 && len(all.Suspects) > 0 {
		c.facts.Reverts = append(c.facts.Reverts, all)
	}
	return changed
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
