package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// debugCommand holds the flags of debug.
type debugCommand struct {
	*symptomFlags
	engine             *core.EngineOptions
	writer             *writerFlags
	request            core.TraceRequest
	all                bool
	by, format, colour *string
}

func newDebug(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "debug [PATH...] [-- COMMAND]",
		Short: "Step through a failing test, block by block",
		Long: "Debug runs the project's tests on a copy, and traces a failing one through the most suspicious\n" +
			"function, or the one that you name. It shows each block that ran, with the variables before and\n" +
			"after it. A --writer says which blocks it thinks are wrong.\n\n" +
			"Exit codes: 0 done, 1 no test fails, 2 failed, 3 stopped.",
		Example: "  bugmap debug\n" +
			"  bugmap debug --function Cart.total --by line -- pytest -k discount\n" +
			"  bugmap debug --function cart.py:42 --call 1 --all\n" +
			"  bugmap debug --writer qwen2.5-coder:7b",
	}
	d := &debugCommand{
		symptomFlags: addSymptomFlags(command, console),
		engine:       addEngineFlags(command, console, "auto"),
	}
	flags := command.Flags()
	flags.StringVar(
		&d.request.Function,
		"function",
		"",
		"the `function` to trace: NAME, OWNER.NAME, FILE:NAME or FILE:LINE (default the most suspicious)",
	)
	flags.StringVar(
		&d.request.Test,
		"test",
		"",
		"a part of the failing test's `name` (default the quickest that runs the function)",
	)
	flags.Var(atLeastZero(&d.request.Call, 0), "call", "which of the test's calls to follow, from 1 (default the last)")
	flags.Var(atLeastZero(&d.request.Steps, core.DefaultSteps), "steps", "the maximum number of lines to step through")
	d.by = addChoice(command, "by", "how much code one entry covers", "block", "line", "function")
	flags.BoolVar(&d.all, "all", false, "show every entry, and values at the length that was recorded")
	addProbeFlag(command, d.engine)
	d.writer = addWriterFlags(command, "judges each block")
	d.writer.addSpec()
	d.format = addChoice(command, "format", "how to write the result", "text", "json")
	d.colour = addColourFlag(command)
	command.RunE = d.run
	return command
}

func (d *debugCommand) run(command *cobra.Command, args []string) error {
	paths, testCommand, err := splitAtDash(command, args)
	err = cmp.Or(err, d.writer.check())
	if err != nil {
		return err
	}
	if d.request.Steps == 0 || d.request.Steps > core.MostSteps {
		return fmt.Errorf("--steps must be from 1 to %d", core.MostSteps)
	}
	d.request.Granularity = core.Granularity(*d.by)
	trace, err := d.debug(command.Context(), paths, testCommand)
	if errors.Is(err, core.ErrNoFailure) {
		return unmetError{err}
	} else if trace == nil {
		return err
	}
	d.console.clear()
	out := command.OutOrStdout()
	if *d.format == "json" {
		return cmp.Or(report.WriteJSON(out, trace), err)
	}
	return cmp.Or(trace.WriteText(out, colouredTerminal(out, *d.colour), d.all), err)
}

// debug returns both a trace, without judgements, and an error if only the writer fails.
func (d *debugCommand) debug(ctx context.Context, paths, command []string) (_ *core.Trace, err error) {
	product, err := openCore(d.console, core.Options{Engine: *d.engine})
	if err != nil {
		return nil, err
	}
	defer product.Close()
	plan, err := d.planSymptoms(ctx, product, paths, command)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	if d.request.Function != "" {
		*d.edits = string(core.NoEdits) // so that the user is not asked to allow edits
	}
	diagnosis, err := d.diagnose(ctx, plan, core.DiagnoseOptions{Purpose: core.ToRank})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, diagnosis.Close()) }()
	// Refining finds the most suspicious of several functions.
	if d.request.Function == "" && !diagnosis.WentOn && len(diagnosis.Ranking().Sites()) > 1 {
		if err := cmp.Or(diagnosis.Refine(ctx), ctx.Err()); err != nil {
			return nil, err
		}
	}
	tests := diagnosis.Ranking().Tests()
	for _, test := range tests.Results {
		if test.Aside != "" {
			d.console.notice(fmt.Sprintf("%s was set aside (%s): %s", test.ID, test.Aside, test.Advice))
		}
	}
	for _, note := range diagnosis.Ranking().Limits() {
		d.console.notice(note)
	}
	d.request.Progress = d.console.progress
	trace, err := diagnosis.Trace(ctx, d.request)
	if err != nil {
		return nil, err
	}
	trace.Path = plan.Shown(trace.Path)
	return trace, d.judge(ctx, product, trace)
}

func (d *debugCommand) judge(ctx context.Context, product *core.Core, trace *core.Trace) error {
	w, closeWriter, err := d.writer.open(ctx, product)
	if err != nil || w == nil {
		return err
	}
	defer closeWriter()
	show := func(done, total int) {
		d.console.progress("Asking the writer to judge the blocks", int64(done), int64(total))
	}
	show(0, 0)
	if _, err := trace.Judge(ctx, w, d.writer.spec, show); err != nil {
		return fmt.Errorf("no block was judged, because the writer failed: %w", err)
	}
	return nil
}
