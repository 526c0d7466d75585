package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bugmap/app/internal/desktop"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/project"
	"bugmap/app/internal/workbench"
	"bugmap/model"
)

func newApp(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "app [FOLDER]",
		Short: "Open the app in a window",
		Long:  "App shows where a project is hot, and why. Flags stand in for its settings, and do not change them.",
		Args:  cobra.MaximumNArgs(1),
	}
	flags := addAppFlags(command, console)
	command.RunE = func(command *cobra.Command, folders []string) error {
		if err := desktop.Check(); err != nil {
			return err
		}
		return runWorkbench(command, console, flags, folders, desktop.Run)
	}
	return command
}

// appFlags are those of the window and of the server.
type appFlags struct {
	engine    *engine.Options
	workspace *project.Workspace
}

func addAppFlags(command *cobra.Command, console *console) appFlags {
	options := addEngineFlags(command, console, "auto")
	addProbeFlag(command, options)
	return appFlags{options, addWorkspaceFlags(command)}
}

// runWorkbench lets a driver show a workbench, with the folder open if one was named.
func runWorkbench(command *cobra.Command, console *console, flags appFlags, folders []string, drive func(context.Context, *workbench.Workbench) error) error {
	folder, err := home()
	if err != nil {
		return err
	}
	if err := cmp.Or(keepGivenFlags(command, flags.engine), checkState(flags.workspace, console)); err != nil {
		return err
	}
	host, err := openPlugins(console)
	if err != nil {
		return err
	}
	defer host.Close()

	bench := workbench.New(workbench.Options{Home: folder, Engine: *flags.engine, Workspace: *flags.workspace, Plugins: host, Cache: openCache(console)})
	defer bench.Close()
	console.relayNotices(bench.Notify)
	for _, folder := range folders {
		if err := bench.Open(command.Context(), folder); err != nil {
			return err
		}
	}
	return drive(command.Context(), bench)
}

// keepGivenFlags clears the flags' defaults, which would hide the settings.
func keepGivenFlags(command *cobra.Command, flags *engine.Options) (err error) {
	if !command.Flags().Changed("device") {
		flags.Device = ""
	}
	if !command.Flags().Changed("model") {
		flags.Model = ""
	} else if _, missing := os.Stat(flags.Model); missing == nil && flags.Model != model.Default {
		flags.Model, err = filepath.Abs(flags.Model)
	}
	return err
}
