// Package cli is the command line: flags in, results on stdout, progress and errors on stderr.
// It calls the product through core, and also imports lab and teach.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
)

const version = "0.1.0"

// The exit codes.
const (
	exitDone       = 0
	exitUnmet      = 1
	exitFailed     = 2
	exitIncomplete = 3
)

// incompleteError is the error of a command that gave only part of its result.
type incompleteError struct{ error }

// unmetError is the error of a command that worked, and whose answer is no.
type unmetError struct{ error }

// Run runs one command, and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	console := newConsole(stderr)
	root := newRoot(console)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean the process's own
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	console.clear()
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		err = incompleteError{errors.New("stopped: run the same command to resume")}
	}
	if errors.Is(err, core.ErrOffline) {
		err = fmt.Errorf("%w: run `bugmap models pull` with a network, bring it with `bugmap models import`, "+
			"or name a folder with --model", err)
	}
	console.say(err.Error())
	return exitCodeOf(err)
}

func exitCodeOf(err error) int {
	switch {
	case isA[incompleteError](err) || isA[core.IncompleteError](err):
		return exitIncomplete
	case isA[unmetError](err) || isA[core.FailOnError](err):
		return exitUnmet
	}
	return exitFailed
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// openCore creates the core for one command. The caller closes it.
func openCore(console *console, options core.Options) (*core.Core, error) {
	options.Version = version
	options.Notice = console.noticeOnce
	return core.New(options)
}

// asGroup makes a command that only has subcommands show its help, and reject an unknown subcommand.
func asGroup(command *cobra.Command) *cobra.Command {
	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	return command
}

func newRoot(console *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "bugmap",
		Short: "Show where the bug probably is",
		Long: "bugmap reads source code with a small language model on your own machine, and ranks the\n" +
			"lines that are most worth a second look. A high rank does not prove a bug.",
		Version:       fmt.Sprintf("%s (%s, %s/%s)", version, runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, command.CommandPath())
	})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Find and fix:", newScan(console), newFix(console), newDebug(console), newMerge(console), newTriage(console))
	group("View:", newApp(console), newServe(console), newLSP(console), newMCP(console))
	group("Teach:", newLesson(console), newExercise(console))
	group("Measure and train:", newEval(console), newTrain(console), newStudy(console), newBench(console))
	group("Set up:", newModels(console), newPlugins(console), newDoctor(console))
	return root
}
