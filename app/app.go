// Package app is bugmap as users run it. It may import every other folder.
package app

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"bugmap/app/internal/cli"
	"bugmap/plugins"
)

// Main runs the command in os.Args, and returns its exit code.
func Main() int {
	plugins.HandOver()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C stops cleanly. A second one kills.
	context.AfterFunc(ctx, stop)
	return cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
}
