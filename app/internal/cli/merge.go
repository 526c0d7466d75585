package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/audit"
)

func newMerge(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Report on a scan that was split by --shard",
		Long: "Merge joins the files that `bugmap scan --shard` wrote, and reports as one scan would have. It needs no\n" +
			"model, but reads the source again, so run it in the same folder of the same commit.\n\n" +
			"Exit codes: 0 done, 1 --fail-on is met, 2 failed, or a shard is missing or of another scan, 3 incomplete.",
		Example: "  bugmap merge shard-*.jsonl -o report.sarif -o report.html",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := addAuditFlags(command)
	command.RunE = func(command *cobra.Command, files []string) error {
		if err := flags.outputs.check(); err != nil {
			return err
		}
		shards, err := audit.OpenShards(files, version)
		if err != nil {
			return err
		}
		if _, err := flags.workspace.Around(shards.Paths()...); err != nil {
			return fmt.Errorf("merge in the folder of the scan: %w", err)
		}
		host, err := openPlugins(console)
		if err != nil {
			return err
		}
		defer host.Close()
		a, err := flags.begin(command, console, host, shards.Paths(), false)
		if err == nil {
			err = flags.checkBaseline(a)
		}
		if err != nil {
			return err
		}
		result, err := a.Merge(command.Context(), shards)
		if err != nil {
			return err
		}
		if flags.writeBaseline && a.Base() != "" {
			return errors.New("--write-baseline needs whole files, and these shards were made with --diff")
		}
		return flags.conclude(command, console, a, result)
	}
	return command
}
