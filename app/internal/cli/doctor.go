package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"bugmap/app/internal/cache"
	"bugmap/app/internal/engine"
	"bugmap/app/internal/report"
	"bugmap/gpu"
	"bugmap/model"
)

func newDoctor(console *console) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the devices, the model and the cache, and say what a scan would use",
		Long:  "Doctor uses no network. It exits with 2 if it finds something that needs mending.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, table := command.Context(), newTable(command.OutOrStdout())
			fmt.Fprintf(table, "bugmap %s\n\nDevices (* is what --device auto takes)\n", command.Root().Version)
			store, _ := cache.Open() // the last section reports on it
			devices := engine.Survey(ctx, engine.Options{Cache: store, Notice: console.notice})
			for _, d := range devices {
				mark := " "
				if d.Chosen {
					mark = "*"
				}
				fmt.Fprintf(table, "%s %s\t%s\t%s\t%s\n", mark, d.Selector, report.Plain(d.Name), d.Tier, report.Plain(d.Why))
			}
			healthy := slices.ContainsFunc(devices, func(d gpu.Status) bool { return d.Chosen })

			section := func(title, finding string, err error) {
				if err != nil {
					finding, healthy = err.Error(), false
				}
				fmt.Fprintf(table, "\n%s\n  %s\n", title, report.Plain(finding))
			}
			if err := engine.VerifyModel(ctx, model.Default); errors.Is(err, model.ErrOffline) {
				section("Model", model.Default+" is not downloaded yet: the first scan fetches it", nil)
			} else {
				section("Model", model.Default+" is here, and intact", err)
			}
			folder, err := writableCache()
			section("Cache", folder+" is writable, and safe to delete", err)

			if err := errors.Join(ctx.Err(), table.Flush()); err != nil || healthy {
				return err
			}
			return errors.New("something above needs mending")
		},
	}
}

func writableCache() (string, error) {
	folder, err := cache.Folder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	probe, err := os.CreateTemp(folder, "probe")
	if err != nil {
		return "", err
	}
	_, err = probe.WriteString("room for one block")
	return folder, errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}
