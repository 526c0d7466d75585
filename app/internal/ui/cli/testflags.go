package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/score/spectrum"
)

// testFlags are the flags of every command that runs a project's tests.
type testFlags struct {
	console                 *console
	trust                   bool
	budget, testTimeout     time.Duration
	memoryMiB               int
	grants                  core.Grants
	junit, lcov, each       string
	sandbox, formula, edits *string
	// rewrites means that a writer's code is to be run too.
	rewrites bool
}

// addTestFlags is for a command that diagnoses.
func addTestFlags(command *cobra.Command, console *console) *testFlags {
	t := addRunFlags(command, console)
	command.Flags().
		DurationVar(&t.budget, "budget", core.DefaultBudget, "the time for passing tests, the model and edits, once "+
			"the failing tests have run")
	t.formula = addChoice(command, "formula", "how the spectrum is scored", "ochiai", "tarantula", "dstar")
	t.edits = addChoice(
		command,
		"edits",
		"the order in which edits are run, or none",
		"auto",
		"reader",
		"evidence",
		"source",
		"none",
	)
	return t
}

// addRunFlags leaves a diagnosis at its defaults.
func addRunFlags(command *cobra.Command, console *console) *testFlags {
	t := &testFlags{console: console, budget: core.DefaultBudget, formula: new("ochiai"), edits: new("auto")}
	flags := command.Flags()
	flags.BoolVar(&t.trust, "trust", false, "run the project's tests without asking, this time")
	flags.DurationVar(
		&t.testTimeout,
		"test-timeout",
		core.DefaultTestTimeout,
		"the time after which one test counts as hung",
	)
	t.sandbox = addChoice(
		command,
		"sandbox",
		"what isolates the tests; auto picks the best available",
		"auto",
		"bubblewrap",
		"landlock",
		"sandbox-exec",
		"none",
	)
	flags.BoolVar(&t.grants.Loopback, "allow-loopback", false, "let tests reach servers on this machine")
	flags.StringArrayVar(
		&t.grants.Env,
		"allow-env",
		nil,
		"give tests this variable, as `NAME` or NAME=VALUE; may be repeated",
	)
	flags.StringArrayVar(
		&t.grants.Paths,
		"allow-path",
		nil,
		"let tests read and write this `path`, or only read PATH:ro; may be repeated",
	)
	flags.Var(
		atLeastZero(&t.memoryMiB, core.DefaultTestMemory>>20),
		"test-memory",
		"the MiB that one test command may use",
	)
	flags.StringVar(&t.junit, "junit", "", "for any other tool: the JUnit XML that the command writes, as a `pattern`")
	flags.StringVar(&t.lcov, "lcov", "", "for any other tool: the LCOV that the command writes, as a `pattern`")
	flags.StringVar(
		&t.each,
		"each",
		"",
		"for any other tool: the `command` that runs one test, with {test}, or {class} and {name}",
	)
	return t
}

// request describes the test run for the project that contains a folder.
func (t *testFlags) request(here string, paths, command []string) (core.TestRequest, error) {
	request := core.TestRequest{
		Here: here, Paths: paths, Command: command, JUnit: t.junit, LCOV: t.lcov, Each: t.each,
		Formula: spectrum.Formula(*t.formula), Budget: t.budget, TestTimeout: t.testTimeout,
		Grants: t.grants, MemoryBytes: int64(t.memoryMiB) << 20,
	}
	if *t.edits != "auto" {
		request.Edits = core.EditOrder(*t.edits)
	}
	if *t.sandbox != "auto" {
		request.Sandbox = core.Sandbox(*t.sandbox)
	}
	if t.budget <= 0 || t.testTimeout <= 0 {
		return request, errors.New("--budget and --test-timeout must be above 0, as in 90s or 5m")
	}
	return request, nil
}

// plan finds the project around a folder. The caller closes the plan.
func (t *testFlags) plan(ctx context.Context, c *core.Core, here string, paths, command []string) (*core.Plan, error) {
	request, err := t.request(here, paths, command)
	if err != nil {
		return nil, err
	}
	t.console.progress("Looking for tests", 0, 0)
	return c.Plan(ctx, request)
}

// splitAtDash separates a command's paths from the test command after --.
func splitAtDash(command *cobra.Command, args []string) (paths, testCommand []string, err error) {
	dash := command.ArgsLenAtDash()
	if dash < 0 {
		return args, nil, nil
	} else if dash == len(args) {
		return nil, nil, errors.New("give the command that runs the tests after --")
	}
	return args[:dash], args[dash:], nil
}
