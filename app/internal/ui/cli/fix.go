package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

// fixCommand holds the flags of fix.
type fixCommand struct {
	*symptomFlags
	engine               *core.EngineOptions
	writer               *rewriteFlags
	most, pick, seed     int
	apply, undo, noTests bool
	format, colour       *string
	verbose              bool
	// check names a patch of the user's. brief is the page of --format brief.
	check, brief string
}

func newFix(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [PATH...] [-- COMMAND]",
		Short: "Propose small patches that make the failing tests pass",
		Long: "Fix runs the project's tests on a copy, tries small edits at the most suspicious lines, and shows\n" +
			"those that pass as diffs. If none is probably the fix, a --writer is asked. It never edits a test,\n" +
			"and changes your files only with --apply.\n\n" +
			"Exit codes: 0 done, 1 a test still fails or the patch was not taken, 2 failed, 3 stopped.",
		Example: "  bugmap fix\n" +
			"  bugmap fix --apply -- pytest -k discount\n" +
			"  bugmap fix --writer qwen2.5-coder:7b\n" +
			"  git diff main other | bugmap fix --check -\n" +
			"  bugmap fix --undo\n" +
			"  bugmap fix --format patch | git apply",
	}
	f := &fixCommand{symptomFlags: addSymptomFlags(command, console), engine: addEngineFlags(command, console, "auto")}
	flags := command.Flags()
	addProbeFlag(command, f.engine)
	flags.Var(atLeastZero(&f.most, 3), "top", "how many patches to show; 0 shows all")
	flags.Var(
		atLeastZero(&f.pick, 0),
		"pick",
		"the patch to apply or to write, even if it is in doubt or does not pass all tests (default the first)",
	)
	flags.BoolVar(&f.apply, "apply", false, "change the file, if the patch passes all tests and is probably the fix")
	flags.BoolVar(&f.undo, "undo", false, "undo the latest patch that was applied in this project")
	flags.BoolVar(
		&f.noTests,
		"no-tests",
		false,
		"run nothing, and show only the possible slips that the model finds, unchecked",
	)
	flags.BoolVar(&f.verbose, "verbose", false, "show the routine notes too")
	f.writer = addRewriteFlags(command)
	f.writer.addSpec()
	flags.Var(atLeastZero(&f.seed, 1), "seed", "the seed of the writer's samples")
	f.format = addChoice(
		command,
		"format",
		"how to write the result; patch is for git apply",
		"text",
		"patch",
		"json",
		report.BriefFormat,
	)
	f.colour = addColourFlag(command)
	flags.StringVar(
		&f.check,
		"check",
		"",
		"check your own patch: a `file` with a unified diff, or - for standard input",
	)
	command.MarkFlagsMutuallyExclusive("apply", "undo", "check")
	for _, other := range []string{"no-tests", "pick", "writer"} {
		command.MarkFlagsMutuallyExclusive("check", other)
	}
	command.RunE = f.run
	return command
}

func (f *fixCommand) run(command *cobra.Command, args []string) error {
	ctx := command.Context()
	paths, testCommand, err := splitAtDash(command, args)
	switch {
	case err != nil:
		return err
	case f.noTests && len(testCommand) > 0:
		return errors.New("--no-tests runs nothing, so it takes no command")
	case *f.edits == "none" && !f.writer.isSet():
		return errors.New("with --edits none and no writer, there can be no patch")
	}
	f.most = cmp.Or(f.most, math.MaxInt)
	f.rewrites = f.writer.isSet()
	if err := f.writer.check(); err != nil {
		return err
	}
	c, err := openCore(f.console, core.Options{Engine: *f.engine})
	if err != nil {
		return err
	}
	defer c.Close()
	plan, err := f.planSymptoms(ctx, c, paths, testCommand)
	if err != nil {
		return err
	}
	defer plan.Close()
	if f.undo {
		return f.undoLatest(c, plan)
	}
	if command.Flags().Changed("check") {
		return f.checkPatch(command, plan)
	}
	if !plan.HasTests() && !f.noTests {
		f.noTests = true
		f.console.notice("no tests were found, so patches are unchecked; a command after -- names them")
	}
	proposal, err := f.propose(ctx, c, plan)
	if err != nil {
		return err
	}
	f.console.clear()
	proposal.Notices = append(proposal.Notices, f.console.notices...)
	return f.outputPatch(command, c, plan, proposal)
}

func (f *fixCommand) propose(ctx context.Context, c *core.Core, plan *core.Plan) (_ *core.Proposal, err error) {
	rewriting, closeWriter, err := f.writer.openRewriting(ctx, c, f.seed)
	if err != nil {
		return nil, err
	}
	defer closeWriter()
	options := core.DiagnoseOptions{Purpose: core.ToFix, NoTests: f.noTests}
	if !f.noTests || plan.HasSymptom() {
		options.Ranked = f.showTopLines(plan)
	}
	diagnosis, err := f.diagnose(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, diagnosis.Close()) }()
	showFirst := func(first core.Patch) {
		place := fmt.Sprintf("%s:%d", plan.Shown(first.Path), first.Line)
		f.console.say(fmt.Sprintf("so far: a patch at %s %s\n%s", place, first.Summary(), first.ChangedLines()))
	}
	proposal, err := diagnosis.Fix(
		ctx,
		core.FixRequest{Most: max(f.most, f.pick), Rewriting: rewriting, First: showFirst},
	)
	if err == nil && *f.format == report.BriefFormat {
		f.brief = diagnosis.Brief(ctx, proposal.Patches)
	}
	return proposal, err
}

