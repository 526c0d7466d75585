package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"bugmap/app/internal/engine"
	"bugmap/app/internal/evaluate/hindsight"
	"bugmap/app/internal/locate"
	"bugmap/plugins"
)

// runAudit measures the ranking of a whole project, at an old commit.
func (e *evalCommand) runAudit(command *cobra.Command, host *plugins.Host, paths, testCommand []string) error {
	if len(testCommand) > 0 {
		return errors.New("--audit runs no tests")
	}
	ctx, store := command.Context(), openCache(e.console)
	past, err := hindsight.Recall(ctx, e.audit, orHere(paths), host, store, func(found int) {
		e.console.progress("Finding later fixes", int64(found), 0)
	})
	if err != nil {
		return err
	}
	defer past.Close()
	e.engine.Cache = store
	eng, err := engine.Open(ctx, *e.engine)
	if err != nil {
		return err
	}
	defer eng.Close()
	result, err := past.Measure(ctx, eng, locate.Options{
		Context: locate.Context(*e.context), Plugins: host, Cache: store, Notice: e.console.notice, Progress: e.console.scanning,
	})
	if err != nil {
		return err
	}
	return e.write(command, result, len(result.Methods))
}
