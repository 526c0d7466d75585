//go:build unix

package patch

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to root, who would otherwise take over a user's file. Nobody else may give a file away.
func keepOwner(draft *os.File, old fs.FileInfo) error {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		return draft.Chown(int(stat.Uid), int(stat.Gid))
	}
	return nil
}
