package diagnose

import (
	"context"
	"slices"

	"bugmap/app/internal/project"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Test code is never a suspect, and is never edited. It is whole files, which runners name, and spans of other files,
// which language plugins mark.

func (f *Facts) isTestFile(name string) bool {
	if len(f.Suites) == 0 {
		return project.LooksLikeTestCode(name)
	}
	return slices.ContainsFunc(f.Suites, func(suite testrun.SuiteInfo) bool { return suite.IsTestFile(name) })
}

func (f *File) isTestLine(line int) bool {
	return f.has(line) && f.Outline.TouchesTests(sdk.Span(f.LineSpan(line)))
}

// IsInTests reports whether a frame is in test code.
func (f *Facts) IsInTests(frame sdk.Frame) bool {
	return f.isTestFile(frame.File) || f.Files[frame.File].isTestLine(frame.Line)
}

// ChangesTests reports whether a file with new content has other test code. An edit can do that from outside it, as
// by putting it in a comment.
func (f *Facts) ChangesTests(ctx context.Context, host *plugins.Host, name string, content []byte) bool {
	if f.isTestFile(name) {
		return true
	}
	file := f.Files[name]
	if file == nil || len(file.Outline.Tests) == 0 {
		return false
	}
	edited := source.New(name, content).Text
	return !slices.Equal(testsIn(file.Text, file.Outline), testsIn(edited, outlineOf(ctx, host, name, edited)))
}

// IsTestChange is ChangesTests for any file, a suspect or not.
func (f *Facts) IsTestChange(ctx context.Context, host *plugins.Host, before, after *source.File) bool {
	testsOf := func(file *source.File) []string {
		return testsIn(file.Text, outlineOf(ctx, host, file.Path, file.Text))
	}
	return f.isTestFile(after.Path) || !slices.Equal(testsOf(before), testsOf(after))
}

// outlineOf gives an empty outline where no plugin can give one.
func outlineOf(ctx context.Context, host *plugins.Host, name, text string) *sdk.Outline {
	plugin := host.ForFile(name)
	if plugin == nil {
		return &sdk.Outline{}
	}
	outline, err := plugin.Outline(ctx, []byte(text))
	if err != nil {
		return &sdk.Outline{}
	}
	return outline
}

func testsIn(text string, outline *sdk.Outline) (tests []string) {
	for _, span := range outline.Tests {
		tests = append(tests, text[span.Start:span.End])
	}
	return tests
}
