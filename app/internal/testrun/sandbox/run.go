package sandbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bugmap/plugins/sdk"
)

// Run waits for a command, and then ends whatever it left running. It fails only if the command could not start,
// or ctx ended. A program that is not on the command's PATH gives [os/exec.ErrNotFound].
func (b *Box) Run(ctx context.Context, view View, command sdk.Command) (sdk.Ending, error) {
	p, err := b.Start(ctx, view, command)
	if err != nil {
		return sdk.Ending{}, err
	}
	p.input.finish()
	allowed := 10 * time.Minute
	if command.Seconds > 0 {
		const year = 365 * 24 * 3600 // keeps the product from overflowing
		allowed = time.Duration(min(command.Seconds, year) * float64(time.Second))
	}
	select {
	case <-p.exited:
		ending := p.Stop()
		if p.failure != nil {
			return ending, fmt.Errorf("%s could not start: %s", command.Args[0], helperError(ending.Stderr, p.failure))
		}
		return ending, nil
	case <-time.After(allowed):
		ending := p.Stop()
		ending.TimedOut = true
		return ending, nil
	case <-ctx.Done():
		return p.Stop(), ctx.Err()
	}
}

// Start leaves a command running until [Process.Stop] or [Box.Close]. Neither ctx nor the command's Seconds end it,
// so that a warm process can outlive the request that started it.
func (b *Box) Start(ctx context.Context, view View, command sdk.Command) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	b.running.RLock()
	defer b.running.RUnlock()
	if b.closed {
		return nil, errors.New("the sandbox is closed")
	}
	l, err := b.plan(view, command)
	if err != nil {
		return nil, err
	}
	p, err := startProcess(l, command.Input, b.options)
	if err != nil {
		return nil, fmt.Errorf("%s could not start: %w", command.Args[0], err)
	}
	b.processes.Store(p, true)
	go func() {
		<-p.drained
		b.processes.Delete(p)
	}()
	return p, nil
}
