package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/report"
	"bugmap/app/internal/source"
	"bugmap/plugins"
)

// pluginFolder holds the plugins that the user installed. It is never inside a scanned project.
func pluginFolder() (string, error) {
	if folder := os.Getenv("BUGMAP_PLUGINS"); folder != "" {
		return folder, nil
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: set BUGMAP_PLUGINS", err)
	}
	return filepath.Join(folder, "bugmap", "plugins"), nil
}

// openPlugins works for a user with no home folder too, who has no plugins and no cache.
func openPlugins(console *console) (*plugins.Host, error) {
	options := plugins.Options{Notify: console.notice}
	options.InstallDir, _ = pluginFolder()
	if folder, err := cache.Folder(); err == nil {
		options.CacheDir = filepath.Join(folder, "plugins")
	}
	return plugins.Open(options)
}

func newPlugins(console *console) *cobra.Command {
	list := func(command *cobra.Command, _ []string) error { return listPlugins(command, console) }
	install := &cobra.Command{Use: "install FOLDER", Short: "Install a plugin, pinned by the hash of its module", Args: cobra.ExactArgs(1)}
	hash := install.Flags().String("sha256", "", "refuse any module but the one with this hash")
	install.RunE = func(command *cobra.Command, args []string) error {
		folder, err := pluginFolder()
		if err != nil {
			return err
		}
		manifest, err := plugins.Install(folder, args[0], *hash)
		if err == nil {
			fmt.Fprintf(command.OutOrStdout(), "Installed %s, pinned to sha256 %s.\n", manifest.Name, manifest.SHA256)
		}
		return err
	}

	root := &cobra.Command{Use: "plugins", Short: "List, install, remove and check plugins", Args: cobra.NoArgs, RunE: list}
	root.AddCommand(install,
		&cobra.Command{Use: "list", Short: "List the plugins, the preferred first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{
			Use: "remove NAME", Short: "Remove an installed plugin", Args: cobra.ExactArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				folder, err := pluginFolder()
				if err == nil {
					err = plugins.Remove(folder, strings.ToLower(args[0]))
				}
				if err == nil {
					fmt.Fprintf(command.OutOrStdout(), "Removed %s.\n", args[0])
				}
				return err
			},
		},
		&cobra.Command{
			Use: "check NAME|FOLDER [SAMPLE...]", Short: "Run the conformance suite on a plugin", Args: cobra.MinimumNArgs(1),
			Long: "Check tries a plugin on the example in its manifest, on awkward texts made from it, and on any\n" +
				"sample files of correct source. Write a folder that is named like a plugin as ./NAME.",
			RunE: func(command *cobra.Command, args []string) error {
				return checkPlugin(command, console, args[0], args[1:])
			},
		},
	)
	return root
}

func listPlugins(command *cobra.Command, console *console) error {
	host, err := openPlugins(console)
	if err != nil {
		return err
	}
	defer host.Close()
	table := newTable(command.OutOrStdout())
	fmt.Fprintln(table, "NAME\tKIND\tVERSION\tFROM\tSHA-256\tREDUCTIONS\tFILES")
	for _, plugin := range append(host.Plugins(), host.Runners()...) {
		m, from := plugin.Manifest(), "installed"
		if plugin.Builtin() {
			from = "built in"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.12s\t%s\t%s\n", m.Name, m.Kind, cmp.Or(m.Version, "-"), from, plugin.Hash(),
			cmp.Or(strings.Trim(fmt.Sprint(m.Reductions), "[]"), "-"), strings.Join(m.Files, " "))
	}
	return table.Flush()
}

func checkPlugin(command *cobra.Command, console *console, name string, samplePaths []string) error {
	var samples []plugins.Sample
	for _, path := range samplePaths {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		samples = append(samples, plugins.Sample{Name: path, Text: []byte(source.Decode(content))})
	}
	host, err := openPlugins(console)
	if err != nil {
		return err
	}
	defer host.Close()
	plugin := host.Named(strings.ToLower(name))
	if plugin == nil {
		if plugin, err = host.Load(name); err != nil {
			return fmt.Errorf("%s names no plugin, and as a folder: %w", name, err)
		}
	}

	results, err := plugin.Check(command.Context(), samples...)
	if err != nil {
		return err
	}
	out, failed := command.OutOrStdout(), 0
	for _, result := range results {
		if result.Err != nil {
			failed++
			fmt.Fprintf(out, "FAIL  %s\n      %s\n", report.Plain(result.Rule), report.Plain(result.Err.Error()))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s broke %d of %d rules", plugin.Manifest().Name, failed, len(results))
	}
	fmt.Fprintf(out, "%s keeps all %d rules.\n", plugin.Manifest().Name, len(results))
	return nil
}
