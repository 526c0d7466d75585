//go:build unix

package vcs

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// detached keeps Ctrl-C from git, as a scan that is stopped still reads the repository for its report.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// kill ends the whole group, since git may be a wrapper.
func kill(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // it may have ended
}

// ctimeOf gives the time that git's index records as a file's ctime.
func ctimeOf(path string) (time.Time, error) {
	var status unix.Stat_t
	err := unix.Lstat(path, &status)
	return time.Unix(status.Ctim.Unix()), err
}
