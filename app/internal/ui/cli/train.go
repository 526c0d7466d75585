package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/train"
	"bugmap/app/internal/report"
)

// trainCommand holds the flags of train.
type trainCommand struct {
	console          *console
	engine           *core.EngineOptions
	bugs             *bugSources
	output           *output
	options          train.Options
	mutants, exclude []string
	mutantCount      int
	fromScratch      bool
	context, pooling *string
}

// designFlags apply only to a new probe.
var designFlags = []string{"depth", "heads", "pool", "lora", "portable"}

func newTrain(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "train [SET...] -o PROBE",
		Short: "Adapt the probe to your own fixes, or make a new one",
		Long: "Train learns from bug sets, from the fixes in git histories, and from faults that it plants in\n" +
			"working code. If the reader has a probe, it adapts that, and says whether that helped on the\n" +
			"latest fixes. A run that was stopped resumes where it was.",
		Example: "  bugmap train --from-history . -o team.probe\n  bugmap scan --probe team.probe\n" +
			"  bugmap train --model ./other-model fixes.jsonl --mutants src -o other.probe",
	}
	t := &trainCommand{
		console: console,
		engine:  addEngineFlags(command, console, "auto"),
		bugs:    addBugFlags(command, console),
		output:  addOutputFlags(command, "the `probe` to write"),
	}
	flags, o := command.Flags(), &t.options
	t.context = addReadingFlags(command, t.engine)
	flags.StringArrayVar(
		&t.mutants,
		"mutants",
		nil,
		"plant faults in the source under this `path`, or in the fixed texts of this set; may be repeated",
	)
	flags.Var(atLeastZero(&t.mutantCount, 2000), "mutant-count", "the maximum number of mutants for each --mutants")
	flags.StringArrayVar(
		&t.exclude,
		"exclude",
		nil,
		"learn from no project of this `set`, nor any near-duplicate of its code; may be repeated",
	)
	flags.StringArrayVar(
		&o.HoldBack,
		"hold-back",
		nil,
		"stop and calibrate by the projects that match this `pattern` (default a sixth of the bugs)",
	)
	flags.Var(
		atLeastZero(&o.Read, 0),
		"read",
		"read only this many real bugs with the model, and learn the others' text alone (default all)",
	)
	flags.Var(atLeastZero(&o.Epochs, 3), "epochs", "the maximum number of passes over the bugs")
	flags.BoolVar(&t.fromScratch, "from-scratch", false, "make a new probe, even if the reader has one")
	flags.Var(
		atLeastZero(&o.Design.Depth, 0),
		"depth",
		"take states after this many layers (default four fifths of them)",
	)
	flags.Var(atLeastZero(&o.Design.Heads, 3), "heads", "how many line heads to average")
	t.pooling = addChoice(
		command,
		"pool",
		"how a head pools a line's tokens; newline is LLMAO's head",
		"mixed",
		"sum",
		"mean",
		"last",
		"newline",
	)
	flags.Var(
		atLeastZero(&o.Design.AdaptedLayers, 0),
		"lora",
		"run this many more of the reader's layers, with LoRA adapters (default none)",
	)
	flags.BoolVar(&o.Design.Portable, "portable", false, "take no hidden states, so that the probe serves any model")
	command.RunE = t.run
	return command
}

