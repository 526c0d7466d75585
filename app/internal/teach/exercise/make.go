package exercise

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bugmap/app/internal/repair"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Order is the options of Make.
type Order struct {
	// Class is the folder to write, which CheckClass has accepted.
	Class    string
	Students []string
	Seed     uint64
	// Difficulty may be "", for any.
	Difficulty Difficulty
	// Hidden has patterns for the files of tests that are not handed out.
	Hidden []string
	// Include has patterns for further files to hand out.
	Include []string
	// Sandbox is for the copies in which a handout is tried.
	Sandbox testrun.Authorization
	// Case has the options of the test runs. With an Engine, it also tries `bugmap fix` on each exercise.
	Case repair.Options
}

// CheckClass refuses a folder that is in use, or that the project's tests could read.
func CheckClass(class string, target testrun.Target) error {
	if entries, _ := os.ReadDir(class); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and a key that is replaced cannot be made again: name a new folder", class)
	}
	if target.Holds(class) {
		return fmt.Errorf(
			"%s is inside the project, where a student's code could read the key: name a folder outside %s",
			class,
			target.Root,
		)
	}
	return nil
}

type maker struct {
	Order
	target     testrun.Target
	scope      scope
	tested     *TestedProject
	seeder     *Seeder
	changePool *changePool
	random     *rand.Rand
	// common is a handout before its disguise and its bug.
	common    handout
	key       *Key
	selection *selection
	// handedOut is a copy with only the files of a handout.
	handedOut *testrun.Harness
}

// Make writes a handout for each student, the list of its contents, and the key. It leaves nothing behind if it fails.
func Make(
	ctx context.Context,
	target testrun.Target,
	harness *testrun.Harness,
	order Order,
) (_ *Key, _ Contents, err error) {
	m := &maker{Order: order, target: target, scope: scopeOf(target), random: rand.New(rand.NewPCG(order.Seed, 0))}
	m.key = &Key{
		Version: Version,
		Project: m.scope.folder(target),
		Command: target.Command,
		Options: target.Options,
		Seed:    order.Seed,
	}
	if err := m.prepare(ctx, harness); err != nil {
		return nil, nil, err
	}
	needs := needs{m.selection, m.tested, m.Sandbox}
	m.handedOut, err = needs.openWithout(ctx, needs.leftOut())
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, m.handedOut.Close()) }()
	handouts := filepath.Join(m.Class, HandoutsName)
	list := filepath.Join(m.Class, ContentsName)
	made := time.Now().Truncate(time.Minute)
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(handouts), os.RemoveAll(list))
		}
	}()
	for i, student := range m.Students {
		m.Case.Progress("Making exercises", int64(i), int64(len(m.Students)))
		e, files, err := m.next(ctx)
		if errors.Is(err, ErrNoMoreBugs) {
			return nil, nil, fmt.Errorf("only %d of %d %s could be planted: ask for fewer, allow any --difficulty, "+
				"or take a project with more tested code",
				i, len(m.Students), strings.TrimSpace(string(m.Difficulty)+" bugs"))
		} else if err != nil {
			return nil, nil, err
		}
		if err := files.write(filepath.Join(handouts, student), made); err != nil {
			return nil, nil, err
		}
		e.Student = student
		m.key.Exercises = append(m.key.Exercises, e)
	}
	if err := os.WriteFile(list, []byte(m.selection.contents.whole()), 0o666); err != nil {
		return nil, nil, err
	}
	return m.key, m.selection.contents, keyIn(m.Class).Write(m.key)
}

func (m *maker) prepare(ctx context.Context, harness *testrun.Harness) error {
	if err := m.runBaseline(ctx, harness); err != nil {
		return err
	}
	if err := m.chooseFiles(ctx); err != nil {
		return err
	}
	for _, f := range m.tested.files {
		name, _ := m.scope.inner(f.Path)
		m.key.Editable = append(m.key.Editable, name)
	}
	if m.Case.Engine != nil {
		m.key.FixSeconds = m.Case.Budget.Seconds()
	}
	m.changePool = newChangePool(m.tested)
	copies := map[string][]string{}
	for name, f := range m.common {
		for _, original := range m.selection.sources.copiedIn(name, source.Decode(f.content)) {
			copies[original] = append(copies[original], name)
		}
	}
	m.seeder = NewSeeder(m.tested, m.random, func(file *source.File, line int) bool {
		name, _ := m.scope.inner(file.Path)
		return m.target.InScope(file.Path) && !m.common.isQuoted(file, name, line, copies[name])
	})
	var commands []string
	for _, suite := range m.target.Suites {
		command := strings.Join(suite.Command, " ")
		if folder, isInside := m.scope.inner(suite.Folder); isInside && folder != "." {
			command = "cd " + folder + " && " + command
		}
		commands = append(commands, command)
	}
	return m.common.withTask(commands, len(m.Hidden) > 0)
}

