package corpus

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bugmap/app/internal/source"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Stage is a bug with tests, laid out as an ordinary project that a runner detects.
type Stage struct {
	// Files are by path. Program is the one with the bug, which starts after Offset lines.
	Files   map[string]string
	Program string
	Offset  int
	// Fixed is the program's text with the fix, or "" if the bug has none.
	Fixed string
	// Command runs the tests, or is nil where they are detected.
	Command []string
}

// staging is the input of a language's layout.
type staging struct {
	// program is the full text. In tests, each assertion runs only if the variable "which" has its number, below count.
	program, tests string
	count          int
	// names are those of the program's functions.
	names []string
}

// layout makes a project. It gives the program's path, and what to make of the program's text.
type layout struct {
	guard   string
	files   func(staging) (files map[string]string, program string, wrap func(string) string)
	command []string
}

var assertion = regexp.MustCompile(`^(?:console\.)?assert(?:\.\w+)?\s*\(|^assert\s[^:]`)

// StageOf lays out a bug. The public sets keep a problem's assertions in one function, and each becomes a test.
func StageOf(ctx context.Context, bug Bug, host *plugins.Host) (Stage, error) {
	how, known := layouts[bug.Language]
	plugin := host.ForFile(FileName(bug.Language, host))
	if !known || plugin == nil {
		return Stage{}, fmt.Errorf("the tests of a set are not laid out for %s", bug.Language)
	}
	prefix := source.Decode([]byte(bug.Prefix))
	suffix := source.Decode([]byte(bug.Suffix))
	s := staging{program: prefix + source.Decode([]byte(bug.Buggy)) + suffix, tests: source.Decode([]byte(bug.Tests))}
	var outlines [2]*sdk.Outline
	for i, text := range []string{s.program, s.tests} {
		var err error
		if outlines[i], err = plugin.Outline(ctx, []byte(text)); err != nil {
			return Stage{}, err
		}
	}
	for _, function := range outlines[0].Functions {
		if function.Name != "" && outlines[0].FunctionOf(function.Span) < 0 {
			s.names = append(s.names, function.Name)
		}
	}
	if !hasOwnTests.MatchString(s.tests) {
		for _, statement := range slices.Backward(outlines[1].Statements) {
			if text := s.tests[statement.Start:statement.End]; how.guard != "" && assertion.MatchString(text) {
				s.tests = s.tests[:statement.Start] + fmt.Sprintf(how.guard, s.count, text) + s.tests[statement.End:]
				s.count++
			}
		}
	}
	files, program, wrap := how.files(s)
	stage := Stage{Files: files, Program: program, Command: how.command, Offset: strings.Count(prefix, "\n")}
	files[program] = wrap(s.program)
	if bug.Fixed != "" {
		stage.Fixed = wrap(prefix + source.Decode([]byte(bug.Fixed)) + suffix)
	}
	return stage, nil
}

// hasOwnTests matches tests that pytest or JUnit finds as they are.
var hasOwnTests = regexp.MustCompile(`(?m)^def test\w*\(\)|@(org\.junit\.)?Test\b`)

// each fills a template once for every assertion.
func (s staging) each(template string) string {
	var out strings.Builder
	for which := range max(s.count, 1) {
		out.WriteString(strings.ReplaceAll(template, "#", fmt.Sprint(which)))
	}
	return out.String()
}
