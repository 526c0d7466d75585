package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/lab/evaluate/hindsight"
)

// runAudit measures the ranking of a whole project, at an old commit.
func (e *evalCommand) runAudit(command *cobra.Command, c *core.Core, paths, testCommand []string) error {
	if len(testCommand) > 0 {
		return errors.New("--audit runs no tests")
	}
	ctx := command.Context()
	progress := func(found int) { e.console.progress("Finding later fixes", int64(found), 0) }
	paths = pathsOrCurrentFolder(paths)
	past, err := hindsight.Open(ctx, e.audit, paths, c.Plugins(), c.Cache(), progress, e.console.notice)
	if err != nil {
		return err
	}
	defer past.Close()
	eng, err := c.OpenEngine(ctx, nil)
	if err != nil {
		return err
	}
	scoring := e.scoring(c)
	scoring.Progress = e.console.scanning
	result, err := past.Measure(ctx, eng, scoring)
	if err != nil {
		return err
	}
	return e.write(command, result, len(result.Methods))
}
