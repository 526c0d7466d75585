package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/evaluate"
	"bugmap/app/internal/lab/train"
	"bugmap/app/internal/report"
)

// evalCommand holds the flags of eval.
type evalCommand struct {
	*testFlags
	tests, repair, holdBack bool
	public, prompt          bool
	issues, like            bool
	record, audit, clones   string
	engine                  *core.EngineOptions
	bugs                    *bugSources
	writer                  *rewriteFlags
	sample, folds           int
	context, format         *string
}

func newEval(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "eval [SET...] [-- COMMAND]",
		Short: "Measure the ranking on bugs whose faulty lines are known",
		Long: "Eval scans each bug of a set (JSON Lines, plain or .zst), or of a repository's history, and says\n" +
			"how often each signal ranks a faulty line first, compared with a random line and the longest line.\n\n" +
			"With --tests or --repair it runs each bug's tests. For a repository it reverts the latest fixes,\n" +
			"one at a time, on a copy, and runs its tests, or the command after --.\n\n" +
			"With --audit it scans an old commit of a clone, and says how many of the faults that later commits\n" +
			"fixed are at the top of the ranking.\n\n" +
			"With --issues or --like it measures those searches of scan, in the code as it was before each fix.",
		Example: "  bugmap eval --from-history .\n" +
			"  bugmap eval --sample 200 bugs.jsonl.zst\n" +
			"  bugmap eval --folds 10 defects4j.jsonl\n" +
			"  bugmap eval --tests --repair --from-history .\n" +
			"  bugmap eval --issues --from-history .\n" +
			"  bugmap eval --audit v1.0 src",
		Args: cobra.ArbitraryArgs,
	}
	e := &evalCommand{
		testFlags: addTestFlags(command, console),
		engine:    addEngineFlags(command, console, "auto"),
		bugs:      addBugFlags(command, console),
	}
	flags := command.Flags()
	e.context = addReadingFlags(command, e.engine)
	flags.Var(atLeastZero(&e.sample, 0), "sample", "measure only this many bugs, drawn at random (default all)")
	flags.Var(atLeastZero(&e.folds, 0), "folds", "cross-validate BAP on the bugs and their fixes, in this many folds")
	flags.BoolVar(
		&e.engine.KeepStates,
		"keep-states",
		false,
		"cache hidden states, 650 bytes a token, so that other probes are measured quickly",
	)
	flags.BoolVar(&e.tests, "tests", false, "measure the signals that need failing tests, and their combination")
	flags.BoolVar(&e.repair, "repair", false, "as --tests, and measure the patches too")
	flags.BoolVar(&e.holdBack, "hold-back", false, "with --repair, hide every third test, and try the patch on those")
	flags.BoolVar(
		&e.public,
		"public",
		false,
		"with --repair, show only a bug's example tests and description, and try the patch on all its tests",
	)
	flags.BoolVar(
		&e.prompt,
		"prompt",
		false,
		"measure asking the --writer for the faulty lines, and compare it with the probes",
	)
	flags.StringVar(
		&e.record,
		"record",
		"",
		"with --tests, add each trial to this `file`, and skip the trials that it already has",
	)
	flags.StringVar(
		&e.audit,
		"audit",
		"",
		"scan a clone as it was at this `revision`, and count the faults fixed since; the arguments are paths in it",
	)
	flags.BoolVar(
		&e.issues,
		"issues",
		false,
		"measure the ranking by a bug report, on sets of reports or on fixes' messages",
	)
	flags.BoolVar(&e.like, "like", false, "measure the search for more of a known fault, on fixes that repeat a change")
	flags.StringVar(
		&e.clones,
		"clones",
		"",
		"with --issues, a `folder` with OWNER/NAME for each repository of the sets",
	)
	e.writer = addRewriteFlags(command)
	e.format = addChoice(command, "format", "how to write the result", "text", "json")
	for _, other := range []string{"tests", "repair", "hold-back", "public", "folds", "strategy", "samples"} {
		command.MarkFlagsMutuallyExclusive("prompt", other)
	}
	for _, other := range []string{
		"tests", "repair", "hold-back", "public", "folds", "prompt", "writer", "sample", "from-history", "fixes",
		"record", "budget",
	} {
		command.MarkFlagsMutuallyExclusive("audit", other)
	}
	for _, other := range []string{
		"tests", "repair", "hold-back", "public", "folds", "prompt", "writer", "sample", "record", "budget", "audit",
	} {
		command.MarkFlagsMutuallyExclusive("issues", "like", other)
	}
	command.MarkFlagsMutuallyExclusive("public", "hold-back")
	command.RunE = e.run
	command.AddCommand(newImport(console))
	return command
}

