package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// fix is a change of one word or symbol in a function.
type fix struct {
	project      string
	plugin       *plugins.Plugin
	buggy, fixed *source.File
	line         int
	isPlanted    bool
}

// readFixes takes the one-token fixes among the bugs of some sets.
func readFixes(ctx context.Context, c *core.Core, sets []string) (fixes []fix, err error) {
	for _, set := range sets {
		bugs, err := corpus.ReadSet(set)
		if err != nil {
			return nil, err
		}
		for _, bug := range bugs {
			name := corpus.FileName(bug.Language, c.Plugins())
			f := fix{
				project: cmp.Or(bug.Group, bug.Project), isPlanted: bug.Synthetic, plugin: c.Plugins().ForFile(name),
				buggy: source.New(name, []byte(bug.Buggy)), fixed: source.New(name, []byte(bug.Fixed)),
			}
			if f.plugin == nil {
				return nil, fmt.Errorf("%s: no plugin has the language %q", set, bug.Language)
			}
			f.line, err = corpus.OneTokenLine(ctx, f.plugin, f.buggy, f.fixed)
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", set, bug.ID, err)
			}
			if f.line > 0 {
				fixes = append(fixes, f)
			}
		}
	}
	return fixes, nil
}

// isMadeBy reports whether an edit of the buggy text is the fix, but for white space.
func (f fix) isMadeBy(edit source.Edit) bool {
	if f.buggy.LineAt(edit.Start) != f.line {
		return false
	}
	edited := f.buggy.Text[:edit.Start] + edit.Replacement + f.buggy.Text[edit.End:]
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return squeeze(edited) == squeeze(f.fixed.Text)
}

// isFalseAlarm is true of a candidate away from the fault, as the fix left that code alone.
func (f fix) isFalseAlarm(c slips.Candidate) bool { return f.buggy.LineAt(c.Start) != f.line }
