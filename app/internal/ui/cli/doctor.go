package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

func newDoctor(console *console) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the devices, the model, the cache and the tools for the tests here, and say what a scan would use",
		Long:  "Doctor uses no network. It exits with 2 if it finds a problem.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := openCore(console, core.Options{})
			if err != nil {
				return err
			}
			defer c.Close()
			ctx := command.Context()
			table := newTable(command.OutOrStdout())
			fmt.Fprintf(table, "bugmap %s\n\nDevices (* is what --device auto takes)\n", command.Root().Version)
			devices := c.Devices(ctx)
			for _, d := range devices {
				mark := " "
				if d.Chosen {
					mark = "*"
				}
				fmt.Fprintf(
					table,
					"%s %s\t%s\t%s\t%s\n",
					mark,
					d.Selector,
					report.Plain(d.Name),
					d.Tier,
					report.Plain(d.Why),
				)
			}
			healthy := slices.ContainsFunc(devices, func(d core.Device) bool { return d.Chosen })

			section := func(title, finding string, err error) {
				if err != nil {
					finding = err.Error()
					healthy = false
				}
				fmt.Fprintf(table, "\n%s\n  %s\n", title, report.Plain(finding))
			}
			if err := core.VerifyModel(ctx, core.DefaultModel); errors.Is(err, core.ErrOffline) {
				section("Model", core.DefaultModel+" is not downloaded yet: the first scan fetches it", nil)
			} else {
				section("Model", core.DefaultModel+" is here, and intact", err)
			}
			folder, err := core.CheckCache()
			section("Cache", folder+" is writable, and safe to delete", err)
			writeTools(ctx, table, c)

			if err := errors.Join(ctx.Err(), table.Flush()); err != nil || healthy {
				return err
			}
			return errors.New("a check failed: see the output above")
		},
	}
}

// writeTools finds no problem, since a scan needs none of them.
func writeTools(ctx context.Context, w io.Writer, c *core.Core) {
	fmt.Fprintln(w, "\nTools for the tests here")
	tools, err := c.Tools(ctx, ".")
	if err != nil {
		fmt.Fprintln(w, " ", report.Plain(err.Error()))
	} else if len(tools) == 0 {
		fmt.Fprintln(w, "  no tests were found in this folder")
	}
	for _, tool := range tools {
		missing := "not found"
		if tool.Install != "" {
			missing += ": install it with `" + tool.Install + "`"
		}
		fmt.Fprintf(
			w,
			"  %s\t%s, for %s\t%s\n",
			report.Plain(tool.Suite),
			report.Plain(tool.Program),
			report.Plain(tool.Purpose),
			report.Plain(cmp.Or(tool.Path, missing)),
		)
	}
}
