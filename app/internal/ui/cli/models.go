package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

func newModels(console *console) *cobra.Command {
	list := func(command *cobra.Command, _ []string) error { return listModels(command.OutOrStdout()) }
	models := &cobra.Command{
		Use:   "models",
		Short: "List, download, verify and move models",
		Args:  cobra.NoArgs,
		RunE:  list,
	}
	models.AddCommand(
		&cobra.Command{
			Use:   "list",
			Short: "List the models on this machine that bugmap can run",
			Args:  cobra.NoArgs,
			RunE:  list,
		},
		&cobra.Command{
			Use:   "pull [NAME]",
			Short: "Download a model, by default the one that scan uses",
			Args:  cobra.MaximumNArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				name, err := core.PullModel(command.Context(), modelNameIn(args), console.download)
				if err != nil {
					return err
				}
				console.clear()
				fmt.Fprintf(command.OutOrStdout(), "%s is ready.\n", report.Plain(name))
				return nil
			},
		},
		&cobra.Command{
			Use:   "verify [MODEL]",
			Short: "Check the hash of every file of a model, with no network",
			Args:  cobra.MaximumNArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				if err := core.VerifyModel(command.Context(), modelNameIn(args)); err != nil {
					return err
				}
				fmt.Fprintf(command.OutOrStdout(), "%s is intact.\n", report.Plain(modelNameIn(args)))
				return nil
			},
		},
		newModelExport(console),
		newModelImport(console),
	)
	return models
}

func modelNameIn(args []string) string { return append(args, core.DefaultModel)[0] }

func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }

func listModels(out io.Writer) error {
	folder, models, err := core.InstalledModels()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Models in %s\n", report.Plain(folder))
	table := newTable(out)
	if !slices.ContainsFunc(models, func(m core.InstalledModel) bool { return m.Name == core.DefaultModel }) {
		fmt.Fprintf(table, "  %s\tnot downloaded\tdefault; the first scan fetches it\n", core.DefaultModel)
	}
	for _, m := range models {
		note := ""
		if m.Name == core.DefaultModel {
			note = "\tdefault"
			if !strings.HasPrefix(m.Folder, folder) {
				note += ", in " + report.Plain(m.Folder)
			}
		} else if m.Ollama {
			note = "\tin ollama's store"
		}
		fmt.Fprintf(table, "  %s\t%s%s\n", report.Plain(m.Name), humanize.Bytes(uint64(m.Bytes)), note)
	}
	return table.Flush()
}
