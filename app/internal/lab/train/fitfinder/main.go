// Command fitfinder mines one-token fixes, fits the finder of likely slips to them, and measures it on others.
// docs/training.md has its commands.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/plugins"
)

func main() {
	plugins.HandOver()
	model := flag.String("model", "", "the reader, if not the default")
	output := flag.String("o", "", "the `file` that mine or fit writes")
	flag.Parse()
	if err := run(context.Background(), *model, *output, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "fitfinder:", err)
		os.Exit(2)
	}
}

func say(message string) { fmt.Fprintln(os.Stderr, message) }

func run(ctx context.Context, model, output string, args []string) error {
	if len(args) < 2 || args[0] != "measure" && output == "" {
		return errors.New("write -o SET mine CLONE, -o FINDER fit SET..., or measure SET")
	}
	c, err := core.New(core.Options{
		Engine: core.EngineOptions{Model: model, Probe: core.NoProbe},
		Notice: say,
	})
	if err != nil {
		return err
	}
	defer c.Close()
	switch args[0] {
	case "mine":
		return mine(ctx, c, args[1], output)
	case "fit":
		return fitTo(ctx, c, args[1:], output)
	case "measure":
		return measure(ctx, c, args[1:])
	}
	return fmt.Errorf("there is no command %q", args[0])
}

func mine(ctx context.Context, c *core.Core, clone, output string) error {
	bugs, err := corpus.OneTokenFixes(ctx, clone, c.Plugins(), say)
	if err != nil {
		return err
	}
	set, err := corpus.EncodeSet(output, bugs)
	if err != nil {
		return err
	}
	return os.WriteFile(output, set, 0o644)
}

func fitTo(ctx context.Context, c *core.Core, sets []string, output string) error {
	fixes, err := readFixes(ctx, c, sets)
	if err != nil {
		return err
	}
	finder, err := fit(ctx, c, fixes)
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(finder, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(output, append(text, '\n'), 0o644)
}
