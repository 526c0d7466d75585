package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
)

// writerFlags are the flags of every command that asks a writer.
type writerFlags struct {
	command *cobra.Command
	options core.WriterOptions
	spec    string
}

// addWriterFlags adds the flags. job says, for the help, what the writer does in this command.
func addWriterFlags(command *cobra.Command, job string) *writerFlags {
	w := &writerFlags{command: command}
	flags := command.Flags()
	flags.StringVar(
		&w.options.Name,
		"writer",
		"",
		"a `model` like --model's, or an OpenAI-compatible server's URL, that "+job,
	)
	flags.StringVar(
		&w.options.ServerModel,
		"writer-model",
		"",
		"the `name` of the model on that server, if it has several",
	)
	flags.DurationVar(
		&w.options.Patience,
		"writer-timeout",
		core.DefaultWriterTimeout,
		"how long to wait for text from that server",
	)
	return w
}

func (w *writerFlags) addSpec() {
	w.command.Flags().StringVar(&w.spec, "spec", "", "a `text` that tells the writer what the code should do")
}

func (w *writerFlags) isSet() bool { return w.options.Name != "" }

func (w *writerFlags) check() error {
	for _, name := range []string{"writer-model", "writer-timeout", "samples", "strategy", "rounds", "spec", "family"} {
		if !w.isSet() && w.command.Flags().Changed(name) {
			return fmt.Errorf("--%s needs --writer", name)
		}
	}
	if w.options.Patience <= 0 {
		return errors.New("--writer-timeout must be above 0")
	}
	return w.options.Check()
}

// open gives the writer, which is nil if none was named, and the function that closes it.
func (w *writerFlags) open(ctx context.Context, c *core.Core) (_ core.Writer, closeWriter func(), err error) {
	if !w.isSet() {
		return nil, func() {}, nil
	}
	opened, err := c.OpenWriter(ctx, w.options, nil)
	return opened, func() { opened.Close() }, err
}

// rewriteFlags are the flags of every command that asks a writer for repairs.
type rewriteFlags struct {
	*writerFlags
	rewriting core.Rewriting
	strategy  *string
}

func addRewriteFlags(command *cobra.Command) *rewriteFlags {
	r := &rewriteFlags{writerFlags: addWriterFlags(command, "writes repairs when no small edit is probably the fix")}
	flags := command.Flags()
	const strategyUsage = "whether the writer writes the whole function, the suspect statement, " +
		"or the function after judging a trace of it"
	r.strategy = addChoice(command, "strategy", strategyUsage, "resample", "infill", "ldb")
	flags.Var(
		atLeastZero(&r.rewriting.Samples, core.DefaultSamples),
		"samples",
		"the maximum number of replies to ask the writer for",
	)
	flags.Var(
		atLeastZero(&r.rewriting.Rounds, core.MostRounds),
		"rounds",
		"with --strategy ldb, the maximum number of rounds of tracing, judging and rewriting",
	)
	return r
}

func (r *rewriteFlags) check() error {
	isLDB := core.Strategy(*r.strategy) == core.LDB
	flags := r.command.Flags()
	switch err := r.writerFlags.check(); {
	case err != nil:
		return err
	case r.rewriting.Samples == 0:
		return errors.New("--samples must be at least 1")
	case r.rewriting.Rounds == 0 || r.rewriting.Rounds > core.MostRounds:
		return fmt.Errorf("--rounds must be from 1 to %d", core.MostRounds)
	case isLDB && flags.Changed("samples") || !isLDB && flags.Changed("rounds"):
		return errors.New("--strategy ldb takes --rounds, and the others take --samples")
	}
	return nil
}

// openRewriting gives what repair needs, and the function that closes the writer.
func (r *rewriteFlags) openRewriting(
	ctx context.Context,
	c *core.Core,
	seed int,
) (_ core.Rewriting, closeWriter func(), err error) {
	rewriting := r.rewriting
	rewriting.Strategy = core.Strategy(*r.strategy)
	rewriting.Seed = uint64(seed)
	rewriting.Spec = r.spec
	rewriting.Writer, closeWriter, err = r.open(ctx, c)
	return rewriting, closeWriter, err
}
