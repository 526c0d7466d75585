//go:build unix

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// runTrial runs a shell that does nothing, the way that real commands are run.
func runTrial(ctx context.Context, kind Kind) error {
	l := launch{kind: kind, program: "/bin/sh", args: []string{"/bin/sh", "-c", ":"}, folder: "/"}
	l.layout = layout{links: map[string]string{}, mounted: kind == Bubblewrap}
	for _, path := range systemPaths {
		l.layout.show(path, false)
	}
	p, err := startProcess(l, nil, Options{MemoryBytes: DefaultMemoryBytes, OutputBytes: 4 << 10})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.halt()
		return ctx.Err()
	}
	if ending := p.Stop(); ending.Code != 0 {
		return errors.New(helperError(ending.Stderr, fmt.Errorf("a trial command ended with code %d", ending.Code)))
	}
	return nil
}
