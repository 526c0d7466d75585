package diagnose

import (
	"context"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Test code is never a suspect, and is never edited. It is whole files, which runners name, and spans of other files,
// which language plugins mark.

func (c *Case) isTestFile(name string) bool {
	if c.rig == nil {
		return project.LooksLikeTestCode(name)
	}
	return testrun.IsTestCode(c.suites, name)
}

func (f *suspectFile) isTestLine(line int) bool {
	return f != nil && line >= 1 && line <= f.LineCount() && f.outline.TouchesTests(sdk.Span(f.LineSpan(line)))
}

func (c *Case) isInTests(frame sdk.Frame) bool {
	return c.isTestFile(frame.File) || c.files[frame.File].isTestLine(frame.Line)
}

// outlineOf gives an empty outline where no plugin can give one.
func (f *suspectFile) outlineOf(ctx context.Context, text string) *sdk.Outline {
	if f.plugin == nil {
		return &sdk.Outline{}
	}
	outline, err := f.plugin.Outline(ctx, []byte(text))
	if err != nil {
		return &sdk.Outline{}
	}
	return outline
}

// changesTests reports whether a file with new content has other test code. An edit can do that from outside it, as
// by putting it in a comment.
func (c *Case) changesTests(ctx context.Context, name string, content []byte) bool {
	if c.isTestFile(name) {
		return true
	}
	f := c.open(ctx, name)
	if f == nil || len(f.outline.Tests) == 0 {
		return false
	}
	edited := source.Decode(content)
	return !slices.Equal(testsIn(f.Text, f.outline), testsIn(edited, f.outlineOf(ctx, edited)))
}

func testsIn(text string, outline *sdk.Outline) (tests []string) {
	for _, span := range outline.Tests {
		tests = append(tests, text[span.Start:span.End])
	}
	return tests
}
