package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"bugmap/app/internal/corpus"
	"bugmap/app/internal/vcs"
	"bugmap/plugins"
)

// bugSources holds the flags that say where bugs come from, besides the sets that are arguments.
type bugSources struct {
	console      *console
	repositories []string
	fixes, seed  int
}

func addBugFlags(command *cobra.Command, console *console) *bugSources {
	b, flags := &bugSources{console: console}, command.Flags()
	flags.StringArrayVar(&b.repositories, "from-history", nil, "take bugs from the small fixes in this git `repository`; may be repeated")
	flags.Var(atLeastZero(&b.fixes, 700), "fixes", "how many of the latest fixes to take from each repository")
	flags.Var(atLeastZero(&b.seed, 1), "seed", "the seed of all that is drawn at random")
	return b
}

func readSets(paths []string, read func(string) ([]corpus.Bug, error)) (all []corpus.Bug, err error) {
	for _, path := range paths {
		bugs, err := read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, bugs...)
	}
	return all, nil
}

func (b *bugSources) collect(ctx context.Context, sets []string, host *plugins.Host) ([]corpus.Bug, error) {
	all, err := readSets(sets, corpus.ReadSet)
	if err != nil {
		return nil, err
	}
	for _, folder := range b.repositories {
		bugs, err := corpus.FromHistory(ctx, folder, host, b.fixes, func(found int) {
			b.console.progress("Finding fixes in "+folder, int64(found), int64(b.fixes))
		})
		if errors.Is(err, vcs.ErrShallow) {
			b.console.notice(fmt.Sprintf("%s: %v", folder, err))
		} else if err != nil {
			return nil, err
		}
		all = append(all, bugs...)
	}
	return all, nil
}

// output is a file that a long command makes at its end.
type output struct {
	path  string
	force bool
}

func addOutputFlags(command *cobra.Command, usage string) *output {
	o := &output{}
	command.Flags().StringVarP(&o.path, "output", "o", "", usage)
	command.Flags().BoolVar(&o.force, "force", false, "replace the output if it exists")
	cobra.CheckErr(command.MarkFlagRequired("output"))
	return o
}

// check finds out before the work whether its result can be written.
func (o *output) check() error {
	if info, err := os.Stat(o.path); err == nil && (!o.force || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s exists: name another output or, if it is a file, add --force", o.path)
	}
	trial, err := os.CreateTemp(filepath.Dir(o.path), ".bugmap-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func (o *output) write(data []byte) error { return maybe.WriteFile(o.path, data, 0o644) }
