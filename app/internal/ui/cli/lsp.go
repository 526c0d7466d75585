package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/ui/lsp"
)

func newLSP(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp [-- COMMAND]",
		Short: "Serve an editor: hints on save, their reasons on hover, and repairs",
		Long: "Lsp is a language server, which an editor starts and talks to on standard input and output.\n" +
			"It scores a file when it is opened or saved. It runs a project's tests only when you choose\n" +
			"that code action and trust the project; until then, repairs are labelled unchecked.",
		Example: "  bugmap lsp\n  bugmap lsp --top 1 --offline -- pytest tests/unit",
	}
	options := lsp.Options{Version: version}
	flags := command.Flags()
	shared := addAppFlags(command, console)
	tests := addTestFlags(command, console)
	flags.Var(atLeastZero(&options.Top, 3), "top", "how many hints a file gets; 0 gives each function one")
	flags.DurationVar(
		&options.GuessTime,
		"guess-time",
		3*time.Second,
		"how long to look for unchecked repairs of a hint; 0 offers none",
	)
	flags.Bool("stdio", true, "accepted because some editors pass it; stdio is the only transport")
	cobra.CheckErr(errors.Join(flags.MarkHidden("stdio"), flags.MarkHidden("trust")))
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		var paths []string
		paths, options.Tests.Command, err = splitAtDash(command, args)
		switch {
		case err != nil:
			return err
		case len(paths) > 0:
			return errors.New("lsp takes no paths: the editor names the files")
		case tests.trust:
			return errors.New(
				"lsp takes no --trust, which would trust every project that you open: the editor asks about each",
			)
		case options.GuessTime < 0:
			return errors.New("--guess-time must be at least 0")
		case shared.workspace.State != "" && !filepath.IsAbs(shared.workspace.State):
			return errors.New("give the full path of the folder for --state")
		}
		if err := checkState(shared.workspace, console); err != nil {
			return err
		}
		options.Tests, err = tests.request("", nil, options.Tests.Command)
		if err != nil {
			return err
		}
		options.Workspace = *shared.workspace
		return serveEditor(command, console, shared, options)
	}
	return command
}

func serveEditor(command *cobra.Command, console *console, flags appFlags, options lsp.Options) (err error) {
	if err := refuseNearbyFiles(*flags.engine); err != nil {
		return err
	}
	c, err := openCore(console, core.Options{Engine: *flags.engine, NoHistory: *flags.noHistory})
	if err != nil {
		return err
	}
	defer c.Close()
	server := lsp.New(c, options)
	console.relayNotices(server.Notify)
	err = server.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout())
	if errors.Is(err, lsp.ErrAbandoned) {
		return unmetError{err}
	}
	return err
}

// refuseNearbyFiles keeps a project from supplying its own model or probe under a name used in the editor's settings.
// Editors start a server in the project's folder.
func refuseNearbyFiles(options core.EngineOptions) error {
	names := []string{"", core.NoProbe, core.ShippedProbe, core.PortableProbe}
	if !filepath.IsAbs(options.Probe) && !slices.Contains(names, options.Probe) {
		return fmt.Errorf("give the full path of the probe %s", options.Probe)
	}
	return core.CheckNotNearby(options.Model)
}