// runBaseline holds back the hidden tests, and finds what the others run.
func (m *maker) runBaseline(ctx context.Context, harness *testrun.Harness) (err error) {
	m.selection, err = newSelection(ctx, m.target, m.Case.Scan.Plugins)
	if err != nil {
		return err
	}
	if err := m.selection.include(m.Include); err != nil {
		return err
	}
	if err := m.selection.hide(ctx, m.Hidden); err != nil {
		return err
	}
	m.key.Hidden = m.selection.contents.with(hiddenTests)
	m.Case.Progress("Running the tests", 0, 0)
	m.tested, err = NewTestedProject(
		ctx,
		harness,
		m.Case.Scan.Plugins,
		m.Case.TestTimeout,
		m.selection.mayBeEdited,
		m.selection.isHidden,
	)
	copies := m.selection.contents.with(hiddenCopy)
	if errors.Is(err, errNoCodeRun) && len(copies) > 0 {
		return fmt.Errorf(
			"%w, as most lines of the hidden tests are also in %s: to hand out such a file, name it with --include",
			err,
			some(copies),
		)
	}
	if err != nil {
		return err
	}
	if len(m.Hidden) > 0 && len(m.tested.shown(m.tested.tests)) == len(m.tested.tests) {
		return fmt.Errorf("no test that ran is known to be in %s: --hidden takes files of tests", some(m.key.Hidden))
	}
	return nil
}

// chooseFiles settles what every handout has.
func (m *maker) chooseFiles(ctx context.Context) (err error) {
	if err := m.selection.screenAll(m.tested); err != nil {
		return err
	}
	m.Case.Progress("Finding the files that the tests need", 0, 0)
	if err := (needs{m.selection, m.tested, m.Sandbox}).complete(ctx); err != nil {
		return err
	}
	m.common, err = m.selection.handout()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(m.common)) {
		if !m.selection.named[name] && knownSecret.Match(m.common[name].content) {
			return fmt.Errorf("the tests run %s, which holds a private key or a token: take that out, or if "+
				"students may have it, add --include %q", name, name)
		}
	}
	return nil
}

// next makes an exercise that has been run just as it is handed out, with its bug and without.
func (m *maker) next(ctx context.Context) (e Exercise, files handout, err error) {
	for {
		bug, err := m.seeder.Next(ctx, m.Difficulty)
		if err != nil {
			return e, nil, err
		}
		d, err := m.changePool.drawPassing(ctx, bug, m.random)
		if err != nil {
			return e, nil, err
		}
		contents := d.contents(bug)
		results, err := m.tested.harness.RunWith(ctx, contents, nil, sdk.Plan{TestSeconds: m.tested.testSeconds})
		if err != nil {
			return e, nil, err
		}
		if !failsCleanly(results, len(m.tested.tests)) {
			continue
		}
		results, err = m.handedOut.RunWith(ctx, contents, nil, sdk.Plan{TestSeconds: m.tested.testSeconds})
		if err != nil {
			return e, nil, err
		}
		if !failsCleanly(results, len(m.tested.shown(m.tested.tests))) {
			continue
		}
		e, files = m.describe(bug, d, contents)
		for _, test := range results.Failures() {
			e.Failing = append(e.Failing, test.ID)
		}
		e.Fix, err = m.tryFix(ctx, contents)
		return e, files, err
	}
}

func (m *maker) describe(bug *Bug, d disguise, contents map[string][]byte) (e Exercise, files handout) {
	e = Exercise{Kind: bug.edit.Kind, Evidence: bug.Evidence, Disguised: -1}
	files = maps.Clone(m.common)
	for _, f := range m.tested.files {
		content, isChanged := contents[f.Path]
		if !isChanged {
			continue
		}
		name, _ := m.scope.inner(f.Path)
		files[name] = handoutFile{content, files[name].mode}
		for line := range strings.Lines(source.Decode(content)) {
			if !strings.Contains(f.Text, line) {
				e.Disguised++
			}
		}
	}
	withoutBug, isDisguised := d.contents(nil)[bug.Path]
	if !isDisguised {
		withoutBug = bug.file.content
	}
	buggy := source.New("", contents[bug.Path])
	fixed := source.New("", withoutBug)
	e.Line = 1
	for e.Line < buggy.LineCount() && buggy.Line(e.Line) == fixed.Line(e.Line) {
		e.Line++
	}
	e.Path, _ = m.scope.inner(bug.Path)
	e.Buggy = buggy.Line(e.Line)
	e.Fixed = fixed.Line(e.Line)
	e.Disguised = max(e.Disguised, 0)
	e.Digest = files.digest(m.key.Editable)
	return e, files
}
