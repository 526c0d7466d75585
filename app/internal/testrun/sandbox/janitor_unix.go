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

// janitor is a helper that waits beside a box, and clears it away if bugmap dies.
type janitor struct{ command *exec.Cmd }

func startJanitor(store string) (*janitor, error) {
	command, err := helper(janitorFlag, store)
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
	return &janitor{command}, nil
}

func (j *janitor) dismiss() {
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
		if strays := killStrays(store); removeFolder(store) == nil && strays == 0 {
			return 0
		}
		time.Sleep(100 * time.Millisecond)
	}
	return 1
}
