package cli

import (
	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
)

func newMerge(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Report on a scan that was split by --shard",
		Long: "Merge joins the files that `bugmap scan --shard` wrote, and reports as one scan would have.\n" +
			"It needs no model, but reads the source again, so run it in the same folder of the same commit.\n\n" +
			"Exit codes: 0 done, 1 --fail-on is met, 2 failed or the shards do not match, 3 incomplete.",
		Example: "  bugmap merge shard-*.jsonl -o report.sarif -o report.html",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := addAuditFlags(command)
	command.RunE = func(command *cobra.Command, files []string) error {
		if err := flags.outputs.check(); err != nil {
			return err
		}
		request, err := flags.request(command, console)
		if err != nil {
			return err
		}
		c, err := openCore(console, core.Options{})
		if err != nil {
			return err
		}
		defer c.Close()
		a, result, err := c.Merge(command.Context(), files, request)
		if err != nil {
			return err
		}
		if err := flags.outputs.checkOverwrites(a, files); err != nil {
			return err
		}
		return flags.writeReports(command, console, a, result)
	}
	return command
}
