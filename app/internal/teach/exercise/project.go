package exercise

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// TestedProject is a project whose tests pass, on a harness.
type TestedProject struct {
	harness *testrun.Harness
	host    *plugins.Host
	// tests are all that pass, with their lines. testSeconds is how long one may take before it is said to hang.
	tests       []testrun.Ran
	testSeconds float64
	isHidden    func(sdk.Test) bool
	// files are those of code that the tests run.
	files []*file
}

// file is code of the project as it works.
type file struct {
	*source.File
	content []byte
	plugin  *plugins.Plugin
	outline *sdk.Outline
	// run marks the lines that a test of the handout runs.
	run map[int]bool
	// functions are the outermost ones that such a test runs.
	functions []function
}

type function struct {
	sdk.Function
	edits []sdk.Edit
}

// passingTests runs the project as it is, and gives the time that a test of it may take from then on.
func passingTests(
	ctx context.Context,
	harness *testrun.Harness,
	timeout time.Duration,
	coverage bool,
) (tests []testrun.Ran, testSeconds float64, err error) {
	if err := errors.Join(harness.Unready...); err != nil {
		return nil, 0, err
	}
	results, err := harness.RunWith(ctx, nil, nil, sdk.Plan{Coverage: coverage, TestSeconds: timeout.Seconds()})
	switch failures := results.Failures(); {
	case err != nil:
		return nil, 0, err
	case results.Broken != "":
		return nil, 0, fmt.Errorf("the project's tests do not build or load:\n%s", results.Broken)
	case len(failures) > 0:
		advice := harness.SuggestGrant(failures[0].Result)
		if advice == "" {
			advice = "fix them, or leave them out with a test command after --"
		}
		return nil, 0, fmt.Errorf("exercises need a project that works, and %s with no bug, such as %s: %s",
			english.Plural(len(failures), "test fails", "tests fail"), failures[0].ID, advice)
	}
	slowest := 0.0
	for _, test := range results.Tests {
		if test.Outcome == sdk.Passed {
			tests = append(tests, test)
			slowest = max(slowest, test.Seconds)
		}
	}
	if len(tests) == 0 {
		return nil, 0, errors.New("no test ran")
	}
	const minSeconds, slowdown = 5, 20
	return tests, min(timeout.Seconds(), minSeconds+slowdown*slowest), nil
}

var errNoCodeRun = errors.New("the tests that would be handed out were seen to run no code of the project's own")

// NewTestedProject runs the tests, and lists what can be changed in the files that wanted accepts.
func NewTestedProject(
	ctx context.Context,
	harness *testrun.Harness,
	host *plugins.Host,
	timeout time.Duration,
	wanted func(path string) bool,
	isHidden func(sdk.Test) bool,
) (s *TestedProject, err error) {
	s = &TestedProject{harness: harness, host: host, isHidden: isHidden}
	if s.tests, s.testSeconds, err = passingTests(ctx, harness, timeout, true); err != nil {
		return nil, err
	}
	var suites []testrun.Suite
	for _, driver := range harness.Drivers {
		suites = append(suites, driver.Suite)
	}
	run := map[string]map[int]bool{}
	for _, test := range s.shown(s.tests) {
		for path, lines := range test.Lines {
			if run[path] == nil {
				run[path] = map[int]bool{}
			}
			for _, line := range lines {
				run[path][line] = true
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(run)) {
		plugin := host.ForFile(path)
		if plugin != nil && wanted(path) && !source.IsNotebook(path) &&
			!testrun.IsTestCode(suites, path) {
			f, err := readFile(ctx, harness, plugin, path, run[path])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			s.files = append(s.files, f)
		}
	}
	if len(s.files) == 0 {
		return nil, errNoCodeRun
	}
	return s, nil
}

func readFile(
	ctx context.Context,
	harness *testrun.Harness,
	plugin *plugins.Plugin,
	path string,
	run map[int]bool,
) (f *file, err error) {
	f = &file{plugin: plugin, run: run}
	if f.content, err = harness.Original(path); err != nil {
		return nil, err
	}
	f.File = source.New(path, f.content)
	if f.outline, err = plugin.Outline(ctx, []byte(f.Text)); err != nil {
		return nil, err
	}
	return f, f.listEdits(ctx)
}

// listEdits finds the functions that are run, and their edits. It skips test code among them.
func (f *file) listEdits(ctx context.Context) error {
	end := 0
	for _, outer := range f.outline.Functions {
		if outer.Start < end {
			continue
		}
		end = outer.End
		isTestCode := slices.ContainsFunc(f.outline.Tests, func(test sdk.Span) bool { return test.Holds(outer.Body) })
		if isTestCode || !f.isRun(outer.Body) {
			continue
		}
		// The basic kinds come first, and no others are wanted.
		const maxEdits = 5000
		edits, _, err := f.plugin.Edits(ctx, []byte(f.Text), outer.Body, maxEdits)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		edits = slices.DeleteFunc(edits, func(edit sdk.Edit) bool { return f.outline.TouchesTests(edit.Span) })
		f.functions = append(f.functions, function{outer, edits})
	}
	return nil
}

func (f *file) isRun(span sdk.Span) bool {
	for line := f.LineAt(span.Start); line <= f.LineAt(span.End-1); line++ {
		if f.run[line] {
			return true
		}
	}
	return false
}

// isWithinARunLine reports whether an edit leaves every line where it is, and changes one that is run.
func (f *file) isWithinARunLine(edit sdk.Edit) bool {
	return f.run[f.LineAt(edit.Start)] && !strings.Contains(f.Text[edit.Start:edit.End]+string(edit.Replacement), "\n")
}

// saved gives a text in the file's own encoding and line ends.
func (f *file) saved(text string) []byte {
	return source.Splice(f.content, source.Edit{Span: source.Span{End: len(f.Text)}, Replacement: text}.Narrow(f.Text))
}

// shown leaves out the hidden tests.
func (s *TestedProject) shown(tests []testrun.Ran) []testrun.Ran {
	return slices.DeleteFunc(slices.Clone(tests), func(t testrun.Ran) bool { return s.isHidden(t.Test) })
}

// Passes reports whether every test passes with these files changed. It tries the likeliest to fail first, if any.
func (s *TestedProject) Passes(ctx context.Context, contents map[string][]byte, first ...testrun.Ran) (bool, error) {
	plan := sdk.Plan{StopAtFailure: true, TestSeconds: s.testSeconds}
	if len(first) > 0 {
		if results, err := s.harness.RunWith(ctx, contents, first, plan); err != nil || !results.PassedAll(first) {
			return false, err
		}
	}
	results, err := s.harness.RunWith(ctx, contents, nil, plan)
	return results.PassedAll(s.tests), err
}
