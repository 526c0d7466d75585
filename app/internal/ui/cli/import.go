package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/autofl"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/report"
)

func newImport(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "import [RELEASE PATH...] -o SET",
		Short: "Make a bug set from a public release, or from a repository's history",
		Long: `Import reads a release that you have downloaded, and writes a bug set.

  RELEASE                 PATH
  defects4j, bugsinpy     a clone of GumTreeDiff/datasets; add -files to the name for whole files
  humanevalfix            a clone of bigcode-project/octopack
  quixbugs                a clone of jkoppel/QuixBugs
  condefects              a clone of appmlk/ConDefects
  debugbench              a clone of thunlp/DebugBench
  manysstubs4j            its sstubs or bugs file, a JSON array
  tssb, pypibugs          their .jsonl or .jsonl.gz files
  autofl                  a clone of coinse/autofl; this ranks its bugs, and writes a record for eval --tests --record`,
		Example: "  bugmap eval import defects4j datasets -o defects4j.jsonl.zst\n" +
			"  bugmap eval import --from-history . -o ours.jsonl",
		ValidArgs: append(corpus.Releases(), autofl.Release),
	}
	sources := addBugFlags(command, console)
	out := addOutputFlags(command, "the `set` to write; a name that ends in .zst compresses it")
	sample := 0
	command.Flags().Var(atLeastZero(&sample, 0), "sample", "keep only this many bugs, drawn at random (default all)")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 1 || len(args)+len(sources.repositories) == 0 {
			return errors.New("name a release and its path, or --from-history: see `bugmap eval import --help`")
		}
		if err := out.check(); err != nil {
			return err
		}
		c, err := openCore(console, core.Options{})
		if err != nil {
			return err
		}
		defer c.Close()
		if len(args) > 0 && strings.EqualFold(args[0], autofl.Release) {
			if len(args) > 2 || len(sources.repositories) > 0 || sample > 0 {
				return errors.New("autofl takes one path, and neither --from-history nor --sample")
			}
			return importAutoFL(command, console, c, args[1], out)
		}
		host := c.Plugins()
		bugs, err := sources.collect(command.Context(), nil, host)
		if err != nil {
			return err
		}
		for _, path := range args[min(1, len(args)):] {
			imported, leftOut, err := corpus.Import(command.Context(), args[0], path, host)
			if err != nil {
				return err
			}
			bugs = append(bugs, imported...)
			if leftOut > 0 {
				console.say(
					fmt.Sprintf(
						"%s: left out %d records that change no code of a function, or are of a kind that is "+
							"not imported",
						path,
						leftOut,
					),
				)
			}
		}
		bugs = corpus.Sample(bugs, sample, uint64(sources.seed))
		if len(bugs) == 0 {
			return errors.New("no small fixes were found")
		}
		data, err := corpus.EncodeSet(out.path, bugs)
		if err == nil {
			err = out.write(data)
		}
		console.clear()
		if err == nil {
			fmt.Fprintf(command.OutOrStdout(), "Wrote %d bugs to %s.\n", len(bugs), report.Plain(out.path))
		}
		return err
	}
	return command
}

func importAutoFL(command *cobra.Command, console *console, c *core.Core, clone string, out *output) error {
	trials, err := autofl.Import(command.Context(), clone, c.Plugins(), func(done, total int) {
		console.progress("Ranking", int64(done), int64(total))
	})
	if err != nil {
		return err
	}
	var record bytes.Buffer
	for _, trial := range trials {
		if err := json.NewEncoder(&record).Encode(trial); err != nil {
			return err
		}
	}
	if err := out.write(record.Bytes()); err != nil {
		return err
	}
	console.clear()
	fmt.Fprintf(command.OutOrStdout(), "Wrote %d ranked bugs to %s.\n", len(trials), report.Plain(out.path))
	return nil
}
