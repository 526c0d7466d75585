package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/corpus"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/evaluate"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/report"
	"bugmap/app/internal/train"
	"bugmap/plugins"
)

// evalCommand holds the flags of eval.
type evalCommand struct {
	console         *console
	engine          *engine.Options
	bugs            *bugSources
	sample, folds   int
	context, format *string
}

func newEval(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "eval [SET...]",
		Short: "Measure the ranking on bugs whose faulty lines are known",
		Long: "Eval scans each bug of a set (JSON Lines, plain or .zst), or of a repository's history, and says\n" +
			"how often each witness puts a faulty line first, beside a random line and the longest line.",
		Example: "  bugmap eval --from-history .\n  bugmap eval --sample 200 bugs.jsonl.zst\n  bugmap eval --folds 10 defects4j.jsonl",
		Args:    cobra.ArbitraryArgs,
	}
	e, flags := &evalCommand{console: console, engine: addEngineFlags(command, console, "auto"), bugs: addBugFlags(command, console)}, command.Flags()
	e.context = addProbeFlags(command, e.engine)
	flags.Var(atLeastZero(&e.sample, 0), "sample", "measure only this many bugs, drawn at random (default all)")
	flags.Var(atLeastZero(&e.folds, 0), "folds", "cross-validate BAP on the bugs and their fixes, in this many folds")
	flags.BoolVar(&e.engine.KeepStates, "keep-states", false, "cache hidden states, 650 bytes a token, so that other probes are measured quickly")
	e.format = addChoice(command, "format", "how to write the result", "text", "json")
	command.RunE = e.run
	command.AddCommand(newImport(console))
	return command
}

func (e *evalCommand) run(command *cobra.Command, sets []string) error {
	ctx := command.Context()
	host, err := openPlugins(e.console)
	if err != nil {
		return err
	}
	defer host.Close()
	bugs, err := e.bugs.collect(ctx, sets, host)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(bugs, func(bug corpus.Bug) bool { return len(bug.FaultyLines) > 0 }) {
		return errors.New("there is no bug with faulty lines to measure: name a bug set, or --from-history with a repository that has small fixes")
	}
	result, err := e.measure(ctx, corpus.Sample(bugs, e.sample, uint64(e.bugs.seed)), host)
	if err != nil {
		return err
	}
	e.console.clear()
	if *e.format == "json" {
		err = report.WriteJSON(command.OutOrStdout(), result)
	} else {
		err = result.WriteText(command.OutOrStdout())
	}
	if err == nil && len(result.Groups) == 0 {
		return errors.New("nothing was measured")
	}
	return err
}

func (e *evalCommand) measure(ctx context.Context, bugs []corpus.Bug, host *plugins.Host) (*evaluate.Result, error) {
	e.engine.Cache, e.engine.KeepStates = openCache(e.console), e.engine.KeepStates || e.folds > 0
	eng, err := engine.Open(ctx, *e.engine)
	if err != nil {
		return nil, err
	}
	defer eng.Close()
	if e.folds > 0 {
		return train.CrossValidate(ctx, eng, bugs, e.folds, train.Options{
			Context: locate.Context(*e.context), Seed: uint64(e.bugs.seed), Threads: e.engine.Threads, Plugins: host,
			Progress: e.console.progress, Log: e.console.say,
		})
	}
	return evaluate.Run(ctx, eng, bugs, locate.Options{
		Context: locate.Context(*e.context), Plugins: host, Cache: e.engine.Cache, Notice: e.console.notice, Progress: e.console.scanning,
	})
}
