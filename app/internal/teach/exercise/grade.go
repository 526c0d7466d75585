package exercise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/patch"
	"bugmap/app/internal/sandbox"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// Grader marks a class.
type Grader struct {
	Key *Key
	// Class is the key's folder, and Submissions the one with a folder or a zip for each student.
	Class, Submissions string
	// Target is the project as it works, with every test.
	Target      testrun.Target
	Plugins     *plugins.Host
	Sandbox     sandbox.Options
	TestTimeout time.Duration
	Notice      func(message string)
	Progress    func(stage string, done, total int64)

	scope       scope
	tests       []testrun.Ran
	testSeconds float64
	// limit is how long one submission's tests may take, with their build.
	limit time.Duration
}

// Grade gives a mark for every student of the key, in its order.
func (g *Grader) Grade(ctx context.Context) (marks []Mark, err error) {
	g.scope = scopeOf(g.Target)
	handedIn, err := g.findSubmissions()
	if err != nil {
		return nil, err
	}
	g.Progress("Running the tests", 0, 0)
	if err := g.rehearse(ctx); err != nil {
		return nil, err
	}
	for i, e := range g.Key.Exercises {
		g.Progress("Grading", int64(i), int64(len(g.Key.Exercises)))
		mark, err := g.mark(ctx, e, handedIn[folded(e.Student)])
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, fmt.Errorf("%s: %w", e.Student, err)
		}
		marks = append(marks, mark)
	}
	return marks, nil
}

// findSubmissions gives what bears each student's folded name.
func (g *Grader) findSubmissions() (map[string][]string, error) {
	entries, err := os.ReadDir(g.Submissions)
	if err != nil {
		return nil, err
	}
	handedIn, strangers := map[string][]string{}, []string{}
	for _, entry := range entries {
		name := folded(entry.Name())
		if entry.Type().IsRegular() {
			name = strings.TrimSuffix(name, ".zip")
		}
		isStudent := slices.ContainsFunc(g.Key.Exercises, func(e Exercise) bool { return folded(e.Student) == name })
		if isStudent && (entry.IsDir() || entry.Type().IsRegular()) {
			handedIn[name] = append(handedIn[name], entry.Name())
		} else if !isClutter(entry.Name()) {
			strangers = append(strangers, entry.Name())
		}
	}
	if len(handedIn) == 0 {
		return nil, fmt.Errorf("%s has no folder or zip with a student's name, such as %s", g.Submissions, g.Key.Exercises[0].Student)
	} else if len(strangers) > 0 {
		g.Notice("not graded, as no folder or zip with a student's name: " + some(strangers))
	}
	return handedIn, nil
}

// onRig gives each run a copy and a build cache of its own, so that no student's code can touch another's result.
func (g *Grader) onRig(ctx context.Context, work func(*testrun.Rig) error) (err error) {
	options := g.Sandbox
	if options.Cache, err = os.MkdirTemp("", "bugmap-grading-"); err != nil {
		return err
	}
	defer os.RemoveAll(options.Cache)
	rig, err := testrun.Open(ctx, g.Target.Project, g.Target.Suites, options)
	if err != nil {
		return err
	}
	return errors.Join(work(rig), rig.Close())
}

// rehearse finds the tests, and makes sure that a right answer would pass them.
func (g *Grader) rehearse(ctx context.Context) error {
	e := g.Key.Exercises[0]
	given, err := g.handoutOf(ctx, e)
	if err != nil {
		return err
	}
	buggy := source.New(e.Path, given[e.Path].content)
	if e.Line < 1 || e.Line > buggy.LineCount() {
		return fmt.Errorf("the key names a line that the handout of %s lacks", e.Student)
	}
	mended := source.Splice(given[e.Path].content, source.Edit{Span: buggy.LineSpan(e.Line), Replacement: e.Fixed + "\n"})
	return g.onRig(ctx, func(rig *testrun.Rig) (err error) {
		started := time.Now()
		if g.tests, g.testSeconds, err = passingTests(ctx, rig, g.TestTimeout, false); err != nil {
			return err
		}
		g.limit = 5*time.Since(started) + time.Duration(4*g.testSeconds*float64(time.Second))
		results, err := rig.RunWith(ctx, g.contents(given, map[string][]byte{e.Path: mended}), nil, sdk.Plan{TestSeconds: g.testSeconds})
		if err == nil && !results.PassedAll(g.tests) {
			return fmt.Errorf("the key's own answer fails the tests of %s: put that project back as it was when the exercises were made", g.Key.Project)
		}
		return err
	})
}

func (g *Grader) handoutOf(ctx context.Context, e Exercise) (handout, error) {
	folder := filepath.Join(g.Class, HandoutsName, e.Student)
	given, err := readHandout(ctx, folder, func(string) {})
	if err != nil || given.digest(g.Key.Editable) != e.Digest {
		return nil, fmt.Errorf("%s is not as it was made, and submissions are compared with it: keep them in a folder of their own", folder)
	}
	return given, nil
}

