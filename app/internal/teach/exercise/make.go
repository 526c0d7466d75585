package exercise

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"bugmap/app/internal/diagnose"
	"bugmap/app/internal/source"
	"bugmap/app/internal/testrun"
	"bugmap/plugins/sdk"
)

// Order says what to make.
type Order struct {
	// Class is the folder to write, which CheckClass has accepted.
	Class    string
	Students []string
	Seed     uint64
	// Difficulty may be "", for any.
	Difficulty Difficulty
	// Hidden has patterns for the files of tests that are not handed out.
	Hidden []string
	// Case shapes the runs of the tests. With an Engine, it also tries `bugmap fix` on each exercise.
	Case diagnose.Options
}

// CheckClass refuses a folder that is in use, or that the project's tests could read.
func CheckClass(class string, target testrun.Target) error {
	if entries, _ := os.ReadDir(class); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and a key that is replaced cannot be made again: name a new folder", class)
	}
	if target.Holds(class) {
		return fmt.Errorf("%s is inside the project, where a student's code could read the key: name a folder outside %s", class, target.Root)
	}
	return nil
}

type maker struct {
	Order
	target   testrun.Target
	scope    scope
	stock    *Stock
	seeder   *Seeder
	wardrobe *wardrobe
	random   *rand.Rand
	// common is a handout before its disguise and its bug.
	common handout
	key    *Key
}

// Make writes a handout for each student, and the key. It leaves nothing behind if it fails.
func Make(ctx context.Context, target testrun.Target, rig *testrun.Rig, order Order) (_ *Key, err error) {
	m := &maker{Order: order, target: target, scope: scopeOf(target), random: rand.New(rand.NewPCG(order.Seed, 0))}
	m.key = &Key{Version: Version, Project: m.scope.folder(target), Command: target.Command, Options: target.Options, Seed: order.Seed}
	if err := m.prepare(ctx, rig); err != nil {
		return nil, err
	}
	handouts, made := filepath.Join(m.Class, HandoutsName), time.Now().Truncate(time.Minute)
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(handouts))
		}
	}()
	for i, student := range m.Students {
		m.Case.Progress("Making exercises", int64(i), int64(len(m.Students)))
		e, files, err := m.next(ctx)
		if errors.Is(err, ErrNoMoreBugs) {
			return nil, fmt.Errorf("only %d of %d %s could be planted: ask for fewer, allow any --difficulty, or take a project with more tested code",
				i, len(m.Students), strings.TrimSpace(string(m.Difficulty)+" bugs"))
		} else if err != nil {
			return nil, err
		}
		if err := files.write(filepath.Join(handouts, student), made); err != nil {
			return nil, err
		}
		e.Student = student
		m.key.Exercises = append(m.key.Exercises, e)
	}
	return m.key, keyIn(m.Class).Write(m.key)
}

func (m *maker) prepare(ctx context.Context, rig *testrun.Rig) (err error) {
	if m.common, err = readHandout(ctx, m.key.Project, m.Case.Scan.Notice); err != nil {
		return err
	}
	if err := m.holdBack(); err != nil {
		return err
	}
	m.Case.Progress("Running the tests", 0, 0)
	isHandedOut := func(file string) bool {
		name, isInside := m.scope.inner(file)
		return isInside && m.common[name].content != nil
	}
	if m.stock, err = TakeStock(ctx, rig, m.Case.Scan.Plugins, m.Case.TestTimeout, isHandedOut, m.isHidden); err != nil {
		return err
	}
	if len(m.Hidden) > 0 && len(m.stock.shown(m.stock.tests)) == len(m.stock.tests) {
		return fmt.Errorf("no test that ran is known to be in %s: --hidden takes files of tests", some(m.key.Hidden))
	}
	for _, f := range m.stock.files {
		name, _ := m.scope.inner(f.Path)
		m.key.Editable = append(m.key.Editable, name)
	}
	if m.Case.Engine != nil {
		m.key.FixSeconds = m.Case.Budget.Seconds()
	}
	m.wardrobe = newWardrobe(m.stock)
	m.seeder = NewSeeder(m.stock, m.random, func(file *source.File, line int) bool {
		name, _ := m.scope.inner(file.Path)
		return m.target.InScope(file.Path) && !m.common.isQuoted(file, name, line)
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

// holdBack takes the hidden files out of the handout. A pattern may name a folder.
func (m *maker) holdBack() error {
	for _, typed := range m.Hidden {
		pattern, before := path.Clean(filepath.ToSlash(typed)), len(m.key.Hidden)
		for _, name := range slices.Sorted(maps.Keys(m.common)) {
			if doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name) {
				m.key.Hidden = append(m.key.Hidden, name)
			}
		}
		if len(m.key.Hidden) == before {
			return fmt.Errorf("--hidden %s matches no file: its path starts at %s", typed, m.key.Project)
		}
	}
	slices.Sort(m.key.Hidden)
	m.key.Hidden = slices.Compact(m.key.Hidden)
	maps.DeleteFunc(m.common, func(name string, _ handoutFile) bool { return slices.Contains(m.key.Hidden, name) })
	return nil
}

func (m *maker) isHidden(test sdk.Test) bool {
	name, _ := m.scope.inner(test.File)
	return slices.Contains(m.key.Hidden, name)
}

// next makes an exercise that has been run just as it is handed out, with its bug and without.
func (m *maker) next(ctx context.Context) (e Exercise, files handout, err error) {
	for {
		bug, err := m.seeder.Next(ctx, m.Difficulty)
		if err != nil {
			return e, nil, err
		}
		d, err := m.wardrobe.fit(ctx, bug, m.random)
		if err != nil {
			return e, nil, err
		}
		contents := d.contents(bug)
		results, err := m.stock.rig.RunWith(ctx, contents, nil, sdk.Plan{TestSeconds: m.stock.testSeconds})
		if err != nil {
			return e, nil, err
		}
		failing := m.stock.shown(results.Failures())
		if !isFairFailure(results, len(m.stock.tests)) || len(failing) == 0 {
			continue
		}
		e, files = m.describe(bug, d, contents)
		for _, test := range failing {
			e.Failing = append(e.Failing, test.ID)
		}
		e.Fix, err = m.tryFix(ctx, contents)
		return e, files, err
	}
}

func (m *maker) describe(bug *Bug, d disguise, contents map[string][]byte) (e Exercise, files handout) {
	e, files = Exercise{Kind: bug.edit.Kind, Clues: bug.Clues, Disguised: -1}, maps.Clone(m.common)
	for _, f := range m.stock.files {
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
	mended, isDisguised := d.contents(nil)[bug.Path]
	if !isDisguised {
		mended = bug.file.content
	}
	buggy, fixed := source.New("", contents[bug.Path]), source.New("", mended)
	for e.Line = 1; e.Line < buggy.LineCount() && buggy.Line(e.Line) == fixed.Line(e.Line); {
		e.Line++
	}
	e.Path, _ = m.scope.inner(bug.Path)
	e.Buggy, e.Fixed, e.Disguised, e.Digest = buggy.Line(e.Line), fixed.Line(e.Line), max(e.Disguised, 0), files.digest(m.key.Editable)
	return e, files
}
