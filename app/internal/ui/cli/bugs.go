package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
)

// bugSources holds the flags that say where bugs come from, besides the sets that are arguments.
type bugSources struct {
	console      *console
	repositories []string
	fixes, seed  int
}

func addBugFlags(command *cobra.Command, console *console) *bugSources {
	b := &bugSources{console: console}
	flags := command.Flags()
	flags.StringArrayVar(
		&b.repositories,
		"from-history",
		nil,
		"take bugs from the small fixes in this git `repository`; may be repeated",
	)
	flags.Var(atLeastZero(&b.fixes, 700), "fixes", "how many of the latest fixes to take from each repository")
	flags.Var(atLeastZero(&b.seed, 1), "seed", "the random seed")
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

func (b *bugSources) collect(ctx context.Context, sets []string, host *core.Plugins) ([]corpus.Bug, error) {
	all, err := readSets(sets, corpus.ReadSet)
	if err != nil {
		return nil, err
	}
	for _, folder := range b.repositories {
		progress := func(found int) { b.console.progress("Finding fixes in "+folder, int64(found), int64(b.fixes)) }
		bugs, err := corpus.FromHistory(ctx, folder, host, b.fixes, progress, b.console.notice)
		if errors.Is(err, corpus.ErrShallow) {
			b.console.notice(fmt.Sprintf("%s: %v", folder, err))
		} else if err != nil {
			return nil, err
		}
		all = append(all, bugs...)
	}
	return all, nil
}
