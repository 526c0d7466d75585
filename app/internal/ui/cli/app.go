package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/ui/desktop"
	"bugmap/app/internal/ui/web"
)

func newApp(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "app [FOLDER]",
		Short: "Open the app in a window",
		Long:  "App shows which code is suspicious, and why. Flags override its settings for this run only.",
		Args:  cobra.MaximumNArgs(1),
	}
	flags := addAppFlags(command, console)
	command.RunE = func(command *cobra.Command, folders []string) error {
		if err := desktop.Check(); err != nil {
			return err
		}
		return runApp(command, console, flags, folders, desktop.Run)
	}
	return command
}

// appFlags are shared by app, serve and lsp.
type appFlags struct {
	engine    *core.EngineOptions
	workspace *core.Workspace
	noHistory *bool
}

func addAppFlags(command *cobra.Command, console *console) appFlags {
	options := addEngineFlags(command, console, "auto")
	addProbeFlag(command, options)
	return appFlags{options, addWorkspaceFlags(command), addHistoryFlag(command)}
}

// runApp lets a driver show the app, with the folder open if one was named.
func runApp(
	command *cobra.Command,
	console *console,
	flags appFlags,
	folders []string,
	drive func(context.Context, *web.App) error,
) error {
	if err := cmp.Or(keepGivenFlags(command, flags.engine), checkState(flags.workspace, console)); err != nil {
		return err
	}
	options := core.Options{Engine: *flags.engine, NoHistory: *flags.noHistory, RefuseNearbyModel: true}
	c, err := openCore(console, options)
	if err != nil {
		return err
	}
	defer c.Close()

	app, err := web.New(c, *flags.workspace)
	if err != nil {
		return err
	}
	defer app.Close()
	console.relayNotices(app.Notify)
	for _, folder := range folders {
		if err := app.Open(command.Context(), folder); err != nil {
			return err
		}
	}
	return drive(command.Context(), app)
}

// keepGivenFlags clears the flags' defaults, which would override the app's settings.
func keepGivenFlags(command *cobra.Command, flags *core.EngineOptions) (err error) {
	if !command.Flags().Changed("device") {
		flags.Device = ""
	}
	if !command.Flags().Changed("model") {
		flags.Model = ""
	} else if _, statErr := os.Stat(flags.Model); statErr == nil && flags.Model != core.DefaultModel {
		flags.Model, err = filepath.Abs(flags.Model)
	}
	return err
}
