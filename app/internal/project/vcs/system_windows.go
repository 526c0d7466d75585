package vcs

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// detached keeps Ctrl-C from git, and keeps the app from opening a console for it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func kill(process *os.Process) {
	_ = process.Kill() // it may have ended
}

// ctimeOf gives the time that git's index records as a file's ctime, which on Windows is that of its creation.
func ctimeOf(path string) (time.Time, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, err
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()), nil
}
