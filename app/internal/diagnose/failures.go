package diagnose

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/source"
	"bugmap/plugins/sdk"
)

// Failure is what a trace or a writer is told of one failing test.
type Failure struct {
	sdk.Result
	Suite string
	// Assertion is the line of test code at which it failed, or "".
	Assertion string
	// TestSeconds is enough for it to run again, slowed by coverage or a tracer.
	TestSeconds float64
	// After has the IDs of the tests that must run before it, for it to fail.
	After []string
}

// Failures describes the failing tests, the quickest first.
func (f *Facts) Failures(testTimeout time.Duration) (failures []Failure) {
	for _, t := range f.TestsAt(f.Failing) {
		failure := t.NewFailure(testTimeout)
		failure.Result = t.Result
		failure.Assertion = t.Assertion
		failures = append(failures, failure)
	}
	return failures
}

// NewFailure has what it takes to run a test again, and no result.
func (t *Test) NewFailure(testTimeout time.Duration) Failure {
	return Failure{Suite: t.Suite, TestSeconds: CoveredTimeout([]*Test{t}, testTimeout), After: idsOfResults(t.After)}
}

// AssertionOf gives the innermost line of test code in a result's stack, or "". Read gives the content of a file.
func (f *Facts) AssertionOf(result sdk.Result, read func(name string) ([]byte, error)) string {
	i := slices.IndexFunc(result.Frames, f.IsInTests)
	if i < 0 {
		return ""
	}
	frame := result.Frames[i]
	content, _ := read(frame.File) // a file that cannot be read has no such line
	file := source.New("", content)
	if frame.Line < 1 || frame.Line > file.LineCount() {
		return ""
	}
	return strings.TrimSpace(file.Line(frame.Line))
}

// quoteFailing records the code of the failing tests.
func (c *collector) quoteFailing(ctx context.Context) {
	files := map[string]*File{}
	for _, t := range c.facts.TestsAt(c.facts.Failing) {
		if _, isLoaded := files[t.File]; !isLoaded && t.File != "" {
			files[t.File] = c.load(ctx, t.File)
		}
		t.Code = files[t.File].codeOfTest(t)
		t.Assertion = c.facts.AssertionOf(t.Result, c.content)
	}
}

// packageOfID matches the start of a Go test's ID, up to its name, and that of a JVM test's, up to its class.
var packageOfID = regexp.MustCompile(`^(?:\S+ ((?:Test|Example|Fuzz).*)|(?:[a-z_]\w*\.)+([A-Z].*))$`)

// name is its ID without its file or its package, whose words all its neighbours share.
func (t *Test) name() string {
	return packageOfID.ReplaceAllString(strings.TrimPrefix(t.ID, t.File), "$1$2")
}

// codeOfTest gives the end of the function where a test failed or, without a frame, the function that its ID names.
func (f *File) codeOfTest(t *Test) string {
	const mostLines = 25
	if f == nil {
		return ""
	}
	for _, frame := range t.Frames {
		if frame.File == f.Path && f.has(frame.Line) && f.functions[frame.Line] >= 0 {
			first, _ := f.surroundings(frame.Line)
			return f.Lines(max(first, frame.Line-mostLines), frame.Line)
		}
	}
	var named sdk.Function
	for _, function := range f.Outline.Functions {
		if len(function.Name) > len(named.Name) && strings.Contains(t.name(), function.Name) {
			named = function
		}
	}
	return f.Text[named.Start:named.End]
}
