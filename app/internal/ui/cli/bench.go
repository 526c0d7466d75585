package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/report"
)

func newBench(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "bench",
		Short: "Time the forward pass, and each op in it",
		Long: "Bench times batches of 512-token windows on every usable device, or on the one\n" +
			"that --device names. With --shape it uses random weights, and needs no download.",
		Example: "  bugmap bench\n  bugmap bench --shape smollm2-135m --format json",
		Args:    cobra.NoArgs,
	}
	options := addEngineFlags(command, console, "")
	shape := command.Flags().
		String("shape", "", "use random weights of this shape: "+strings.Join(core.BenchShapes(), ", "))
	complete(command, "shape", core.BenchShapes()...)
	command.MarkFlagsMutuallyExclusive("shape", "model")
	var batch, rounds int
	command.Flags().
		Var(atLeastZero(&batch, 0), "batch", "tokens in a batch, a multiple of 512 (default the device's "+
			"preferred size)")
	command.Flags().Var(atLeastZero(&rounds, 5), "rounds", "how many timed rounds to take the best of")
	format := addChoice(command, "format", "how to write the result", "text", "json")

	command.RunE = func(command *cobra.Command, _ []string) error {
		c, err := openCore(console, core.Options{Engine: *options})
		if err != nil {
			return err
		}
		defer c.Close()
		result, err := c.Bench(command.Context(), core.BenchRequest{
			Shape: *shape, BatchTokens: batch, Rounds: rounds,
			Progress: func(device string, done, total int64) { console.progress("Timing "+device, done, total) },
		})
		if err != nil {
			return err
		}
		console.clear()
		if *format == "json" {
			return report.WriteJSON(command.OutOrStdout(), result)
		}
		return writeSpeeds(command.OutOrStdout(), result)
	}
	return command
}

func writeSpeeds(out io.Writer, r *core.BenchResult) error {
	whole := func(value float64) string { return humanize.Comma(int64(value + 0.5)) }
	table := newTable(out)
	fmt.Fprintln(table, report.Plain(r.Model))
	for _, s := range r.Devices {
		fmt.Fprintf(
			table,
			"\n%s: %s, tier %s, batches of %d tokens\n",
			s.Device,
			report.Plain(s.DeviceName),
			s.DeviceTier,
			s.BatchTokens,
		)
		fmt.Fprintf(table, "  prefill\t%s tokens/s, with logits for the last token\n", whole(s.Prefill))
		fmt.Fprintf(table, "  scan\t%s tokens/s, with logits for all\n", whole(s.Scan))
		fmt.Fprintf(
			table,
			"  matmul\t%s GFLOP/s in a scan, %s in one large product\n",
			whole(s.ScanGFLOPS),
			whole(s.MatMulGFLOPS),
		)
		fmt.Fprintf(table, "  load\t%.2f s\n", s.LoadSeconds)
		steps, total := 0, 0.0
		for _, step := range s.Steps {
			steps += step.Count
			total += step.Seconds
		}
		fmt.Fprintf(
			table,
			"  a batch\t%d steps, %d barriers, %s moved\n\n",
			steps,
			s.Barriers,
			humanize.Bytes(uint64(s.BytesMoved)),
		)
		for _, step := range s.Steps {
			fmt.Fprintf(
				table,
				"  %s\t%4d×\t%9.3f ms\t%3.0f%%\n",
				step.Name,
				step.Count,
				1000*step.Seconds,
				100*step.Seconds/total,
			)
		}
	}
	return table.Flush()
}
