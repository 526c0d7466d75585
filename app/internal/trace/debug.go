package trace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/scan"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Request says what to trace.
type Request struct {
	// Function is NAME, OWNER.NAME, FILE:NAME or FILE:LINE, where FILE may be the end of a path. The default is the
	// most suspicious one.
	Function string
	// Test is a failing test's ID, or a part of it. The default is the quickest that runs the function.
	Test string
	Options
	// Progress may be nil.
	Progress func(stage string, done, total int64)
}

// ErrNoFailure means that there is no failing test to trace.
var ErrNoFailure = errors.New("no test fails, so there is nothing to trace")

// Debug traces a failing test of a diagnosis through a function that it runs. The harness must hold no edit.
func Debug(ctx context.Context, harness *testrun.Harness, ranking *diagnose.Ranking, request Request) (*Trace, error) {
	failures := ranking.Failures()
	if len(failures) == 0 {
		return nil, ErrNoFailure
	}
	if request.Test != "" {
		matches := func(f diagnose.Failure) bool { return strings.Contains(f.ID, request.Test) }
		if slices.ContainsFunc(failures, func(f diagnose.Failure) bool { return f.ID == request.Test }) {
			matches = func(f diagnose.Failure) bool { return f.ID == request.Test }
		}
		if !slices.ContainsFunc(failures, matches) {
			return nil, fmt.Errorf(
				"no failing test has %q in its name: one that fails is %s",
				request.Test,
				failures[0].ID,
			)
		}
		failures = slices.DeleteFunc(failures, func(f diagnose.Failure) bool { return !matches(f) })
	}
	subject, err := choose(subjectsOf(ranking.Sites(), failures), request.Function)
	if err != nil {
		return nil, err
	}
	failure := subject.FailureAmong(failures)
	if request.Progress != nil {
		request.Progress("Tracing "+failure.ID, 0, 0)
	}
	return Follow(ctx, harness, subject, failure, request.Options)
}

// Follow traces a failure on the copy as it is now, which must hold the subject's text.
func Follow(
	ctx context.Context,
	harness *testrun.Harness,
	subject Subject,
	failure diagnose.Failure,
	options Options,
) (*Trace, error) {
	options.TestTimeout = time.Duration(failure.TestSeconds * float64(time.Second))
	return Record(ctx, harness.Driver(failure.Suite), subject, TestOf(failure), options)
}

// subjectsOf gives the functions that the failures ran: each site's own, and then those inside it.
func subjectsOf(sites []*diagnose.Site, failures []diagnose.Failure) (subjects []Subject) {
	for _, site := range sites {
		if site.Function == nil {
			continue
		}
		subject := SubjectOf(site)
		for _, subject.Function = range site.Outline.Functions {
			if site.Function.Holds(subject.Function.Span) && slices.ContainsFunc(failures, subject.isRunBy) {
				subjects = append(subjects, subject)
			}
		}
	}
	return subjects
}

// FailureAmong gives the first failure that runs the subject, or else the first.
func (s Subject) FailureAmong(failures []diagnose.Failure) diagnose.Failure {
	return failures[max(slices.IndexFunc(failures, s.isRunBy), 0)]
}

// isRunBy is also true of a failure with no coverage, which may have run anything.
func (s Subject) isRunBy(failure diagnose.Failure) bool {
	first, last := s.linesOf(s.Function.Body)
	return len(failure.Lines) == 0 ||
		slices.ContainsFunc(failure.Lines[s.File.Path], func(line int) bool { return first <= line && line <= last })
}

func choose(subjects []Subject, wanted string) (Subject, error) {
	const maxNamed = 8
	if len(subjects) == 0 {
		return Subject{}, errors.New("the failing tests ran only functions of tests and dependencies")
	} else if wanted == "" {
		return subjects[0], nil
	}
	named := slices.DeleteFunc(slices.Clone(subjects), func(s Subject) bool { return !s.isNamed(wanted) })
	file, _, _ := strings.Cut(wanted, ":")
	if slices.ContainsFunc(subjects, func(s Subject) bool { return s.File.Path == file }) {
		named = slices.DeleteFunc(named, func(s Subject) bool { return s.File.Path != file })
	}
	_, lineErr := strconv.Atoi(wanted[strings.LastIndexByte(wanted, ':')+1:])
	switch {
	case len(named) == 0:
		return Subject{}, fmt.Errorf(
			"the failing tests ran no function %s. The most suspicious ones that they ran: %s",
			wanted,
			places(subjects[:min(len(subjects), maxNamed)]),
		)
	case len(named) == 1 || lineErr == nil && named[0].File == named[len(named)-1].File:
		return named[len(named)-1], nil // the innermost at that line
	}
	return Subject{}, fmt.Errorf("%s could be several functions, so name one as FILE:LINE: %s", wanted, places(named))
}

func (s Subject) isNamed(wanted string) bool {
	if colon := strings.LastIndexByte(wanted, ':'); colon >= 0 {
		if !strings.HasSuffix("/"+s.File.Path, "/"+path.Clean(filepath.ToSlash(wanted[:colon]))) {
			return false
		}
		wanted = wanted[colon+1:]
	}
	if line, err := strconv.Atoi(wanted); err == nil {
		first, last := s.linesOf(s.Function.Span)
		return first <= line && line <= last && (s.Function.Kind != sdk.Lambda || s.Function.Name != "" || first < line)
	}
	return wanted != "" && (wanted == s.Function.Name || wanted == scan.QualifiedName(s.Function))
}

func places(subjects []Subject) string {
	var names []string
	for _, s := range subjects {
		names = append(names, fmt.Sprintf("%s (%s:%d)", s.name(), s.File.Path, s.File.LineAt(s.Function.Start)))
	}
	return strings.Join(names, ", ")
}
