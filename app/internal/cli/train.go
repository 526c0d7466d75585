package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/corpus"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/report"
	"bugmap/app/internal/train"
	"bugmap/plugins"
	"bugmap/probe"
)

// trainCommand holds the flags of train.
type trainCommand struct {
	console          *console
	engine           *engine.Options
	bugs             *bugSources
	output           *output
	options          train.Options
	mutants, exclude []string
	mutantCount      int
	fromScratch      bool
	context, pooling *string
}

// designFlags shape a new probe.
var designFlags = []string{"depth", "heads", "pool", "lora"}

func newTrain(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "train [SET...] -o PROBE",
		Short: "Adapt the probe to your own fixes, or make a new one",
		Long: "Train learns from bug sets, from the fixes in git histories, and from faults that it plants in working\n" +
			"code. If the reader has a probe, it adapts that, and says whether that helped on the latest fixes.\n" +
			"A run that was stopped goes on where it was.",
		Example: "  bugmap train --from-history . -o team.probe\n  bugmap scan --probe team.probe\n" +
			"  bugmap train --model ./other-model fixes.jsonl --mutants src -o other.probe",
	}
	t := &trainCommand{console: console, engine: addEngineFlags(command, console, "auto"), bugs: addBugFlags(command, console), output: addOutputFlags(command, "the `probe` to write")}
	flags, o := command.Flags(), &t.options
	t.context = addReadingFlags(command, t.engine)
	flags.StringArrayVar(&t.mutants, "mutants", nil, "plant faults in the source under this `path`, or in the fixed texts of this set; may be repeated")
	flags.Var(atLeastZero(&t.mutantCount, 2000), "mutant-count", "the most mutants to make of each")
	flags.StringArrayVar(&t.exclude, "exclude", nil, "learn from no project of this `set`, nor any near-duplicate of its code; may be repeated")
	flags.StringArrayVar(&o.HoldBack, "hold-back", nil, "stop and calibrate by the projects that match this `pattern` (default a sixth of the bugs)")
	flags.Var(atLeastZero(&o.Read, 0), "read", "read only this many real bugs with the model, and learn the others' text alone (default all)")
	flags.Var(atLeastZero(&o.Epochs, 3), "epochs", "the most passes over the bugs")
	flags.BoolVar(&t.fromScratch, "from-scratch", false, "make a new probe, even if the reader has one")
	flags.Var(atLeastZero(&o.Design.Depth, 0), "depth", "take states after this many layers (default four fifths of them)")
	flags.Var(atLeastZero(&o.Design.Heads, 3), "heads", "how many line heads to average")
	t.pooling = addChoice(command, "pool", "how a head pools a line's tokens; newline is LLMAO's head", "mixed", "sum", "mean", "last", "newline")
	flags.Var(atLeastZero(&o.Design.AdaptedLayers, 0), "lora", "run this many more of the reader's layers, with LoRA adapters (default none)")
	command.RunE = t.run
	return command
}

func (t *trainCommand) run(command *cobra.Command, sets []string) error {
	ctx := command.Context()
	if err := t.output.check(); err != nil {
		return err
	}
	host, err := openPlugins(t.console)
	if err != nil {
		return err
	}
	defer host.Close()
	bugs, checked, err := t.collect(ctx, sets, host)
	if err != nil {
		return err
	}
	eng, err := t.open(ctx)
	if err != nil {
		return err
	}
	defer eng.Close()

	o := t.options
	o.Context, o.Design.Pooling, o.Seed, o.Threads = locate.Context(*t.context), probe.Pooling(*t.pooling), uint64(t.bugs.seed), t.engine.Threads
	o.Plugins, o.Cache, o.Progress, o.Log = host, t.engine.Cache, t.console.progress, t.console.say
	if !command.Flags().Changed("depth") {
		o.Design.Depth = eng.Backbone().Layers * 4 / 5
	}
	var trained *probe.Probe
	var comparison train.Comparison
	adapting := eng.Probe() != nil
	switch flag := slices.IndexFunc(designFlags, command.Flags().Changed); {
	case !adapting:
		trained, err = train.New(ctx, eng, bugs, o)
	case flag >= 0:
		err = fmt.Errorf("--%s shapes a new probe: add --from-scratch", designFlags[flag])
	default:
		trained, comparison, err = train.Adapt(ctx, eng, bugs, o)
	}
	if err != nil {
		return err
	}
	trained.Recipe += checked
	file, err := trained.Encode()
	if err == nil {
		err = t.output.write(file)
	}
	if t.console.clear(); err == nil {
		t.summarise(command.OutOrStdout(), trained, comparison, adapting)
	}
	return err
}

