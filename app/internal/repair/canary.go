package repair

import (
	"bytes"
	"context"
	"slices"

	"bugmap/app/internal/diagnose"
	"bugmap/plugins/sdk"
)

// checkSeesEdits proves that tests see the edits to a line's file, and not a cache or another copy: blanked out, at the
// same length, it must break the build or change how they end. Garbage would not do: a runner could refuse it on its
// own, without the tests ever loading that copy.
func (s *search) checkSeesEdits(ctx context.Context, l *line) (bool, error) {
	f := l.file
	if isSeen, isKnown := s.seesEdits[f.Path]; isKnown {
		return isSeen, nil
	}
	if s.isOnlyBreakingFile(f) || s.failsToCompile(f) {
		s.seesEdits[f.Path] = true
		return true, nil
	}
	if err := s.runner.Edit(map[string][]byte{f.Path: bytes.Repeat([]byte("\n"), len(f.Content))}); err != nil {
		return false, err
	}
	firstThatRuns := func(tests []*diagnose.Test) []*diagnose.Test { return within(s.testsThatRun([]*line{l}, tests), 0, 1) }
	tests := slices.Concat(firstThatRuns(s.failing), firstThatRuns(s.passing))
	// The words of a failure may vary from run to run, but a blank file is in no stack trace.
	failsIn := func(result sdk.Result) bool {
		return slices.ContainsFunc(result.Frames, func(frame sdk.Frame) bool { return frame.File == f.Path })
	}
	unmoved := 0
	err := s.runTests(ctx, tests, sdk.Plan{}, func(test *diagnose.Test, result sdk.Result) {
		if test.EndsAsBefore(result) && failsIn(result) == failsIn(test.Result) {
			unmoved++
		}
	})
	if err != nil {
		return false, err
	}
	s.seesEdits[f.Path] = unmoved < len(tests)
	s.noteIfIgnored(f.Path)
	return s.seesEdits[f.Path], nil
}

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
		s.notes.Add("No edits were tried in %s: the tests end the same with it blanked out, "+
			"so they do not reach it, or run another copy.", path)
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
