package cli

import (
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

func newModelExport(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "export [NAME] -o ARCHIVE",
		Short: "Write a downloaded model to one file, for a machine with no network",
		Long: "Export checks a model of the hub cache, by default the one that scan uses, and writes it as a tar\n" +
			"file. It prints that file's SHA-256, which `bugmap models import` can verify.",
		Example: "  bugmap models pull && bugmap models export -o model.tar",
		Args:    cobra.MaximumNArgs(1),
	}
	output := addOutputFlags(command, "the `archive` to write")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := output.check(); err != nil {
			return err
		}
		var hash string
		err := replaceFile(output.path, func(w io.Writer) (err error) {
			hash, err = core.ExportModel(command.Context(), modelNameIn(args), w, console.copying)
			return err
		})
		console.clear()
		if err == nil {
			fmt.Fprintf(
				command.OutOrStdout(),
				"Wrote %s to %s, with sha256 %s.\n",
				report.Plain(modelNameIn(args)),
				report.Plain(output.path),
				hash,
			)
		}
		return err
	}
	return command
}

func newModelImport(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "import ARCHIVE",
		Short: "Install an exported model, with no network",
		Long: "Import checks every file of an archive, and puts the model in the hub cache. The default model is\n" +
			"checked against the hashes that bugmap pins. Any other is checked against the archive's own hashes,\n" +
			"which detect damage but not tampering: --sha256 detects both.",
		Args: cobra.ExactArgs(1),
	}
	hash := command.Flags().String("sha256", "", "require the archive to have this `hash`, as export printed it")
	command.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("sha256") && len(*hash) != 2*sha256.Size {
			return fmt.Errorf("--sha256 takes %d hex digits", 2*sha256.Size)
		}
		name, err := core.ImportModel(command.Context(), args[0], *hash, console.copying)
		if err != nil {
			return fmt.Errorf("cannot import %s: %w", args[0], err)
		}
		console.clear()
		fmt.Fprintf(command.OutOrStdout(), "%s is ready.\n", report.Plain(name))
		return nil
	}
	return command
}
