package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

func newPlugins(console *console) *cobra.Command {
	list := func(command *cobra.Command, _ []string) error { return listPlugins(command, console) }
	install := &cobra.Command{
		Use:   "install FOLDER",
		Short: "Install a plugin, pinned by the hash of its module",
		Args:  cobra.ExactArgs(1),
	}
	hash := install.Flags().String("sha256", "", "require the module to have this hash")
	install.RunE = func(command *cobra.Command, args []string) error {
		name, pinned, err := core.InstallPlugin(args[0], *hash)
		if err == nil {
			fmt.Fprintf(command.OutOrStdout(), "Installed %s, pinned to sha256 %s.\n", name, pinned)
		}
		return err
	}

	root := &cobra.Command{
		Use:   "plugins",
		Short: "List, install, remove and check plugins",
		Args:  cobra.NoArgs,
		RunE:  list,
	}
	root.AddCommand(install,
		&cobra.Command{Use: "list", Short: "List the plugins, the preferred first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{
			Use: "remove NAME", Short: "Remove an installed plugin", Args: cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				err := core.RemovePlugin(args[0])
				if err == nil {
					fmt.Fprintf(command.OutOrStdout(), "Removed %s.\n", args[0])
				}
				return err
			},
		},
		&cobra.Command{
			Use:   "check NAME|FOLDER [SAMPLE...]",
			Short: "Run the conformance suite on a plugin",
			Args:  cobra.MinimumNArgs(1),
			Long: "Check tries a plugin on the example in its manifest, on edge cases made from it, and on any\n" +
				"sample files of correct source. Write a folder that is named like a plugin as ./NAME.",
			RunE: func(command *cobra.Command, args []string) error {
				return checkPlugin(command, console, args[0], args[1:])
			},
		},
	)
	return root
}

func listPlugins(command *cobra.Command, console *console) error {
	c, err := openCore(console, core.Options{})
	if err != nil {
		return err
	}
	defer c.Close()
	table := newTable(command.OutOrStdout())
	fmt.Fprintln(table, "NAME\tKIND\tVERSION\tFROM\tSHA-256\tREDUCTIONS\tFILES")
	for _, plugin := range c.ListPlugins() {
		m, from := plugin.Manifest(), "installed"
		if plugin.Builtin() {
			from = "built in"
		}
		fmt.Fprintf(
			table,
			"%s\t%s\t%s\t%s\t%.12s\t%s\t%s\n",
			m.Name,
			m.Kind,
			cmp.Or(m.Version, "-"),
			from,
			plugin.Hash(),
			cmp.Or(strings.Trim(fmt.Sprint(m.Reductions), "[]"), "-"),
			strings.Join(m.Files, " "),
		)
	}
	return table.Flush()
}

func checkPlugin(command *cobra.Command, console *console, name string, samplePaths []string) error {
	c, err := openCore(console, core.Options{})
	if err != nil {
		return err
	}
	defer c.Close()
	check, err := c.CheckPlugin(command.Context(), name, samplePaths)
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	for _, broken := range check.Broken {
		fmt.Fprintf(out, "FAIL  %s\n      %s\n", report.Plain(broken.Rule), report.Plain(broken.Err.Error()))
	}
	if len(check.Broken) > 0 {
		return fmt.Errorf("%s fails %d of %d rules", check.Name, len(check.Broken), check.Rules)
	}
	fmt.Fprintf(out, "%s passes all %d rules.\n", check.Name, check.Rules)
	return nil
}
