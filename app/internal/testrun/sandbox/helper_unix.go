//go:build unix

package sandbox

import (
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"bugmap/internal/child"
)

const (
	supervisorFlag = "--sandbox-supervisor"
	cleanerFlag    = "--sandbox-cleaner"
)

func runHelper(args []string) (code int, isHelper bool) {
	switch {
	case len(args) == 1 && args[0] == supervisorFlag:
		return supervise(), true
	case len(args) == 2 && args[0] == cleanerFlag:
		return cleanUpAfterParent(args[1]), true
	}
	return 0, false
}

// helper is this program again. Its own session keeps it alive when bugmap's process group is killed, and keeps
// commands away from the user's terminal.
func helper(args ...string) (*exec.Cmd, error) {
	self := "/proc/self/exe" // still this program after an upgrade has replaced its file
	if runtime.GOOS != "linux" {
		var err error
		if self, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	command := exec.Command(self, args...)
	command.Dir = "/"
	command.ExtraFiles = child.Only()
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command, nil
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

func ownedByUser(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }
