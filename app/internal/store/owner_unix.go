//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner keeps root from taking over a user's file. Only root can change an owner.
func keepOwner(draft *os.File, old fs.FileInfo) error {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		return draft.Chown(int(stat.Uid), int(stat.Gid))
	}
	return nil
}