func (t *trainCommand) run(command *cobra.Command, sets []string) error {
	ctx := command.Context()
	if err := t.output.check(); err != nil {
		return err
	}
	usesShipped := t.engine.Probe == ""
	if t.fromScratch && !usesShipped {
		return errors.New("--probe names a probe to adapt, so it cannot be used with --from-scratch")
	}
	if usesShipped { // it is added later, as a model that it does not fit needs no notice here
		t.engine.Probe = core.NoProbe
	}
	t.engine.KeepStates = true
	c, err := openCore(t.console, core.Options{Engine: *t.engine})
	if err != nil {
		return err
	}
	defer c.Close()
	bugs, checked, err := t.collect(ctx, sets, c.Plugins())
	if err != nil {
		return err
	}
	eng, err := c.OpenEngine(ctx, nil)
	if err == nil && usesShipped && !t.fromScratch {
		err = train.UseShippedProbe(ctx, eng)
	}
	if err != nil {
		return err
	}
	if flag := slices.IndexFunc(designFlags, command.Flags().Changed); flag >= 0 && eng.Probe() != nil {
		return fmt.Errorf("--%s applies only to a new probe: add --from-scratch", designFlags[flag])
	}
	if !command.Flags().Changed("depth") && !t.options.Design.Portable {
		t.options.Design.Depth = eng.Backbone().Layers * 4 / 5
	}

	outcome, err := train.Run(ctx, eng, bugs, t.trainOptions(c))
	if err != nil {
		return err
	}
	outcome.Probe.Recipe += checked
	file, err := outcome.Probe.Encode()
	if err != nil {
		return err
	}
	if err := t.output.write(file); err != nil {
		return err
	}
	t.console.clear()
	t.summarise(command.OutOrStdout(), outcome)
	return nil
}

func (t *trainCommand) trainOptions(c *core.Core) train.Options {
	o := t.options
	o.Context = core.Context(*t.context)
	o.Design.Pooling = train.Pooling(*t.pooling)
	o.Seed = uint64(t.bugs.seed)
	o.Threads = t.engine.Threads
	o.Plugins = c.Plugins()
	o.Cache = c.Cache()
	o.Progress = t.console.progress
	o.Log = t.console.say
	return o
}

// collect gives the bugs to learn from, and what the recipe should say of those that were excluded.
func (t *trainCommand) collect(
	ctx context.Context,
	sets []string,
	host *core.Plugins,
) (bugs []corpus.Bug, checked string, err error) {
	excluded, err := readSets(t.exclude, corpus.ReadSet)
	if err != nil {
		return nil, "", err
	}
	bugs, err = t.bugs.collect(ctx, sets, host)
	if err != nil {
		return nil, "", err
	}
	for _, path := range t.mutants {
		originals, skipped, err := corpus.Originals(ctx, path, host)
		if err != nil {
			return nil, "", err
		}
		mutants, err := corpus.Mutants(ctx, originals, t.mutantCount, uint64(t.bugs.seed), func(found int) {
			t.console.progress("Planting faults in "+path, int64(found), int64(t.mutantCount))
		})
		if err != nil {
			return nil, "", err
		}
		t.console.say(
			fmt.Sprintf(
				"%s: %d mutants of %d texts; %d others are skipped, as a scan would, or in no known language",
				path,
				len(mutants),
				len(originals),
				skipped,
			),
		)
		bugs = append(bugs, mutants...)
	}
	if len(bugs) == 0 {
		return nil, "", errors.New("there are no bugs to learn from: name a bug set, --from-history or --mutants")
	}
	if len(excluded) > 0 {
		bugs, checked = train.Exclude(bugs, excluded)
		t.console.say(checked)
		checked = "; " + checked
	}
	return bugs, checked, nil
}

func (t *trainCommand) summarise(out io.Writer, outcome train.Outcome) {
	trained := outcome.Probe
	path := report.Plain(t.output.path)
	fmt.Fprintf(out, "Wrote %s, from %s.\n", path, report.Plain(trained.Recipe))
	if c := outcome.Comparison; c != nil {
		fmt.Fprintf(out, "On the %d latest bugs, which were set aside, the first line was right in %.1f%% before "+
			"and %.1f%% after\n"+
			"(a gain of %.1f to %.1f points, at 95%%). The longest line was right in %.1f%%.\n%s\n",
			c.Bugs, 100*c.Before, 100*c.After, 100*c.Gain.Low, 100*c.Gain.High, 100*c.LongestLine, c.Verdict())
	} else {
		fmt.Fprintf(
			out,
			"The first line is right in %.1f%% of the held-back bugs. Those also chose when to stop, so measure\n"+
				"it on others with `bugmap eval --probe %s`.\n",
			100*trained.Calibration.RankRates[0],
			path,
		)
	}
	fmt.Fprintf(out, "Use it with `bugmap scan --probe %s`.\n", path)
}