// contents gives the editable files of a handout, with changes, by the project's paths.
func (g *Grader) contents(given handout, changed map[string][]byte) map[string][]byte {
	contents := map[string][]byte{}
	for _, name := range g.Key.Editable {
		content, isChanged := changed[name]
		if !isChanged {
			content = given[name].content
		}
		contents[g.scope.outer(name)] = content
	}
	return contents
}

func (g *Grader) mark(ctx context.Context, e Exercise, handedIn []string) (m Mark, err error) {
	m = Mark{Exercise: e, Answer: NoLine, Patch: Missing}
	if len(handedIn) == 0 {
		return m, nil
	}
	given, err := g.handoutOf(ctx, e)
	if err != nil {
		return m, err
	}
	s, unreadable := readSubmission(filepath.Join(g.Submissions, handedIn[0]), given)
	if len(handedIn) > 1 {
		unreadable = fmt.Errorf("there are both %s", some(handedIn))
	}
	if unreadable != nil {
		m.Patch, m.Notes = Unreadable, []string{unreadable.Error()}
		return m, ctx.Err()
	}
	switch editedTests := g.sortChanges(&m, s, given); {
	case len(editedTests) > 0:
		m.Patch, m.Notes = EditsTests, append(m.Notes, "changed "+some(editedTests))
	case len(s.changed) == 0:
		m.Patch = Unchanged
	default:
		err = g.onRig(ctx, func(rig *testrun.Rig) error { return g.test(ctx, rig, &m, given, s) })
	}
	g.markLine(&m, s, given)
	return m, err
}

// sortChanges keeps only those of editable files, and gives the tests that were changed in more than white space.
func (g *Grader) sortChanges(m *Mark, s *submission, given handout) (editedTests []string) {
	unused := slices.DeleteFunc(slices.Clone(s.added), func(name string) bool { return g.Plugins.ForFile(name) == nil })
	bare := func(content []byte) string { return strings.Join(strings.Fields(source.Decode(content)), "") }
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		if slices.Contains(g.Key.Editable, name) {
			_, lines := patch.Hunks(source.New(name, given[name].content), source.New(name, s.changed[name]))
			m.ChangedLines += lines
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
	return editedTests
}

func (g *Grader) test(ctx context.Context, rig *testrun.Rig, m *Mark, given handout, s *submission) error {
	limited, cancel := context.WithTimeout(ctx, g.limit)
	defer cancel()
	// A few tests that hang are enough to know.
	plan := sdk.Plan{TestSeconds: g.testSeconds, TotalSeconds: g.limit.Seconds() - 2*g.testSeconds}
	results, err := rig.RunWith(limited, g.contents(given, s.changed), nil, plan)
	if err != nil && limited.Err() == nil {
		// What a submission prints or does can be too much for a runner, and the rest of the class must not suffer.
		m.Notes = append(m.Notes, err.Error())
	}
	var failed []string
	for _, test := range g.tests {
		tally := &m.Shown
		if name, _ := g.scope.inner(test.File); test.File != "" && given[name].content == nil {
			tally = &m.Hidden
		}
		if tally.Of++; results.Passed(test) {
			tally.Passed++
		} else {
			failed = append(failed, test.ID)
		}
	}
	switch {
	case len(failed) == 0:
		m.Patch = Mended
		return nil
	case limited.Err() != nil || slices.ContainsFunc(results.Tests, func(t testrun.Ran) bool { return t.Outcome == sdk.TimedOut }):
		m.Patch = Hangs
	case results.Broken != "":
		m.Patch = Broken
	case m.Shown.Passed == m.Shown.Of:
		m.Patch = FailsHidden
	default:
		m.Patch = Fails
	}
	m.Notes = append(m.Notes, "did not pass "+some(failed))
	return ctx.Err()
}

func (g *Grader) markLine(m *Mark, s *submission, given handout) {
	file, line, err := s.namedLine(g.Key.Editable)
	if errors.Is(err, errNoAnswer) {
		return
	} else if err != nil {
		m.Answer, m.Notes = UnclearLine, append(m.Notes, err.Error())
		return
	}
	m.Named, m.Answer = fmt.Sprintf("%s:%d", file, line), WrongLine
	if file == m.Path && line == m.Line {
		m.Answer = RightLine
	} else if after, isChanged := s.changed[file]; isChanged && m.Patch == Mended && len(s.changed) == 1 {
		hunks, _ := patch.Hunks(source.New(file, given[file].content), source.New(file, after))
		if h := hunks[0]; len(hunks) == 1 && h.Deleted <= 1 && h.Line == line {
			m.Answer = OwnLine
		}
	}
}
