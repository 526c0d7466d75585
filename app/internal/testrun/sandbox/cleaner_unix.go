//go:build unix

package sandbox

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// cleaner is a helper that waits beside a box, and removes its files if bugmap dies.
type cleaner struct{ command *exec.Cmd }

func startCleaner(store string) (*cleaner, error) {
	command, err := helper(cleanerFlag, store)
	if err != nil {
		return nil, err
	}
	// Nothing is ever written. The pipe closes when this process ends, in whatever way.
	if _, err := command.StdinPipe(); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &cleaner{command}, nil
}

func (j *cleaner) stop() {
	if j != nil {
		_ = j.command.Process.Kill() // fails only if it has ended already
		_ = j.command.Wait()
	}
}

func cleanUpAfterParent(store string) int {
	if !strings.HasPrefix(filepath.Base(store), storePrefix) {
		return 2
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	// Commands that are still dying may write to the folder while it is removed.
	for range 20 {
		if orphans := killOrphans(store); removeFolder(store) == nil && orphans == 0 {
			return 0
		}
		time.Sleep(100 * time.Millisecond)
	}
	return 1
}
