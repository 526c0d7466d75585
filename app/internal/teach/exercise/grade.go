package exercise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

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
	Sandbox     testrun.Authorization
	TestTimeout time.Duration
	Notice      func(message string)
	Progress    func(stage string, done, total int64)

	scope scope
	// reference runs the handouts and the key's answers, and never a student's code.
	reference   *testrun.Harness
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
	err = g.onHarness(ctx, func(harness *testrun.Harness) (err error) {
		g.reference = harness
		if err := g.checkKey(ctx); err != nil {
			return err
		}
		marks, err = g.markAll(ctx, handedIn)
		return err
	})
	return marks, err
}

func (g *Grader) markAll(ctx context.Context, handedIn map[string][]string) (marks []Mark, err error) {
	for i, e := range g.Key.Exercises {
		g.Progress("Grading", int64(i), int64(len(g.Key.Exercises)))
		mark, err := g.mark(ctx, e, handedIn[studentKey(e.Student)])
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, fmt.Errorf("%s: %w", e.Student, err)
		}
		marks = append(marks, mark)
	}
	return marks, nil
}

// archiveEnding also matches the kinds that cannot be read, so that their marks say so.
var archiveEnding = regexp.MustCompile(`\.(zip|rar|7z|tgz|tar(\.\w+)?)$`)

// findSubmissions gives the entries that have each student's name, ignoring case.
func (g *Grader) findSubmissions() (map[string][]string, error) {
	entries, err := os.ReadDir(g.Submissions)
	if err != nil {
		return nil, err
	}
	handedIn := map[string][]string{}
	unknownNames := []string{}
	for _, entry := range entries {
		name := folded(entry.Name())
		if entry.Type().IsRegular() {
			name = archiveEnding.ReplaceAllString(name, "")
		}
		name = studentKey(name)
		isStudent := slices.ContainsFunc(
			g.Key.Exercises,
			func(e Exercise) bool { return studentKey(e.Student) == name },
		)
		if isStudent && (entry.IsDir() || entry.Type().IsRegular()) {
			handedIn[name] = append(handedIn[name], entry.Name())
		} else if !isJunk(entry.Name()) {
			unknownNames = append(unknownNames, entry.Name())
		}
	}
	if len(handedIn) == 0 {
		return nil, fmt.Errorf(
			"%s has no folder or zip with a student's name, such as %s",
			g.Submissions,
			g.Key.Exercises[0].Student,
		)
	} else if len(unknownNames) > 0 {
		g.Notice("not graded, as no folder or zip with a student's name: " + some(unknownNames))
	}
	return handedIn, nil
}

// onHarness gives each run a copy and a build cache of its own, so that no student's code can touch another's result.
func (g *Grader) onHarness(ctx context.Context, work func(*testrun.Harness) error) (err error) {
	options := g.Sandbox
	if options.Cache, err = os.MkdirTemp("", "bugmap-grading-"); err != nil {
		return err
	}
	defer os.RemoveAll(options.Cache)
	harness, err := testrun.Open(ctx, g.Target.Project, g.Target.Suites, options)
	if err != nil {
		return err
	}
	return errors.Join(work(harness), harness.Close())
}

// checkKey finds the tests, and makes sure that a right answer would pass them.
func (g *Grader) checkKey(ctx context.Context) error {
	e := g.Key.Exercises[0]
	given, err := g.handoutOf(e)
	if err != nil {
		return err
	}
	fixed, err := fixedFile(e, given)
	if err != nil {
		return err
	}
	started := time.Now()
	g.tests, g.testSeconds, err = passingTests(ctx, g.reference, g.TestTimeout, false)
	if err != nil {
		return err
	}
	g.limit = 5*time.Since(started) + time.Duration(4*g.testSeconds*float64(time.Second))
	results, err := g.reference.RunWith(ctx, g.contents(given, fixed), nil, sdk.Plan{TestSeconds: g.testSeconds})
	if err == nil && !results.PassedAll(g.tests) {
		return fmt.Errorf("the key's own answer fails the tests of %s: put that project back as "+
			"it was when the exercises were made", g.Key.Project)
	}
	return err
}

// fixedFile gives the key's answer, as a change to a handout.
func fixedFile(e Exercise, given handout) (map[string][]byte, error) {
	buggy := source.New(e.Path, given[e.Path].content)
	if e.Line < 1 || e.Line > buggy.LineCount() {
		return nil, fmt.Errorf("the key names a line that the handout of %s lacks", e.Student)
	}
	fixed := source.Splice(
		given[e.Path].content,
		source.Edit{Span: buggy.LineSpan(e.Line), Replacement: e.Fixed + "\n"},
	)
	return map[string][]byte{e.Path: fixed}, nil
}

func (g *Grader) handoutOf(e Exercise) (handout, error) {
	folder := filepath.Join(g.Class, HandoutsName, e.Student)
	given, err := rereadHandout(folder)
	if err != nil || given.digest(g.Key.Editable) != e.Digest {
		return nil, fmt.Errorf(
			"%s is not as it was made, and submissions are compared with it: keep them in a folder of their own",
			folder,
		)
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
