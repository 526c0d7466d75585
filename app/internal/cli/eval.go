package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/corpus"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/evaluate"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/report"
	"bugmap/app/internal/vcs"
	"bugmap/plugins"
	"bugmap/plugins/sdk"
)

// evalCommand holds the flags of eval.
type evalCommand struct {
	console             *console
	engine              *engine.Options
	repositories        []string
	fixes, sample, seed int
	format              *string
}

func newEval(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "eval [SET...]",
		Short: "Measure the ranking on bugs whose faulty lines are known",
		Long: "Eval scans each bug of a set (JSON Lines, plain or .zst), or of a repository's history, and says\n" +
			"how often a faulty line comes first, beside a random line and the longest line.",
		Example: "  bugmap eval --from-history .\n  bugmap eval --sample 200 bugs.jsonl.zst",
	}
	e, flags := &evalCommand{console: console, engine: addEngineFlags(command, console, "auto")}, command.Flags()
	flags.StringArrayVar(&e.repositories, "from-history", nil, "take bugs from the small fixes in this git `repository`; may be repeated")
	flags.Var(atLeastZero(&e.fixes, 700), "fixes", "how many of the latest fixes to take from each repository")
	flags.Var(atLeastZero(&e.sample, 0), "sample", "measure only this many bugs, drawn at random (default all)")
	flags.Var(atLeastZero(&e.seed, 1), "seed", "the seed of the sample")
	e.format = addChoice(command, "format", "how to write the result", "text", "json")
	command.RunE = e.run
	return command
}

func (e *evalCommand) run(command *cobra.Command, sets []string) error {
	ctx := command.Context()
	host, err := openPlugins(e.console)
	if err != nil {
		return err
	}
	defer host.Close()
	bugs, err := e.collect(ctx, sets, host)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(bugs, func(bug corpus.Bug) bool { return len(bug.FaultyLines) > 0 }) {
		return errors.New("there is no bug with faulty lines to measure: name a bug set, or --from-history with a repository that has small fixes")
	}

	e.engine.Cache = openCache(e.console)
	eng, err := engine.Open(ctx, *e.engine)
	if err != nil {
		return err
	}
	defer eng.Close()
	result, err := evaluate.Run(ctx, eng, corpus.Sample(bugs, e.sample, uint64(e.seed)), locate.Options{
		Unit: sdk.ByLine, Reduction: sdk.Sum, Plugins: host, Cache: e.engine.Cache,
		Notice: e.console.notice, Progress: e.console.scanning,
	})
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

func (e *evalCommand) collect(ctx context.Context, sets []string, host *plugins.Host) (all []corpus.Bug, err error) {
	for _, path := range sets {
		bugs, err := corpus.ReadSet(path)
		if err != nil {
			return nil, err
		}
		all = append(all, bugs...)
	}
	for _, folder := range e.repositories {
		bugs, err := corpus.FromHistory(ctx, folder, host, e.fixes, func(found int) {
			e.console.progress("Finding fixes", int64(found), int64(e.fixes))
		})
		if errors.Is(err, vcs.ErrShallow) {
			e.console.notice(fmt.Sprintf("%s: %v", folder, err))
		} else if err != nil {
			return nil, err
		}
		all = append(all, bugs...)
	}
	return all, nil
}