func (f *fixCommand) outputPatch(
	command *cobra.Command,
	c *core.Core,
	plan *core.Plan,
	proposal *core.Proposal,
) (err error) {
	out := command.OutOrStdout()
	index := max(f.pick, 1) - 1
	switch *f.format {
	case "json":
		err = report.WriteJSON(out, proposal)
	case report.BriefFormat:
		_, err = fmt.Fprint(out, f.brief)
	case "text":
		terminal := colouredTerminal(out, *f.colour)
		terminal.Brief = !f.verbose
		err = proposal.WriteText(out, terminal, plan.Shown)
	}
	switch {
	case err != nil || !proposal.Complete:
		return cmp.Or(err, command.Context().Err())
	case len(proposal.Patches) == 0:
		return f.explainNoPatch(proposal)
	case index >= len(proposal.Patches):
		return fmt.Errorf("there is no patch #%d: %d were found", f.pick, len(proposal.Patches))
	}
	chosen := proposal.Patches[index]
	isTakenUnasked := f.pick == 0 && (f.apply || *f.format == "patch")
	if isTakenUnasked && !chosen.IsRecommended() {
		return unmetError{fmt.Errorf("the best patch %s: to use it anyway, add --pick 1", objectionTo(chosen))}
	}
	if *f.format == "patch" {
		f.console.say(fmt.Sprintf("the patch of %s:%d: %s", plan.Shown(chosen.Path), chosen.Line, chosen.Summary()))
		err = chosen.WritePatch(out)
	}
	if err == nil && f.apply {
		err = f.applyPatch(c, plan, chosen)
	}
	if err != nil {
		return err
	}
	return checkAllPass(proposal, chosen)
}

// objectionTo says why a patch is not recommended.
func objectionTo(chosen core.Patch) string {
	switch {
	case chosen.Verdict != core.PassesAll:
		return fmt.Sprintf("is labelled %q", chosen.Verdict)
	case chosen.Warning != "":
		return "passes, but " + chosen.Warning
	}
	return fmt.Sprintf("passes, but the chance that it is the fix is only about %.0f%%", 100**chosen.Chance)
}

// checkAllPass returns an error unless every selected test is known to pass with the patch.
func checkAllPass(proposal *core.Proposal, chosen core.Patch) error {
	if chosen.Verdict == core.PassesSome {
		return unmetError{errors.New("no patch passes all tests")}
	}
	unexplained := proposal.Tests.Unexplained(
		func(id string) bool { return chosen.Check == nil || slices.Contains(chosen.Check.Unrelated, id) },
	)
	if unexplained != "" {
		return unmetError{errors.New("even with the patch, " + unexplained)}
	}
	return nil
}

func (f *fixCommand) explainNoPatch(proposal *core.Proposal) error {
	tests := proposal.Tests
	switch {
	case f.noTests && tests.OutOfTime:
		return unmetError{errors.New("time ran out before the model found a slip: a larger --budget reads more")}
	case f.noTests:
		return unmetError{errors.New("the model found no slip that it is sure enough of, and looks only inside " +
			"functions: a failing test lets it try far more")}
	case tests.Evidence() == 0 && tests.Unexplained(nil) != "":
		return unmetError{errors.New("no patch was looked for: " + tests.Unexplained(nil))}
	case tests.Evidence() == 0:
		f.console.say("the tests that ran pass, so there is nothing to fix")
		return nil
	case proposal.Written != nil && proposal.Written.Error != "":
		return fmt.Errorf("%s, and the writer failed: %s", tests.WhyNoPatch(), proposal.Written.Error)
	case proposal.Written != nil:
		return unmetError{
			fmt.Errorf(
				"%s; no rewrite passes either: try more --samples, a --spec, or a larger writer",
				tests.WhyNoPatch(),
			),
		}
	}
	return unmetError{
		fmt.Errorf(
			"%s: `bugmap scan --tests` shows where to look, and a --writer tries larger changes",
			tests.WhyNoPatch(),
		),
	}
}

func (f *fixCommand) applyPatch(c *core.Core, plan *core.Plan, chosen core.Patch) error {
	if err := c.Apply(plan.Root, chosen); err != nil {
		return err
	}
	f.console.say(fmt.Sprintf("changed %s; `bugmap fix --undo` reverts it", plan.Shown(chosen.Path)))
	return nil
}

func (f *fixCommand) undoLatest(c *core.Core, plan *core.Plan) error {
	path, err := c.Undo(plan.Root)
	if err != nil {
		return err
	}
	f.console.say(fmt.Sprintf("%s is as it was before the patch", plan.Shown(path)))
	return nil
}
