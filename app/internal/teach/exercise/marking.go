package exercise

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bugmap/app/internal/repair/patch"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

func (g *Grader) mark(ctx context.Context, e Exercise, handedIn []string) (m Mark, err error) {
	m = Mark{Exercise: e, Answer: NoLine, Patch: Missing}
	if len(handedIn) == 0 {
		return m, nil
	}
	given, err := g.handoutOf(e)
	if err != nil {
		return m, err
	}
	s, unreadable := readSubmission(filepath.Join(g.Submissions, handedIn[0]), given, g.Key.Editable)
	if len(handedIn) > 1 {
		unreadable = fmt.Errorf("there are both %s", some(handedIn))
	}
	if unreadable != nil {
		m.Patch, m.Notes = Unreadable, []string{unreadable.Error()}
		return m, ctx.Err()
	}
	editedTests, err := g.sortChanges(ctx, &m, s, given)
	if err != nil {
		return m, err
	}
	switch {
	case len(editedTests) > 0:
		m.Patch, m.Notes = EditsTests, append(m.Notes, "changed "+some(editedTests))
	case len(s.changed) == 0 && !s.found[e.Path]:
		m.Patch = Unreadable
		m.Notes = append(m.Notes, g.whatIsMissing(s))
	case len(s.changed) == 0:
		m.Patch = Unchanged
	default:
		err = g.onHarness(ctx, func(harness *testrun.Harness) error { return g.test(ctx, harness, &m, given, s) })
	}
	g.markLine(&m, s, given)
	return m, err
}

// whatIsMissing explains a submission that lacks the faulty file.
func (g *Grader) whatIsMissing(s *submission) string {
	missing := slices.DeleteFunc(slices.Clone(g.Key.Editable), func(name string) bool { return s.found[name] })
	has := slices.Concat(slices.Sorted(maps.Keys(s.found)), s.added)
	if len(has) == 0 {
		return "the project was not found, as no files were handed in outside hidden folders and those of dependencies"
	}
	return fmt.Sprintf("the project was not found: it lacks %s, and has %s", some(missing), some(has))
}

// mayHoldWork is true of source, also under one more ending such as .txt, and of archives.
func (g *Grader) mayHoldWork(name string) bool {
	return g.Plugins.ForFile(name) != nil || g.Plugins.ForFile(strings.TrimSuffix(name, path.Ext(name))) != nil ||
		archiveEnding.MatchString(strings.ToLower(name))
}

// sortChanges keeps only those of editable files, and gives the tests that were changed in more than white space.
func (g *Grader) sortChanges(
	ctx context.Context,
	m *Mark,
	s *submission,
	given handout,
) (editedTests []string, err error) {
	unused := slices.DeleteFunc(slices.Clone(s.added), func(name string) bool { return !g.mayHoldWork(name) })
	bare := func(content []byte) string { return withoutSpace(source.Decode(content)) }
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		if slices.Contains(g.Key.Editable, name) {
			_, lines := patch.Hunks(source.New(name, given[name].content), source.New(name, s.changed[name]))
			m.ChangedLines += lines
			tests, err := g.inlineTests(ctx, name, given[name].content)
			if err != nil {
				return nil, err
			}
			after := bare(s.changed[name])
			if slices.ContainsFunc(tests, func(test string) bool { return !strings.Contains(after, test) }) {
				editedTests = append(editedTests, "the tests in "+name)
			}
			continue
		}
		if bare(s.changed[name]) != bare(given[name].content) {
			if testrun.IsTestCode(g.Target.Suites, g.scope.outer(name)) {
				editedTests = append(editedTests, name)
			} else {
				unused = append(unused, name)
			}
		}
		delete(s.changed, name)
	}
	if len(unused) > 0 {
		m.Notes = append(m.Notes, "not used: "+some(unused))
	}
	return editedTests, nil
}

func (g *Grader) test(ctx context.Context, harness *testrun.Harness, m *Mark, given handout, s *submission) error {
	limited, cancel := context.WithTimeout(ctx, g.limit)
	defer cancel()
	// A few tests that hang are enough to know.
	plan := sdk.Plan{TestSeconds: g.testSeconds, TotalSeconds: g.limit.Seconds() - 2*g.testSeconds}
	results, err := harness.RunWith(limited, g.contents(given, s.changed), nil, plan)
	if err != nil && limited.Err() == nil {
		// What a submission prints or does can be too much for a runner, which must not stop the grading of the others.
		m.Notes = append(m.Notes, err.Error())
	}
	var failed []string
	for _, test := range g.tests {
		tally := &m.Shown
		if name, _ := g.scope.inner(test.File); test.File != "" && given[name].content == nil {
			tally = &m.Hidden
		}
		tally.Of++
		if results.Passed(test) {
			tally.Passed++
		} else {
			failed = append(failed, test.ID)
		}
	}
	// A file can fail by itself, as when an error is raised after its tests.
	for _, failure := range results.Failures() {
		if slices.ContainsFunc(g.tests, func(test testrun.Ran) bool { return test.File == failure.ID }) {
			failed = append(failed, failure.ID)
		}
	}
	switch {
	case len(failed) == 0:
		m.Patch = Passes
		fixed, err := fixedFile(m.Exercise, given)
		if err != nil {
			return err
		}
		c := controller{
			Grader:    g,
			buggy:     g.contents(given, nil),
			fixed:     g.contents(given, fixed),
			submitted: g.contents(given, s.changed),
		}
		return c.check(ctx, harness, m)
	case limited.Err() != nil || slices.ContainsFunc(results.Tests, func(t testrun.Ran) bool { return t.Outcome == sdk.TimedOut }):
		m.Patch = Hangs
	case results.Broken != "":
		m.Patch = Broken
	case m.Shown.Passed == m.Shown.Of && m.Hidden.Passed < m.Hidden.Of:
		m.Patch = FailsHidden
	default:
		m.Patch = Fails
	}
	m.Notes = append(m.Notes, "did not pass "+some(failed))
	return ctx.Err()
}

func (g *Grader) markLine(m *Mark, s *submission, given handout) {
	named, err := namedLine(s.answers, given, g.Key.Editable)
	if errors.Is(err, errNoAnswer) {
		return
	} else if err != nil {
		m.Answer, m.Notes = UnclearLine, append(m.Notes, err.Error())
		return
	}
	file, line := named.file, named.line
	m.Named = named.String()
	m.Answer = WrongLine
	if file == m.Path && line == m.Line {
		m.Answer = RightLine
	} else if after, isChanged := s.changed[file]; isChanged && m.Patch == Passes && len(s.changed) == 1 {
		hunks, _ := patch.Hunks(source.New(file, given[file].content), source.New(file, after))
		if h := hunks[0]; len(hunks) == 1 && h.Deleted <= 1 && h.Line == line {
			m.Answer = OwnLine
		}
	}
}
