package main

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/repair/slips"
	"bugmap/app/internal/source"
	"bugmap/app/internal/teach/exercise"
	"bugmap/app/internal/teach/lesson"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// In a function of under minLines, every arm would point at nearly all of them.
const bugsPerExample, editsPerLine, minLines = 14, 8, 6

// plant fixes an example, and then plants bugs in it as `bugmap exercise make` does.
func (s *recorder) plant(
	ctx context.Context,
	harness *testrun.Harness,
	e example,
) (planted []lesson.Planted, err error) {
	content, err := harness.Original(e.File)
	if err != nil {
		return nil, err
	}
	fixed := source.Splice(
		content,
		source.Edit{Span: source.New("", content).LineSpan(e.Line), Replacement: e.Fixed + "\n"},
	)
	if _, err := harness.Plant(map[string][]byte{e.File: fixed}); err != nil {
		return nil, err
	}
	tested, err := exercise.NewTestedProject(
		ctx,
		harness,
		s.options.Scan.Plugins,
		diagnose.DefaultTestTimeout,
		func(string) bool { return true },
		func(sdk.Test) bool { return false },
	)
	if err != nil {
		return nil, err
	}
	seeder := exercise.NewSeeder(tested, rand.New(rand.NewPCG(1, 0)), func(*source.File, int) bool { return true })
	for len(planted) < bugsPerExample {
		bug, err := seeder.Next(ctx, "")
		if err != nil {
			return nil, err
		}
		if bug.Function.Last-bug.Function.First+1 >= minLines {
			tried, err := s.tryEveryLine(ctx, tested, bug)
			planted = append(planted, tried)
			if err != nil {
				return nil, err
			}
		}
	}
	return planted, nil
}

// tryEveryLine runs the edits that most often fix people's mistakes, on each line of the bug's function.
func (s *recorder) tryEveryLine(
	ctx context.Context,
	tested *exercise.TestedProject,
	bug *exercise.Bug,
) (lesson.Planted, error) {
	file := source.New(bug.Path, []byte(bug.Text))
	first := bug.Function.First
	planted := lesson.Planted{
		Path:        bug.Path,
		Text:        file.Lines(first, bug.Function.Last),
		FixingLines: []int{},
		Ochiai:      map[int]float64{},
	}
	for line := first + 1; line <= bug.Function.Last; line++ {
		// An edit that no failing test reaches cannot help.
		if bug.Ochiai[line] == 0 {
			continue
		}
		planted.Ochiai[line-first+1] = bug.Ochiai[line]
		edits, _, err := s.options.Scan.Plugins.ForFile(bug.Path).
			Edits(ctx, []byte(file.Text), sdk.Span(file.LineSpan(line)), 0)
		if err != nil {
			return planted, err
		}
		slices.SortStableFunc(
			edits,
			func(a, b sdk.Edit) int { return cmp.Compare(slips.Odds(file.Text, b), slips.Odds(file.Text, a)) },
		)
		for _, edit := range edits[:min(len(edits), editsPerLine)] {
			passes, err := tested.Passes(
				ctx,
				map[string][]byte{bug.Path: edit.Apply([]byte(file.Text))},
				bug.Failing...)
			if err != nil {
				return planted, err
			} else if passes {
				planted.FixingLines = append(planted.FixingLines, line-first+1)
				break
			}
		}
	}
	return planted, nil
}
