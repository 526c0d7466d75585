package repair

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// checkSeesEdits proves that tests see the edits to a line's file, and not a cache or another copy.
func (s *search) checkSeesEdits(ctx context.Context, l *line) (bool, error) {
	f := l.file
	if isSeen, isKnown := s.seesEdits[f.Path]; isKnown {
		return isSeen, nil
	}
	if s.isOnlyBreakingFile(f) || s.failsToCompile(f) {
		s.seesEdits[f.Path] = true
		return true, nil
	}
	firstThatRuns := func(tests []*diagnose.Test) []*diagnose.Test { return within(s.testsThatRun([]*line{l}, tests), 0, 1) }
	tests := slices.Concat(firstThatRuns(s.failing), firstThatRuns(s.passing))
	isSeen, err := s.noticesBlankFile(ctx, f.File, tests)
	if err != nil {
		return false, err
	}
	s.seesEdits[f.Path] = isSeen
	s.noteIfIgnored(f.Path)
	return isSeen, nil
}

// noticesBlankFile reports whether a file that is blanked out, at the same length, breaks the build or changes how some
// tests end. Garbage would not do: a runner could refuse it on its own, without the tests ever loading that copy.
func (t *tester) noticesBlankFile(ctx context.Context, f *source.File, tests []*diagnose.Test) (bool, error) {
	if err := t.runner.Edit(map[string][]byte{f.Path: bytes.Repeat([]byte("\n"), len(f.Stored()))}); err != nil {
		return false, err
	}
	// The words of a failure may vary from run to run, but a blank file is in no stack trace.
	failsIn := func(result sdk.Result) bool {
		return slices.ContainsFunc(result.Frames, func(frame sdk.Frame) bool { return frame.File == f.Path })
	}
	unmoved := 0
	err := t.runTests(ctx, tests, sdk.Plan{}, func(test *diagnose.Test, result sdk.Result) {
		if test.EndsAsBefore(result) && failsIn(result) == failsIn(test.Result) {
			unmoved++
		}
	})
	return unmoved < len(tests), err
}

// unseenChanges gives a note for each of the first few changed files that the failing tests do not see.
func (t *tester) unseenChanges(ctx context.Context, changes []Change) (notes []string, err error) {
	const mostFiles = 3
	defer func() { err = cmp.Or(err, t.runner.Edit(nil)) }()
	for _, change := range changes[:min(len(changes), mostFiles)] {
		if change.Before.Text == "" {
			continue
		}
		isSeen, err := t.noticesBlankFile(ctx, change.Before, t.failing)
		if err != nil {
			return nil, err
		}
		if !isSeen {
			notes = append(notes, fmt.Sprintf("The patch of %s has no effect: %s", change.Before.Path, whyUnseen))
		}
	}
	return notes, nil
}

const whyUnseen = "the tests end the same with it blanked out, so they do not reach it, or run another copy or a stale build."

// failsToCompile reports whether the compiler has complained of a file, and so reads it.
func (s *search) failsToCompile(f *diagnose.File) bool {
	isInFile := func(frame sdk.Frame) bool { return frame.File == f.Path }
	return slices.ContainsFunc(s.failing, func(test *diagnose.Test) bool {
		return test.Unbuilt && slices.ContainsFunc(test.Frames, isInFile)
	})
}

// isOnlyBreakingFile reports whether a failing test has passed with changes taken back in that file alone. That is proof too.
func (s *search) isOnlyBreakingFile(f *diagnose.File) bool {
	isFound := false
	for _, suspect := range s.facts.Suspects {
		if suspect.Breaks && suspect.Path != f.Path {
			return false
		}
		isFound = isFound || suspect.Breaks
	}
	return isFound
}

func (s *search) noteIfIgnored(path string) {
	if !s.seesEdits[path] {
		s.notes.Add("No edits were tried in %s: %s", path, whyUnseen)
	}
}

func (s *search) ignoresEdits(f *diagnose.File) bool {
	isSeen, isKnown := s.seesEdits[f.Path]
	return isKnown && !isSeen
}

func (s *search) filesThatIgnoreEdits() map[string]bool {
	files := map[string]bool{}
	for path, isSeen := range s.seesEdits {
		files[path] = !isSeen
	}
	return files
}
