package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"bugmap/app/internal/ui/web"
)

func newServe(console *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve [FOLDER]",
		Short: "Serve the app to a browser on this machine",
		Long: "Serve listens on 127.0.0.1, and prints an address that lets one browser in. It runs until Ctrl-C.\n" +
			"Flags override the app's settings for this run only.",
		Args: cobra.MaximumNArgs(1),
	}
	flags := addAppFlags(command, console)
	port := command.Flags().Uint16("port", 0, "the port to listen on (default any that is free)")
	command.RunE = func(command *cobra.Command, folders []string) error {
		return runApp(command, console, flags, folders, func(ctx context.Context, app *web.App) error {
			s, err := web.Listen(app, int(*port))
			if err != nil {
				return err
			}
			console.say("open this address, which lets one browser in; Ctrl-C stops the server")
			fmt.Fprintln(command.OutOrStdout(), s.Address())
			return s.Serve(ctx)
		})
	}
	return command
}
