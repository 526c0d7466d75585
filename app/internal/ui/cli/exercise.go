package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/source"
	"bugmap/app/internal/teach/exercise"
)

func newExercise(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "exercise",
		Short: "Make homework with a different bug for each student, and grade it",
	}
	command.AddCommand(newExerciseMake(console), newExerciseGrade(console))
	return asGroup(command)
}

// makeCommand holds the flags of exercise make.
type makeCommand struct {
	*testFlags
	engine      *core.EngineOptions
	order       exercise.Order
	roster      string
	count, seed int
	difficulty  *string
	noFix       bool
}

func newExerciseMake(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "make -o CLASS [PATH...] [-- COMMAND]",
		Short: "Plant a bug for each student in a project whose tests pass",
		Long: "Make writes a copy of the project for each student, under CLASS/handouts, and the answers to\n" +
			"CLASS/key.json. Each copy has one bug that a test catches, among harmless changes of its own.\n" +
			"Paths limit where the bugs go. Only what the project needs is handed out: CLASS/contents.txt lists it.",
		Example: "  bugmap exercise make --count 30 -o ../class\n" +
			"  bugmap exercise make --students roster.txt --hidden tests/test_more.py -o ../class src",
	}
	m := &makeCommand{testFlags: addRunFlags(command, console), engine: addEngineFlags(command, console, "auto")}
	flags := command.Flags()
	flags.StringVarP(&m.order.Class, "output", "o", "", "a new `folder`, outside the project")
	flags.StringVar(&m.roster, "students", "", "a `file` with one student's name on each line")
	flags.Var(atLeastZero(&m.count, 0), "count", "how many numbered exercises to make, in place of --students")
	flags.StringArrayVar(
		&m.order.Hidden,
		"hidden",
		nil,
		"a `pattern` for files of tests that only grading runs; may be repeated",
	)
	flags.StringArrayVar(&m.order.Include, "include", nil, "a `pattern` for further files to hand out; may be repeated")
	m.difficulty = addChoice(
		command,
		"difficulty",
		"plant only bugs of this difficulty",
		"any",
		"easy",
		"medium",
		"hard",
	)
	flags.Var(
		atLeastZero(&m.seed, 0),
		"seed",
		"make the same exercises again (default a random one, which the key records)",
	)
	flags.DurationVar(&m.budget, "budget", core.DefaultBudget, "the time that bugmap fix gets for each exercise")
	flags.BoolVar(&m.noFix, "no-fix", false, "do not find out which ones bugmap fix can solve; needs no model")
	cobra.CheckErr(command.MarkFlagRequired("output"))
	command.MarkFlagsOneRequired("students", "count")
	command.MarkFlagsMutuallyExclusive("students", "count")
	command.RunE = m.run
	return command
}

func (m *makeCommand) run(command *cobra.Command, args []string) error {
	paths, testCommand, err := splitAtDash(command, args)
	if err == nil {
		m.order.Students, err = m.students()
	}
	if err != nil {
		return err
	}
	m.order.Seed = uint64(m.seed)
	if !command.Flags().Changed("seed") {
		m.order.Seed = rand.Uint64N(1e9)
	}
	if *m.difficulty != "any" {
		m.order.Difficulty = exercise.Difficulty(*m.difficulty)
	}
	key, contents, err := m.make(command.Context(), paths, testCommand)
	if err != nil {
		return err
	}
	m.console.say(
		contents.Summary() + "The whole list is in " + filepath.Join(m.order.Class, exercise.ContentsName) + ".",
	)
	const minDisguisedLines = 10
	if slices.ContainsFunc(key.Exercises, func(e exercise.Exercise) bool { return e.Disguised < minDisguisedLines }) {
		m.console.notice(fmt.Sprintf("some copies differ from the project in under %d lines, "+
			"so comparing two may show a bug: a larger project hides it better", minDisguisedLines))
	}
	if len(key.Hidden) == 0 {
		m.console.notice("all the tests are handed out: --hidden keeps some for grading")
	}
	m.console.say(fmt.Sprintf("hand out the folders in %s, and keep %s to yourself",
		filepath.Join(m.order.Class, exercise.HandoutsName), filepath.Join(m.order.Class, exercise.KeyName)))
	return key.WriteText(command.OutOrStdout())
}

func (m *makeCommand) students() ([]string, error) {
	if m.roster == "" {
		return exercise.Numbered(m.count)
	}
	content, err := source.Location{Root: m.roster, Path: m.roster}.Bytes()
	if err != nil {
		return nil, err
	}
	read := exercise.Roster
	if strings.EqualFold(filepath.Ext(m.roster), ".csv") {
		read = exercise.RosterOfCSV
	}
	students, err := read(source.Decode(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.roster, err)
	}
	return students, nil
}

func (m *makeCommand) make(
	ctx context.Context,
	paths, command []string,
) (_ *exercise.Key, _ exercise.Contents, err error) {
	c, err := openCore(m.console, core.Options{Engine: *m.engine})
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	plan, err := m.plan(ctx, c, ".", paths, command)
	if err != nil {
		return nil, nil, err
	}
	defer plan.Close()
	if err := exercise.CheckClass(m.order.Class, plan.Target); err != nil {
		return nil, nil, err
	}
	m.order.Sandbox, err = m.authorize(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	if !m.order.Sandbox.AllowsEdits() {
		return nil, nil, errors.New("no exercise was made: running planted bugs needs a sandbox, or --sandbox none")
	}
	harness, err := m.openHarness(ctx, plan, m.order.Sandbox)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, harness.Close()) }()
	m.order.Case = plan.SessionOptions()
	m.order.Case.Progress = m.console.progress
	m.order.Case.InScope = nil // a student is not told where the bugs are
	if !m.noFix {
		m.order.Case.Engine, err = c.OpenEngine(ctx, nil)
		if err != nil {
			return nil, nil, err
		}
	}
	return exercise.Make(ctx, plan.Target, harness, m.order)
}
