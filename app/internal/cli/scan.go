package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/locate"
	"bugmap/app/internal/project"
	"bugmap/app/internal/report"
	"bugmap/model/tensor"
)

func newScan(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Rank the most suspicious lines of files and folders",
		Long: "Scan reads files and folders (by default the current one), and shows the lines that the model\n" +
			"finds most surprising. It runs nothing in them and writes nothing to them. Scores are cached, so\n" +
			"a second scan, or one that was stopped, reads only what is new.\n\n" +
			"Exit codes: 0 done, 2 failed or nothing scanned, 3 incomplete.",
		Example: "  bugmap scan src\n  bugmap scan --top 30 main.go util.go\n  bugmap scan --format json . > scan.json",
	}
	engineOptions := addEngineFlags(command, console, "auto")
	options := locate.Options{Notice: console.notice, Progress: func(done, total int64) { console.progress("Scanning", done, total) }}
	command.Flags().Var(atLeastZero(&options.Top, 10), "top", "how many findings to rank; 0 ranks all")
	command.Flags().Var(atLeastZero(&options.ContextLines, 2), "around", "how many lines to show on each side of a finding")
	noCache := command.Flags().Bool("no-cache", false, "neither read nor keep cached scores")
	format := addChoice(command, "format", "how to write the result", "text", "json")
	colour := addChoice(command, "color", "when to use colour; auto means on a terminal, unless NO_COLOR is set", "auto", "always", "never")

	command.RunE = func(command *cobra.Command, paths []string) (err error) {
		if command.ArgsLenAtDash() >= 0 {
			return errors.New("scan takes nothing after --: write a path that starts with a dash as ./-name")
		}
		if len(paths) == 0 {
			paths = []string{"."}
		}
		if !*noCache {
			if options.Cache, err = cache.Open(); err != nil {
				console.notice(fmt.Sprintf("scores are not being cached: %v", err))
			}
		}
		engineOptions.Cache = options.Cache
		result, err := scan(command.Context(), paths, *engineOptions, options)
		if err != nil {
			return err
		}
		console.clear()
		result.Notices = append(result.Notices, console.notices...)

		out := command.OutOrStdout()
		if *format == "json" {
			err = result.WriteJSON(out)
		} else {
			terminal := terminalOf(out)
			terminal.Colour = *colour == "always" || *colour == "auto" && terminal.Colour
			err = result.WriteText(out, terminal)
		}
		if err != nil {
			return err
		}
		return verdict(command.Context(), result)
	}
	return command
}

func scan(ctx context.Context, paths []string, engineOptions engine.Options, options locate.Options) (*report.Report, error) {
	listing, err := project.List(ctx, paths)
	if err != nil {
		return nil, err
	}
	if len(listing.Files) == 0 { // not worth a download
		builder := report.NewBuilder(0, 0)
		builder.Skip(listing.Skipped...)
		return builder.Report(engineOptions.Model, tensor.Info{Kind: "none"}), nil
	}
	eng, err := engine.Open(ctx, engineOptions)
	if err != nil {
		return nil, err
	}
	defer eng.Close()
	return locate.Scan(ctx, eng, listing, options)
}

// verdict keeps a scan that missed code from looking like a clean one.
func verdict(ctx context.Context, result *report.Report) error {
	switch {
	case !result.Complete && ctx.Err() != nil:
		return ctx.Err()
	case len(result.Files) == 0:
		return errors.New("nothing was scanned")
	case !result.Complete:
		return incomplete{errors.New("the scan is incomplete: some paths could not be read")}
	}
	return nil
}
