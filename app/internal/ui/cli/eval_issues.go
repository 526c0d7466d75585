package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/corpus"
	"bugmap/app/internal/lab/issues"
)

// searchedFixes is the default of --fixes for a search, each of which reads a whole commit.
const searchedFixes = 30

// runSearches measures the ranking by a bug report or by a known fault.
func (e *evalCommand) runSearches(command *cobra.Command, c *core.Core, sets, testCommand []string) error {
	switch {
	case len(testCommand) > 0:
		return errors.New("--issues and --like run no tests")
	case len(sets) > 0 && e.like:
		return errors.New("--like takes no set: name a repository with --from-history")
	case len(sets) > 0 && e.clones == "":
		return errors.New("a set of reports needs --clones, a folder with OWNER/NAME for each of its repositories")
	case len(sets) == 0 && len(e.bugs.repositories) == 0:
		return errors.New("name a set of reports, or a repository with --from-history")
	}
	if !command.Flags().Changed("fixes") {
		e.bugs.fixes = searchedFixes
	}
	cases, err := e.collectCases(command.Context(), c, sets)
	if err != nil {
		return err
	}
	measure := issues.Measure
	if e.like {
		measure = issues.MeasureLike
	}
	result, err := measure(command.Context(), c, cases, func(done, total int) {
		e.console.progress("Searching", int64(done), int64(total))
	})
	if err != nil {
		return err
	}
	return e.write(command, result, len(result.Groups))
}

func (e *evalCommand) collectCases(ctx context.Context, c *core.Core, sets []string) (all []issues.Case, err error) {
	for _, set := range sets {
		cases, err := issues.ReadSet(set, e.clones)
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	mine := issues.FromHistory
	if e.like {
		mine = issues.RepeatedFixes
	}
	for _, folder := range e.bugs.repositories {
		e.console.progress("Finding fixes in "+folder, 0, 0)
		cases, err := mine(ctx, folder, c.Plugins(), e.bugs.fixes)
		if errors.Is(err, corpus.ErrShallow) {
			e.console.notice(fmt.Sprintf("%s: %v", folder, err))
		} else if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}
