// Package app is bugmap as users run it. It may import every other folder.
package app

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"bugmap/app/internal/testrun/sandbox"
	"bugmap/app/internal/ui/cli"
	"bugmap/app/internal/ui/desktop"
	"bugmap/gpu"
	"bugmap/model/cpu"
	"bugmap/plugins"
)

// Main runs the command in os.Args, and returns its exit code.
func Main() int {
	plugins.HandOver()
	sandbox.HandOver()
	gpu.HandOver(cpu.Reference)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C stops cleanly. A second one kills.
	context.AfterFunc(ctx, stop)
	args := os.Args[1:]
	if len(args) == 0 && desktop.Built { // as from a launcher, or from `wails dev`
		args = []string{"app"}
	}
	return cli.Run(ctx, args, os.Stdout, os.Stderr)
}
