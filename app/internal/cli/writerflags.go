package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/repair"
	"bugmap/app/internal/writer"
)

// writerFlags are the flags of every command that asks a writer for repairs.
type writerFlags struct {
	command   *cobra.Command
	options   writer.Options
	rewriting repair.Rewriting
	strategy  *string
}

func addWriterFlags(command *cobra.Command) *writerFlags {
	w, flags := &writerFlags{command: command}, command.Flags()
	flags.StringVar(&w.options.Name, "writer", "", "a `model` like --model's, or an OpenAI-compatible server's URL, that writes repairs when no small edit passes")
	flags.StringVar(&w.options.ServerModel, "writer-model", "", "the `name` of the model on that server, if it has several")
	flags.DurationVar(&w.options.Patience, "writer-timeout", writer.DefaultPatience, "how long that server may send no text")
	flags.Var(atLeastZero(&w.rewriting.Samples, repair.DefaultSamples), "samples", "the most replies to ask the writer for")
	w.strategy = addChoice(command, "strategy", "whether the writer writes the whole function, or the suspect statement", "resample", "infill")
	return w
}

func (w *writerFlags) isSet() bool { return w.options.Name != "" }

func (w *writerFlags) check() error {
	for _, name := range []string{"writer-model", "writer-timeout", "samples", "strategy", "spec"} {
		if !w.isSet() && w.command.Flags().Changed(name) {
			return fmt.Errorf("--%s needs --writer", name)
		}
	}
	if w.rewriting.Samples == 0 || w.options.Patience <= 0 {
		return errors.New("--samples and --writer-timeout must be more than nothing")
	}
	return w.options.Check()
}

// open gives what repair needs, and the function that closes the writer, if there is one.
func (w *writerFlags) open(ctx context.Context, reader engine.Options, seed int) (r repair.Rewriting, closeWriter func(), err error) {
	r, w.options.Engine = w.rewriting, reader
	if r.Strategy, r.Seed = repair.Strategy(*w.strategy), uint64(seed); !w.isSet() {
		return r, func() {}, nil
	}
	r.Writer, err = writer.Open(ctx, w.options)
	return r, func() { r.Writer.Close() }, err
}
