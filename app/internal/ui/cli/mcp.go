package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"bugmap/app/internal/core"
	"bugmap/app/internal/ui/mcp"
)

// assistantBudget leaves a call within the minute that some clients wait.
const assistantBudget = 30 * time.Second

func newMCP(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp [-- COMMAND]",
		Short: "Serve a coding assistant: locate a bug, trace a test, and check a patch",
		Long: "Mcp is a server of the Model Context Protocol, which an assistant starts and talks to on standard\n" +
			"input and output. It works only in the current folder, never writes to it, and runs tests only if\n" +
			"you have trusted the project.",
		Example: "  bugmap mcp\n  bugmap mcp --budget 1m -- pytest tests/unit",
	}
	engine := addEngineFlags(command, console, "auto")
	addProbeFlag(command, engine)
	tests := addTestFlags(command, console)
	tests.budget = assistantBudget
	command.Flags().Lookup("budget").DefValue = assistantBudget.String()
	cobra.CheckErr(command.Flags().MarkHidden("trust"))
	command.RunE = func(command *cobra.Command, args []string) error {
		paths, testCommand, err := splitAtDash(command, args)
		switch {
		case err != nil:
			return err
		case len(paths) > 0:
			return errors.New("mcp takes no paths: start it in the project's folder")
		case tests.trust:
			return errors.New("mcp takes no --trust, which would trust every project that the assistant opens: " +
				"run `bugmap scan --tests` in the project once, and answer yes")
		}
		options := mcp.Options{Version: version}
		options.Tests, err = tests.request(".", nil, testCommand)
		if err := errors.Join(err, refuseNearbyFiles(*engine)); err != nil {
			return err
		}
		c, err := openCore(console, core.Options{Engine: *engine})
		if err != nil {
			return err
		}
		defer c.Close()
		return mcp.Serve(
			command.Context(),
			c,
			options,
			command.InOrStdin(),
			command.OutOrStdout(),
			console.relayNotices,
		)
	}
	return command
}
