// Command fitprior fits a prior to a set of real fixes, puts it into a probe of the default reader, and calibrates
// that anew. build/probes/build.sh runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"bugmap/app/internal/core"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/train"
	"bugmap/app/internal/scan"
	"bugmap/plugins"
)

func main() {
	plugins.HandOver()
	fixes := flag.String("fixes", "", "the bug `set` to learn from")
	exclude := flag.String("exclude", "", "a bug `set` whose projects and near-duplicates are left out")
	holdBack := flag.String("hold-back", "", "the `projects`, with commas between, that calibrate the probe")
	flag.Parse()
	if err := run(context.Background(), *fixes, *exclude, *holdBack, flag.Arg(0)); err != nil {
		say("fitprior: " + err.Error())
		os.Exit(2)
	}
}

func say(message string) { fmt.Fprintln(os.Stderr, message) }

func run(ctx context.Context, fixes, exclude, holdBack, path string) error {
	if fixes == "" || exclude == "" || holdBack == "" || path == "" {
		return errors.New("write -fixes SET -exclude SET -hold-back PROJECTS PROBE")
	}
	bugs, err := corpus.ReadSet(fixes)
	if err != nil {
		return err
	}
	excluded, err := corpus.ReadSet(exclude)
	if err != nil {
		return err
	}
	bugs, checked := train.Exclude(bugs, excluded)
	say(checked)

	c, err := core.New(core.Options{Engine: core.EngineOptions{Probe: core.NoProbe, KeepStates: true}, Notice: say})
	if err != nil {
		return err
	}
	defer c.Close()
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return err
	}
	options := train.Options{
		Context:  scan.FunctionContext,
		HoldBack: strings.Split(holdBack, ","),
		Seed:     1,
		Plugins:  c.Plugins(),
		Progress: func(string, int64, int64) {},
		Log:      say,
	}
	prior, held, err := train.FitPrior(ctx, eng, bugs, options)
	if err != nil {
		return err
	}
	prior.Recipe += "; " + checked
	return rewrite(ctx, eng, path, prior, held, options)
}

func rewrite(
	ctx context.Context,
	eng *engine.Engine,
	path string,
	prior train.Prior,
	held []corpus.Bug,
	options train.Options,
) error {
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := eng.UseProbe(ctx, path, file); err != nil {
		return err
	}
	calibrated, err := train.Recalibrate(ctx, eng, prior, held, options)
	if err != nil {
		return err
	}
	say(fmt.Sprintf("%s: %+v", path, calibrated.Calibration))
	file, err = calibrated.Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o644)
}