// open gives an engine with the probe to adapt, or with none. A reader that the shipped probe does not fit needs no notice here.
func (t *trainCommand) open(ctx context.Context) (*engine.Engine, error) {
	options, shipped := t.engine, t.engine.Probe == ""
	if t.fromScratch && !shipped {
		return nil, errors.New("--probe names one to adapt, so it does not go with --from-scratch")
	}
	if options.Cache, options.KeepStates = openCache(t.console), true; shipped {
		options.Probe = engine.NoProbe
	}
	eng, err := engine.Open(ctx, *options)
	if err == nil && shipped && !t.fromScratch {
		if err := eng.UseProbe(ctx, engine.ShippedProbe, probe.Shipped()); err != nil && !errors.Is(err, probe.ErrOtherReader) {
			return nil, errors.Join(err, eng.Close())
		}
	}
	return eng, err
}

// collect gives the bugs to learn from, and what the recipe should say of those that were excluded.
func (t *trainCommand) collect(ctx context.Context, sets []string, host *plugins.Host) (bugs []corpus.Bug, checked string, err error) {
	excluded, err := readSets(t.exclude, corpus.ReadSet)
	if err != nil {
		return nil, "", err
	}
	if bugs, err = t.bugs.collect(ctx, sets, host); err != nil {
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
		t.console.say(fmt.Sprintf("%s: %d mutants of %d texts; %d others are skipped, as a scan would, or in no known language", path, len(mutants), len(originals), skipped))
		bugs = append(bugs, mutants...)
	}
	if len(bugs) == 0 {
		return nil, "", errors.New("there are no bugs to learn from: name a bug set, --from-history or --mutants")
	}
	if len(excluded) > 0 {
		reserved, all := corpus.Reserve(excluded), len(bugs)
		bugs = slices.DeleteFunc(bugs, reserved.HasProject)
		others := len(bugs)
		bugs = slices.DeleteFunc(bugs, reserved.HasText)
		checked = fmt.Sprintf("checked against %d excluded bugs: left out %d of their projects, and %d near-duplicates", len(excluded), all-others, others-len(bugs))
		t.console.say(checked)
		checked = "; " + checked
	}
	return bugs, checked, nil
}

func (t *trainCommand) summarise(out io.Writer, trained *probe.Probe, c train.Comparison, adapted bool) {
	path := report.Plain(t.output.path)
	fmt.Fprintf(out, "Wrote %s, from %s.\n", path, report.Plain(trained.Recipe))
	if adapted {
		fmt.Fprintf(out, "On the %d latest bugs, which were set aside, the first line was right in %.1f%% before and %.1f%% after\n"+
			"(a gain of %.1f to %.1f points, at 95%%). The longest line was right in %.1f%%.\n%s\n",
			c.Bugs, 100*c.Before, 100*c.After, 100*c.Gain.Low, 100*c.Gain.High, 100*c.LongestLine, c.Verdict())
	} else {
		fmt.Fprintf(out, "The first line is right in %.1f%% of the held-back bugs. Those also chose when to stop, so measure\n"+
			"it on others with `bugmap eval --probe %s`.\n", 100*trained.Calibration.RankRates[0], path)
	}
	fmt.Fprintf(out, "Use it with `bugmap scan --probe %s`.\n", path)
}
