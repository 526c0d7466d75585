//go:build unix

package child

import (
	"os"
	"syscall"
)

// closedFiles is far more than bugmap has open at once, and costs a child one quick call each.
const closedFiles = 512

// Only gives an exec.Cmd's ExtraFiles: these files, and then gaps, which close the descriptors that follow.
//
// A child otherwise inherits any descriptor that is not marked close-on-exec. Wails answers the page through
// such pipes, and the page would wait for its answer as long as the child lived.
func Only(files ...*os.File) []*os.File {
	gaps := closedFiles
	// Starting a child takes a few descriptors beyond the gaps, which must be within the limit.
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil && limit.Cur < 2*closedFiles {
		gaps = int(limit.Cur / 2)
	}
	return append(files, make([]*os.File, gaps)...)
}
