package exercise

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// maxControls is for one submission. Each costs two runs of the tests that its bug fails.
const maxControls = 8

// control is a run that must fail: some assertions are inverted, at most one in each function.
// It has their indexes among the assertions of each file of the project.
type control map[string][]int

// testFile is the assertions of one version of a file.
type testFile struct {
	*testText
	content    []byte
	assertions []assertion
}

// controller checks that a submission which passes the tests could have failed them.
type controller struct {
	*Grader
	// buggy, fixed and submitted are the editable files of three versions of a handout.
	buggy, fixed, submitted map[string][]byte
}

// check marks a submission that passes a control which the key's answer fails. It runs that submission on its own
// harness.
func (c controller) check(ctx context.Context, harness *testrun.Harness, m *Mark) error {
	plan := sdk.Plan{TestSeconds: c.testSeconds}
	withBug, err := c.reference.RunWith(ctx, c.buggy, nil, plan)
	if err != nil {
		return err
	}
	failing := withBug.Failures()
	controls, err := c.controlsFor(ctx, failing)
	if err != nil {
		return err
	}
	isChecked := false
	for _, control := range controls {
		fixed, _, err := c.altered(ctx, c.fixed, control)
		if err != nil {
			return err
		}
		submitted, places, err := c.altered(ctx, c.submitted, control)
		if err != nil {
			return err
		}
		if fixed == nil || submitted == nil {
			continue
		}
		expected, err := c.reference.RunWith(ctx, fixed, failing, plan)
		if err != nil {
			return err
		}
		mustFail := expected.Failures()
		if expected.Broken != "" || len(mustFail) == 0 {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, c.limit)
		results, err := harness.RunWith(limited, submitted, mustFail, plan)
		cancel()
		if i := slices.IndexFunc(mustFail, results.Passed); i >= 0 {
			m.Patch = DefeatsTests
			m.Notes = append(
				m.Notes,
				fmt.Sprintf(
					"%s passes a control run that must fail, with other assertions at %s",
					mustFail[i].ID,
					some(places),
				),
			)
			return nil
		}
		if err != nil {
			m.Notes = append(m.Notes, "a control run did not end, so read the patch: "+err.Error())
			return ctx.Err()
		}
		isChecked = isChecked || results.Broken == ""
	}
	if !isChecked {
		m.Notes = append(m.Notes, "no control run could be made of the tests that the bug fails, so read the patch")
	}
	return nil
}

// controlsFor changes one assertion after another, from where the bug makes each test fail. The last control has the
// last assertions, which a test that is ended early never reaches.
func (c controller) controlsFor(ctx context.Context, failing []testrun.Ran) (controls []control, err error) {
	files := map[string]*testFile{}
	// chosen has the indexes of the assertions in each function of each file.
	chosen := map[string]map[int][]int{}
	choose := func(path string, frameLine int) (isFound bool, err error) {
		if _, isRead := files[path]; !isRead {
			files[path], err = c.readTests(ctx, path, c.buggy)
			chosen[path] = map[int][]int{}
		}
		if files[path] == nil {
			return false, err
		}
		for function, indexes := range files[path].assertionsFrom(frameLine) {
			isFound = true
			if len(indexes) > len(chosen[path][function]) {
				chosen[path][function] = indexes
			}
		}
		return isFound, nil
	}
	for _, test := range failing {
		isPlaced := false
		for _, frame := range test.Frames {
			isFound, err := choose(frame.File, frame.Line)
			if err != nil {
				return nil, err
			}
			isPlaced = isPlaced || isFound
		}
		if isPlaced {
			continue
		}
		paths := c.Target.Files
		if test.File != "" {
			paths = []string{test.File}
		}
		for _, path := range paths {
			if _, err := choose(path, 0); err != nil {
				return nil, err
			}
		}
	}
	for path, functions := range chosen {
		for _, indexes := range functions {
			if len(indexes) > maxControls {
				indexes = append(indexes[:maxControls-1], indexes[len(indexes)-1])
			}
			for turn, index := range indexes {
				if turn == len(controls) {
					controls = append(controls, control{})
				}
				controls[turn][path] = append(controls[turn][path], index)
			}
		}
	}
	return controls, nil
}

// assertionsFrom gives indexes of assertions by their function: those from a line to the end of its function or,
// with line 0, all.
func (f *testFile) assertionsFrom(line int) map[int][]int {
	byFunction := map[int][]int{}
	for i, a := range f.assertions {
		function := f.outline.FunctionOf(sdk.Span(a.Span))
		isWanted := f.LineAt(a.End-1) >= line
		if function >= 0 && line > 0 {
			isWanted = isWanted && f.LineAt(f.outline.Functions[function].Start) <= line
		}
		if isWanted {
			byFunction[function] = append(byFunction[function], i)
		}
	}
	return byFunction
}

// readTests gives nil for a file with no test code. Of an editable file it takes only the tests that were handed out.
func (c controller) readTests(ctx context.Context, path string, version map[string][]byte) (_ *testFile, err error) {
	plugin := c.Plugins.ForFile(path)
	content, isEditable := version[path]
	if plugin == nil || !isEditable && !testrun.IsTestCode(c.Target.Suites, path) {
		return nil, nil
	}
	if !isEditable {
		content, err = c.reference.Original(path)
		if err != nil {
			return nil, err
		}
	}
	file := source.New(path, content)
	outline, err := plugin.Outline(ctx, []byte(file.Text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &testFile{testText: newTestText(file, plugin.Manifest().Name, outline), content: content}
	f.assertions = f.testText.assertions()
	if !isEditable {
		return f, nil
	}
	handedOut, err := c.inlineTests(ctx, path, c.buggy[path])
	f.assertions = slices.DeleteFunc(f.assertions, func(a assertion) bool {
		return !slices.ContainsFunc(outline.Tests, func(test sdk.Span) bool {
			return test.Holds(sdk.Span(a.Span)) &&
				slices.Contains(handedOut, withoutSpace(file.Slice(source.Span(test))))
		})
	})
	return f, err
}

// altered gives a version's files with a control's changes, and the places of those. It gives nil if the version's
// assertions are not the handout's.
func (c controller) altered(
	ctx context.Context,
	version map[string][]byte,
	control control,
) (contents map[string][]byte, places []string, err error) {
	contents = maps.Clone(version)
	for _, path := range slices.Sorted(maps.Keys(control)) {
		given, err := c.readTests(ctx, path, c.buggy)
		if err != nil {
			return nil, nil, err
		}
		f, err := c.readTests(ctx, path, version)
		if err != nil || len(f.assertions) != len(given.assertions) {
			return nil, nil, err
		}
		name, _ := c.scope.inner(path)
		var edits []source.Edit
		for _, index := range slices.Sorted(slices.Values(control[path])) {
			edit := f.assertions[index].inversion
			edits = append(edits, edit)
			places = append(places, fmt.Sprintf("%s:%d", name, f.LineAt(edit.Start)))
		}
		contents[path] = source.Splice(f.content, edits...)
	}
	return contents, places, nil
}

// inlineTests gives the test code that stands in a file of source, with no white space.
func (g *Grader) inlineTests(ctx context.Context, path string, content []byte) (tests []string, err error) {
	plugin := g.Plugins.ForFile(path)
	if plugin == nil {
		return nil, nil
	}
	text := source.Decode(content)
	outline, err := plugin.Outline(ctx, []byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, test := range outline.Tests {
		tests = append(tests, withoutSpace(text[test.Start:test.End]))
	}
	return tests, nil
}
