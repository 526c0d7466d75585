package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"bugmap/app/internal/core"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/score"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// measure runs the shipped finder on the function of each fix, before it and after.
func measure(ctx context.Context, c *core.Core, sets []string) error {
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return err
	}
	for _, set := range sets {
		fixes, err := readFixes(ctx, c, []string{set})
		if err != nil {
			return err
		}
		for _, thorough := range []bool{false, true} {
			t, err := searcher{c, eng, thorough}.tally(ctx, fixes)
			if err != nil {
				return err
			}
			fmt.Printf("%s, thorough %v: of %d one-token fixes, %d are flagged, %d with the right replacement; "+
				"%d fixed functions are flagged.\n", set, thorough, len(fixes), t.flagged, t.right, t.falseAlarms)
		}
	}
	return nil
}

// searcher looks for slips as a scan does or, if thorough, as fix does with no tests.
type searcher struct {
	core     *core.Core
	engine   *core.Engine
	thorough bool
}

type tally struct{ flagged, right, falseAlarms int }

func (s searcher) tally(ctx context.Context, fixes []fix) (t tally, err error) {
	for _, f := range fixes {
		before, beforeErr := s.firstSlip(ctx, f, f.buggy)
		after, afterErr := s.firstSlip(ctx, f, f.fixed)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return t, err
		}
		if before != nil {
			t.flagged++
		}
		if before != nil && f.isMadeBy(before.Edit) {
			t.right++
		}
		if after != nil {
			t.falseAlarms++
		}
	}
	return t, nil
}

// firstSlip gives the likeliest slip, or nil, in the innermost named function around a fix's line.
func (s searcher) firstSlip(ctx context.Context, f fix, file *source.File) (*score.Slip, error) {
	outline, err := f.plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		return nil, err
	}
	around := sdk.Span(file.LineSpan(min(f.line, file.LineCount())))
	for _, function := range outline.Functions {
		if function.Name != "" && file.LineAt(function.Start) <= f.line && f.line <= file.LineAt(function.End-1) {
			around = function.Span
		}
	}
	options := s.core.LineScoring()
	options.Wanted = func(line int) bool { return file.LineAt(around.Start) <= line && line <= file.LineAt(around.End-1) }
	found, err := scan.FindSlips(ctx, s.engine, source.Location{Path: file.Path, Text: file.Text}, options, s.thorough)
	if _, isSkipped := errors.AsType[scan.Skipped](err); isSkipped {
		return nil, nil
	}
	found = slices.DeleteFunc(found, func(slip *score.Slip) bool { return !around.Holds(sdk.Span(slip.Edit.Span)) })
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return slices.MaxFunc(found, func(a, b *score.Slip) int { return cmp.Compare(a.Margin, b.Margin) }), nil
}