// evalResult is the result of either kind of evaluation.
type evalResult interface{ WriteText(io.Writer) error }

func (e *evalCommand) run(command *cobra.Command, args []string) error {
	ctx := command.Context()
	sets, testCommand, err := splitAtDash(command, args)
	err = cmp.Or(err, e.writer.check())
	if err != nil {
		return err
	}
	e.engine.KeepStates = e.engine.KeepStates || e.folds > 0
	c, err := openCore(e.console, core.Options{Engine: *e.engine})
	if err != nil {
		return err
	}
	defer c.Close()
	if command.Flags().Changed("audit") {
		return e.runAudit(command, c, sets, testCommand)
	}
	if e.issues || e.like {
		return e.runSearches(command, c, sets, testCommand)
	}
	if e.prompt && (!e.writer.isSet() || len(testCommand) > 0) {
		return errors.New("--prompt needs --writer, and runs no tests")
	}
	e.rewrites = e.writer.isSet() && !e.prompt
	e.repair = e.repair || e.holdBack || e.public || e.rewrites
	if !e.tests && !e.repair && len(testCommand) == 0 {
		result, err := e.measure(ctx, c, sets)
		if err != nil {
			return err
		}
		return e.write(command, result, len(result.Groups))
	}
	if !command.Flags().Changed("fixes") {
		e.bugs.fixes = revertedFixes
	}
	result, err := e.measureWithTests(ctx, c, sets, testCommand)
	if err != nil {
		return err
	}
	return e.write(command, result, len(result.Groups))
}

func (e *evalCommand) write(command *cobra.Command, result evalResult, groups int) (err error) {
	e.console.clear()
	if *e.format == "json" {
		err = report.WriteJSON(command.OutOrStdout(), result)
	} else {
		err = result.WriteText(command.OutOrStdout())
	}
	if err == nil && groups == 0 {
		return errors.New("nothing was measured")
	}
	return err
}

func (e *evalCommand) measure(ctx context.Context, c *core.Core, sets []string) (*evaluate.Result, error) {
	bugs, err := e.bugs.collect(ctx, sets, c.Plugins())
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(bugs, func(bug corpus.Bug) bool { return len(bug.FaultyLines) > 0 }) {
		return nil, errors.New("there is no bug with faulty lines to measure: name a bug set, " +
			"or --from-history with a repository that has small fixes")
	}
	bugs = corpus.Sample(bugs, e.sample, uint64(e.bugs.seed))
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return nil, err
	}
	if e.folds > 0 {
		return train.CrossValidate(ctx, eng, bugs, e.folds, train.Options{
			Context:  core.Context(*e.context),
			Seed:     uint64(e.bugs.seed),
			Threads:  e.engine.Threads,
			Plugins:  c.Plugins(),
			Progress: e.console.progress,
			Log:      e.console.say,
		})
	}
	w, closeWriter, err := e.writer.open(ctx, c)
	if err != nil {
		return nil, err
	}
	defer closeWriter()
	scoring := e.scoring(c)
	scoring.Progress = e.console.scanning
	scoring.Writer = w
	return evaluate.Run(ctx, eng, bugs, scoring)
}

func (e *evalCommand) scoring(c *core.Core) core.Scoring {
	scoring := c.LineScoring()
	scoring.Context = core.Context(*e.context)
	return scoring
}
